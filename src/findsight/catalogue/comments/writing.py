"""From what someone points at and says to the columns of a comment."""

import json
import math
import sqlite3
from typing import Any, get_args

from findsight.catalogue.annotations import annotations_of
from findsight.catalogue.comments.anchoring import Anchor, occurrences
from findsight.catalogue.comments.reading import size_of, text_of
from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.core.boxes import boxes_of
from findsight.core.comments import TRANSCRIPTIONS, Mark
from findsight.core.dates import parse_date
from findsight.core.errors import InputError, LimitError
from findsight.core.items import Item
from findsight.core.text import clock, fold, readable
from findsight.store.database import scalar

Columns = dict[str, Any]

MAX_COMMENT_CHARACTERS = 10_000
MAX_QUOTE_CHARACTERS = 1_000
MAX_COMMENTS = 5_000  # on one picture, page or recording

_RECORDED = ("shot", "video", "audio")


def insert_comment(db: sqlite3.Connection, columns: Columns) -> int:
    if scalar(db, "SELECT count(*) FROM comments WHERE node = :node", columns) >= MAX_COMMENTS:
        raise LimitError(f"an item can have at most {MAX_COMMENTS:,} comments")
    values = f"({', '.join(columns)}) VALUES (:{', :'.join(columns)})"
    return int(scalar(db, f"INSERT INTO comments {values} RETURNING id", columns))


def wording(text: str, mark: Mark | None, name: str | None, quote: str | None) -> Columns:
    """A mark's name is the quote, unless another is given."""
    text, name = _tidy(text), " ".join(_tidy(name or "").split()) or None
    if len(text) > MAX_COMMENT_CHARACTERS:
        raise LimitError(f"a comment can have at most {MAX_COMMENT_CHARACTERS:,} characters")
    if len(name or "") > MAX_QUOTE_CHARACTERS:
        raise LimitError(f"a name can have at most {MAX_QUOTE_CHARACTERS:,} characters")
    if mark is None and name:
        raise InputError("a name needs a mark: person, place, institution or date")
    if mark is None and not text:
        raise InputError("a comment needs some text, or a mark")
    if mark is not None:
        if mark not in get_args(Mark):
            raise InputError(f"{mark!r} is no mark; use person, place, institution or date")
        if not (name := name or " ".join((quote or "").split())):
            raise InputError(f"name the {mark}, or quote it from the transcription")
    date = parse_date(name or "") if mark == "date" else None
    if mark == "date" and date is None:
        raise InputError(
            f"{str(name)[:80]!r} is not a date that can be read only one way; "
            "name it like 1891-03-24, 1891, 1890s or c. 1900"
        )
    return {
        "text": text,
        "mark": mark,
        "name": name,
        "said": fold(text),
        "named": fold(name or ""),
        "quoted": fold(quote or ""),
        "low": date and date.start,
        "high": date and date.end - 1,
    }


def region(view: View, item: Item, given: Any) -> Columns:
    """In shares of the picture, so that it fits a later scan of another size."""
    if item.kind not in ("picture", "page", "shot", "video"):
        raise InputError(f"a box belongs on a picture, a page or a video, not on this {item.kind}")
    if len(boxes := boxes_of(given)) != 1:
        raise InputError("a comment has one box")
    size = size_of(view, item.id)
    box = boxes[0].clipped(size)
    if not (box.width and box.height):
        raise InputError(f"the box lies outside the picture, which is {size[0]} × {size[1]}")
    return {"box": json.dumps([part / side for part, side in zip(box, size * 2, strict=True)])}


def time_span(view: View, item: Item, start: float | None, end: float | None) -> Columns:
    """Without a time, a comment on a shot is one on the shot's span of its video."""
    node = _file_of(view, item)
    if start is None and end is None:
        return {"node": node, "start": item.start, "end": item.end}
    if item.kind not in _RECORDED:
        raise InputError(f"item {item.id} is no video or sound file, so it has no times")
    if start is None:
        raise InputError("a time span needs a start")
    end = start if end is None else end
    if not 0 <= start <= end < math.inf:
        raise InputError("a time span starts at 0 or later, and does not end before it starts")
    length = load_item(view, node).fields.get("duration")
    if isinstance(length, int | float):
        if start > length:
            raise InputError(f"the recording ends at {clock(length, 1)}")
        end = min(end, length)
    return {"node": node, "start": round(start, 3), "end": round(end, 3)}


def quotation(view: View, item: Item, quote: str, field: str | None, offset: int | None) -> Columns:
    """Words that are spoken also get the time of their line."""
    if not (quote := _tidy(quote)):
        raise InputError("a quote needs some words")
    if len(quote) > MAX_QUOTE_CHARACTERS:
        raise LimitError(f"a quote can have at most {MAX_QUOTE_CHARACTERS:,} characters")
    if field is not None and field not in TRANSCRIPTIONS:
        raise InputError(f"words can be quoted from {', '.join(TRANSCRIPTIONS)}")
    for part in [item, *_shots_saying(view, item, quote)]:
        for name in [field] if field else TRANSCRIPTIONS:
            text = text_of(part, name)
            if starts := occurrences(text, quote):
                start = min(starts, key=lambda start: abs(start - (offset or 0)))
                anchor = json.dumps(Anchor.at(text, start, start + len(quote)))
                times = _spoken_at(view, part, name, quote, starts.index(start))
                return {"field": name, "anchor": anchor, **time_span(view, part, *times)}
    raise InputError(f"{quote[:80]!r} is not in the {field or 'transcription'} of item {item.id}")


def _shots_saying(view: View, item: Item, quote: str) -> list[Item]:
    """A video's words are in the fields of its shots."""
    query = (
        "SELECT nodes.id AS node FROM nodes CROSS JOIN fields ON fields.node = nodes.id"
        f" WHERE parent = ? AND kind = 'shot' AND name IN {TRANSCRIPTIONS} AND wins"
        " AND instr(value, ?) ORDER BY position LIMIT 8"
    )
    shots = view.ids(query, [_file_of(view, item), quote]).tolist()
    return [load_item(view, shot) for shot in shots if view.sees(shot)]


def _file_of(view: View, item: Item) -> int:
    return int(view.table.above[item.id]) if item.kind == "shot" else item.id


def _spoken_at(
    view: View, item: Item, field: str, quote: str, occurrence: int
) -> tuple[float | None, float | None]:
    lines = annotations_of(view, item).get(field, []) if item.kind in _RECORDED else []
    saying = [line for line in lines for _ in occurrences(line.text, quote)]
    if occurrence >= len(saying):  # it runs over two lines, or someone has corrected them
        return None, None
    return saying[occurrence].start, saying[occurrence].end


def _tidy(text: str) -> str:
    return readable(text).replace("\0", "").strip()
