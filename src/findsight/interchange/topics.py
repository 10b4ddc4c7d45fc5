"""Topics and relevance judgements, from TREC's formats and from tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from findsight.core.errors import FindsightError, InputError
from findsight.core.text import unescaped
from findsight.interchange.tables import Row, TextFile
from findsight.search.query import Colour, Example, Paint, Query, Sketch, query_of
from findsight.tasks.collecting.judgements import topic_key
from findsight.tasks.collecting.requests import Request

_TOPIC = ("topic id", "topicid", "query id", "queryid", "qid", "num", "number", "no")
_ASKING = {
    "text": ("query", "words", "title"),
    "example": ("like", "image", "picture"),
    "sketch": ("drawing",),
    "paint": ("painting",),
    "colour": ("color",),
    "where": ("filter",),
}
_JUDGING = {
    "topic": (*_TOPIC, "query"),
    "document": (
        *("doc", "docno", "docid", "doc id", "document id", "corpus id"),
        *(
            "file",
            "filename",
            "file name",
            "name",
            "path",
            "identifier",
            "image",
            "picture",
            "photo",
        ),
    ),
    "relevance": ("relevant", "rel", "grade", "judgement", "judgment", "label", "score"),
}
_VERDICTS = {"yes": 1, "y": 1, "true": 1, "relevant": 1, "no": 0, "n": 0, "false": 0}
_VERDICTS |= {"irrelevant": 0, "not relevant": 0}
_GRADE = re.compile(r"([-+]?\d{1,3})(?:[.,]0*)?")
_QREL = re.compile(r"(\S+)\s+\S+\s+(\S.*)\s(\S+)")
_TAGGED = re.compile(r"<(top|topic)\b([^<>]*)>(.*?)(?=</?\1\b|\Z)", re.DOTALL | re.IGNORECASE)
_ELEMENT = re.compile(r"<(\w++)[^<>]*>(?:\s*(?:Number|Topic):)?([^<]*)")

FindPicture = Callable[[str, type[Query]], Any]
"""From a picture's name in a topic to a source for that kind of query."""


def read_topics(file: TextFile, find_picture: FindPicture) -> dict[str, Request]:
    """From a table, from TREC's tagged topics, or from lines of an id, a tab and words."""
    rows = file.rows({"topic": _TOPIC, **_ASKING}, ["topic", "id"], _ASKING)
    topics: dict[str, Request] = {}
    first: dict[str, Row] = {}
    for row in rows or (_tagged if _TAGGED.search(file.text) else _tabbed)(file):
        if not (id := row.cells.get("topic") or row.cells.get("id")):
            raise file.fault(row.line, "this topic has no id")
        if (earlier := first.setdefault(topic_key(id), row)).cells != row.cells:
            raise file.fault(row.line, f"topic {id} is already on line {earlier.line}")
        try:
            topics[id] = _request(row.cells, find_picture)
        except FindsightError as error:
            raise file.fault(row.line, str(error)) from error
    if not topics:
        raise InputError(f"{file.name} has no topics")
    return topics


def read_judgements(file: TextFile) -> dict[str, dict[str, int]]:
    """From a table, whose relevance may be left out if all are relevant, or from TREC's qrels."""
    rows = list(file.rows(_JUDGING, ["topic"], ["document", "id"]) or _qrels(file))
    others = {name for row in rows for name in row.cells} - {"topic", "document", "id"}
    if others and "relevance" not in others:
        raise InputError(f"{file.name} has a column {min(others)!r}, but none headed relevance")
    judgements: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for line, cells in rows:
        name = cells.get("document") or ("id" in cells and f"id:{cells['id']}")
        if not (name and "topic" in cells):
            raise file.fault(line, "a judgement needs a topic and a document")
        if verdict := cells.get("relevance") if others else "1":  # if empty, it is not yet judged
            grade = _grade(file, line, verdict)
            if judgements[topic_key(cells["topic"])].setdefault(name, grade) != grade:
                raise file.fault(
                    line, f"{name} was judged otherwise for this topic on a line above"
                )
    if not judgements:
        raise InputError(f"{file.name} has no judgements")
    return judgements


def _request(cells: dict[str, str], find_picture: FindPicture) -> Request:
    parts: list[Query] = []
    if "example" in cells:
        parts.append(Example(find_picture(cells["example"], Example), box=_box(cells.get("box"))))
    for column, kind in (("sketch", Sketch), ("paint", Paint)):
        if column in cells:
            parts.append(kind(find_picture(cells[column], kind)))
    if "colour" in cells:
        parts.append(Colour(cells["colour"]))
    query = query_of(cells.get("text", ""), *parts)
    if not (query or "where" in cells):
        raise InputError("this topic asks for nothing")
    return Request(query, {"where": cells.get("where")})


def _box(text: str | None) -> tuple[float, float, float, float] | None:
    if text is None:
        return None
    try:
        x, y, width, height = map(float, re.split(r"[\s,;]+", text))
    except ValueError:
        raise InputError(f"a box is x, y, width and height, not {text[:80]!r}") from None
    return x, y, width, height


def _grade(file: TextFile, line: int, verdict: str) -> int:
    if number := _GRADE.fullmatch(verdict):
        return int(number[1])
    if verdict.lower() not in _VERDICTS:
        raise file.fault(line, f"relevance is a whole number, yes or no, not {verdict[:80]!r}")
    return _VERDICTS[verdict.lower()]


def _tagged(file: TextFile) -> Iterator[Row]:
    """The classic form leaves its tags unclosed, so no XML parser reads it."""
    line, position = 1, 0
    for topic in _TAGGED.finditer(file.text):
        line += file.text.count("\n", position, position := topic.start())
        elements = [*re.findall(r"\b(\w+)=[\"']([^\"']*)", topic[2]), *_ELEMENT.findall(topic[3])]
        given = {tag.lower(): " ".join(unescaped(text).split()) for tag, text in elements}
        cells = {
            column: given[tag]
            for column, tags in {"topic": ("id", *_TOPIC), **_ASKING}.items()
            for tag in (*reversed(tags), column)
            if given.get(tag)
        }
        yield Row(line, cells)


def _tabbed(file: TextFile) -> Iterator[Row]:
    for line, text in _lines(file):
        id, tab, words = text.partition("\t")
        if not tab or "\t" in words:
            columns = "a column topic and one of text, example, sketch, paint, colour or where"
            raise file.fault(line, f"expected a header with {columns}, or TREC's <top>")
        yield Row(line, {"topic": id.strip(), "text": words})


def _qrels(file: TextFile) -> Iterator[Row]:
    for line, text in _lines(file):
        if not (match := _QREL.fullmatch(text)):
            header = "a header with the columns topic, document and relevance"
            raise file.fault(line, f"expected {header}, or TREC's `topic 0 document relevance`")
        yield Row(line, {"topic": match[1], "document": match[2].strip(), "relevance": match[3]})


def _lines(file: TextFile) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(map(str.strip, file.text.split("\n")), 1):
        if text and not text.startswith("#"):
            yield line, text
