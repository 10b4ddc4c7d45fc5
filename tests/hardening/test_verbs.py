"""Python and the command pass on what HTTP never does: bytes that are not UTF-8, as surrogates."""

import inspect
import re
from contextlib import suppress

from findsight.core.errors import FindsightError
from tests.hardening.effort import Faults
from tests.tasks.accounts.planting import unit_with

_NAMESPACES = """
    access accounts albums browse comments history manifestations schemes searches shares units
    vocabulary
"""
_OWN_VERBS = "edit edit_many item picture preview search split transcript vectors"
_WITH_FILES = ("import_skos", "export_skos")
_AWKWARD = {"str": ["caf\udce9", "\ud800", "\0", "#²", "²"], "int": [-1, 2**63, 10**400]}


def verbs_of(library):
    """Those that take something away come last."""
    verbs = [getattr(library, name) for name in _OWN_VERBS.split()]
    for space in (getattr(library, name) for name in _NAMESPACES.split()):
        public = (n for n in dir(space) if not n.startswith("_") and n not in _WITH_FILES)
        verbs += filter(inspect.ismethod, (getattr(space, name) for name in public))
    return sorted(verbs, key=lambda verb: verb.__name__ in ("delete", "remove", "clear"))


def test_an_awkward_text_or_number_for_any_verb_gives_a_result_or_a_refusal(scans):
    item = scans.search(k=1)[0].id
    scans.accounts.add("Ada", None, role="archivist")
    usual = {"item": item, "id": item, "file": item, "node": item, "collection": item}
    usual |= {"items": [item], "changes": {"title": "A"}, "level": "fonds", "password": "short"}
    usual |= {"unit": unit_with(scans, "Papers"), "to": None, "under": None, "position": 1}
    usual |= {
        "album": scans.albums.create("Best", [item]).id,
        "account": "Ada",
        "levels": {"a": []},
    }
    usual |= {"search": scans.searches.save("All", where="has:date").id, "closed": False}
    usual |= {"comment": scans.comments.add(item, "Seen").id, "change": 1, "names": ["title"]}
    usual |= {"term": scans.vocabulary.add("Boats").id, "token": 1}
    faults = Faults()
    for verb in verbs_of(scans):
        named = [p for p in inspect.signature(verb).parameters.values() if p.kind != p.VAR_KEYWORD]
        required = {p.name: usual.get(p.name, "New") for p in named if p.default is p.empty}
        for parameter in named:
            for value in _awkward_for(parameter):
                case = verb.__qualname__, parameter.name, value
                with faults.noting(case), suppress(FindsightError):
                    verb(**required | {parameter.name: value})
    faults.assert_none()


def _awkward_for(parameter):
    annotation = str(parameter.annotation)
    values = [
        v for kind, own in _AWKWARD.items() if re.search(rf"\b{kind}\b", annotation) for v in own
    ]
    if "Query" in annotation or "Mapping" in annotation:  # words would load a model
        return []
    return (
        [[value] for value in values]
        if re.search(r"(Sequence|Iterable|Collection)\[", annotation)
        else values
    )
