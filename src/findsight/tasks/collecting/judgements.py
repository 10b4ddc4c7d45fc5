"""Joining topics with their judgements, and judgements with the items that they name."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from findsight.catalogue.items import load_items
from findsight.catalogue.naming import items_named
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.items import Naming
from findsight.core.paths import checked
from findsight.core.text import name_key
from findsight.search.probes import in_library
from findsight.search.query import Example, Query
from findsight.tasks.collecting.requests import Request

Grades = Mapping[str, int]
"""The relevance of documents, by name. From 1 up, a document is relevant."""

GRADES = range(-999, 1000)  # a huge one makes trec_eval end the process

_CANDIDATES_SHOWN = 3


@dataclass(frozen=True)
class Unmatched:
    kind: Literal["unknown", "ambiguous", "unjudged", "unasked"]
    name: str  # of the document or the topic
    message: str


@dataclass(frozen=True)
class JudgedTopic:
    id: str
    request: Request
    grades: dict[int, int]  # by node; below 0 for a document that is not one item of the library
    names: dict[int, str]  # as the judgements spell them
    wholes: dict[int, int]  # for a page, its document, where that is what was judged
    own: list[int]  # the unjudged pictures that are the topic's own examples


def topic_key(id: str) -> str:
    """Topic 51 is 051 in TREC's topics but not in its judgements, and 51.0 after pandas."""
    number = re.fullmatch(r"(\d{1,99})(?:\.0)?", id)
    return str(int(number[1])) if number else name_key(id)


def join(
    view: View, topics: Mapping[str, Request], judgements: Mapping[str, Grades], by: Naming | None
) -> tuple[list[JudgedTopic], list[Unmatched]]:
    """The topics that can be evaluated, and all that did not fit together."""
    grades_of = {topic_key(id): grades for id, grades in judgements.items()}
    asked = set(map(topic_key, topics))
    usable = {
        id: grades
        for id in topics
        if max((grades := grades_of.get(topic_key(id), {})).values(), default=0) > 0
    }
    if not usable:
        raise InputError("no topic has a relevant document; do both files use the same topic ids?")
    meant = items_named(view, {name: None for grades in usable.values() for name in grades}, by)
    if not any(meant.values()):
        hint = "; if they are ids, say so with the option documents" * all(
            map(str.isdecimal, meant)
        )
        raise InputError(f"no judged document, such as {min(meant)!r}, is in the library{hint}")
    unmatched = [
        *_undecided(view, meant),
        *(
            Unmatched("unjudged", id, f"topic {id} has no relevant document, and is left out")
            for id in topics
            if id not in usable
        ),
        *(
            Unmatched("unasked", id, f"topic {id} has judgements but no query, and is left out")
            for id in judgements
            if topic_key(id) not in asked
        ),
    ]
    return [_judged(view, id, topics[id], usable[id], meant) for id in usable], unmatched


def _undecided(view: View, meant: Mapping[str, list[int]]) -> Iterator[Unmatched]:
    for name, nodes in meant.items():
        if not nodes:
            yield Unmatched("unknown", name, f"{name} is not in the library")
        elif len(nodes) > 1:
            paths = ", ".join(
                str(item.path) for item in load_items(view, nodes[:_CANDIDATES_SHOWN])
            )
            yield Unmatched("ambiguous", name, f"{name} names {len(nodes)} items, such as {paths}")


def _judged(
    view: View, id: str, request: Request, by_name: Grades, meant: Mapping[str, list[int]]
) -> JudgedTopic:
    grades: dict[int, int] = {}
    names: dict[int, str] = {}
    for number, (name, grade) in enumerate(by_name.items(), 1):
        node = meant[name][0] if len(meant[name]) == 1 else -number
        if grades.setdefault(node, grade) != grade:
            raise InputError(f"topic {id}: {names[node]} and {name} are one item, judged two ways")
        names[node] = name
    pages = view.db.execute(
        "SELECT id, parent FROM nodes WHERE parent IN (SELECT value FROM json_each(?))",
        [str(list(grades))],
    )
    wholes = {page: document for page, document in pages if page not in grades}
    own = [node for node in _own_examples(view, request) if node not in grades]
    return JudgedTopic(id, request, grades, names, wholes, own)


def _own_examples(view: View, request: Request) -> Iterator[int]:
    for leaf in request.query.leaves() if isinstance(request.query, Query) else ():
        source = in_library(view, leaf.source) if isinstance(leaf, Example) else None
        if isinstance(source, int):
            yield source
        elif digest := _digest(source):
            copies = "SELECT node FROM contents JOIN files ON content = id WHERE hash = ?"
            yield from view.ids(copies, [digest]).tolist()


def _digest(source: object) -> bytes | None:
    if isinstance(source, bytes):
        return hashlib.sha256(source).digest()
    if isinstance(source, str | os.PathLike) and os.path.isfile(path := checked(source)):
        with suppress(OSError), open(path, "rb") as file:  # the search says what is wrong with it
            return hashlib.file_digest(file, "sha256").digest()
    return None
