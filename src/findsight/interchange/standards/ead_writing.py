"""Records as a finding aid in EAD 2002, which more systems take in than EAD3."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from findsight.core.text import printable
from findsight.interchange.standards import ead_terms as terms
from findsight.interchange.standards.composing import XSI, Entry, Texts, builder, document, gap
from findsight.interchange.standards.parsing import Element
from findsight.interchange.standards.trees import Tree
from findsight.interchange.standards.values import uri_of

_EAD = "urn:isbn:1-931666-22-9"
_XLINK = "http://www.w3.org/1999/xlink"
_E = builder(_EAD, {"xlink": _XLINK, "xsi": XSI})
_PARAGRAPH_BREAK = re.compile(r"(?<!\n)\n\n(?!\n)")
_ID = re.compile(r"[a-zA-Z_][\w.-]*", re.ASCII)
_TOKEN = re.compile(r"[\w.-]+", re.ASCII)


def write(tree: Tree) -> Iterator[bytes]:
    """A finding aid describes one unit, so several are wrapped in one that is not read back."""
    outline, is_wrapped = tree.untimed(), tree.roots != 1
    first = [] if is_wrapped else list(islice(outline, 1))
    top = Texts(first[0].record.fields if first else {})
    title = [*top.peek("title"), printable(tree.title)][0]
    aid = printable(first[0].record.key or "") if first else ""
    statement = _E.filedesc(_E.titlestmt(_E.titleproper(title)))
    root = _E.ead(
        _E.eadheader(_E.eadid(aid or "".join(top.peek("identifier")[:1])), statement),
        {f"{{{XSI}}}schemaLocation": f"{_EAD} http://www.loc.gov/ead/ead.xsd"},
    )
    if is_wrapped:
        summary = _E.did(_E.unittitle(title))
        root.append(
            _E.archdesc(summary, _E.dsc(gap()), level="collection", altrender=terms.WRAPPER)
        )
    return document(
        root, chain(first, outline), partial(_unit, is_wrapped=is_wrapped, aid=aid, ids=set())
    )


def _unit(entry: Entry, is_wrapped: bool, aid: str, ids: set[str]) -> Element:
    texts, is_top = entry.texts, entry.whole is None and not is_wrapped
    unit = _E("archdesc" if is_top else "c", _level(texts, is_top), _summary(entry))
    # Other systems link to a component by the id that it was imported with.
    id = entry.key.removeprefix(f"{aid}#")
    if id != entry.key and _ID.fullmatch(id) and id not in ids:
        ids.add(id)
        unit.set("id", id)
    if texts.peek("audience") == ["internal"]:
        unit.set("audience", *texts.take("audience"))
    for name, tag in terms.NOTES.items():
        unit.extend(_E(tag, *_paragraphs(text)) for text in texts.take(name))
    for text in texts.take(terms.INTERNAL_NOTE):
        unit.append(_E.odd(*_paragraphs(text), audience="internal"))
    if points := _phrases(texts, terms.ACCESS_POINTS):
        unit.append(_E.controlaccess(*points))
    for name, text in texts.rest():
        unit.append(_E.odd(_E.head(name), *_paragraphs(text), type=terms.OWN_FIELD))
    if is_top and entry.has_parts:
        unit.append(_E.dsc(gap()))
    return unit


def _level(texts: Texts, is_required: bool) -> dict[str, str]:
    """A level that no attribute can hold is left among the user's own fields."""
    match texts.peek("level"):
        case [level] if level in terms.LEVELS:
            return {"level": texts.take("level")[0]}
        case [level] if _TOKEN.fullmatch(level):
            return {"level": "otherlevel", "otherlevel": texts.take("level")[0]}
        case levels:
            return {"level": "otherlevel"} if levels or is_required else {}


def _summary(entry: Entry) -> Element:
    summary = _E.did(*_phrases(entry.texts, terms.SUMMARY))
    for text in entry.texts.take("date"):
        normal = terms.normal(text)
        summary.append(_E.unitdate(*_lines(text), {"normal": normal} if normal else {}))
    for file in entry.record.files:
        summary.append(_E.dao({f"{{{_XLINK}}}type": "simple", f"{{{_XLINK}}}href": uri_of(file)}))
    return summary if len(summary) else _E.did(_E.unittitle())


def _phrases(texts: Texts, tags: dict[str, str]) -> list[Element]:
    return [_E(tag, *_lines(text)) for name, tag in tags.items() for text in texts.take(name)]


def _paragraphs(text: str) -> list[Element]:
    return [_E.p(*_lines(paragraph)) for paragraph in _PARAGRAPH_BREAK.split(text)]


def _lines(text: str) -> list[str | Element]:
    return [_E.lb() if piece == "\n" else piece for piece in re.split("(\n)", text)]
