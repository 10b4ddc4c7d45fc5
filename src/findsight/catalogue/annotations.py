"""Keeping and reading annotations. They belong to pictures, so copies of a file share them."""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from findsight.catalogue.items import load_item
from findsight.catalogue.timeline import file_of
from findsight.catalogue.view import View
from findsight.core.annotations import Annotation, Cue
from findsight.core.boxes import Box
from findsight.core.errors import InputError, NotFoundError
from findsight.core.items import Item

_COLUMNS = "field, text, boxes, start, end, track"
# Subtitles before speech, and what lies beside a file before what is in it.
_ORDER = "ORDER BY field = 'speech', file IS NULL, id"
_LONGEST_LINE = 120  # seconds, so that those of a shot are found by their start


def add_annotations(
    db: sqlite3.Connection,
    picture: int,
    annotator: str,
    field: str,
    found: Sequence[Annotation],
    file: int | None = None,
) -> None:
    """With a `file`, they are all that this file has of its own."""
    if file:
        db.execute("DELETE FROM annotations WHERE file = ? AND annotator = ?", [file, annotator])
    db.executemany(
        f"INSERT INTO annotations (picture, annotator, file, {_COLUMNS})"
        " VALUES (?, ?, ?, ?, ?, ?, round(?, 3), round(?, 3), ?)",
        [
            (picture, annotator, file, field, a.text, _packed(a.boxes), a.start, a.end, a.track)
            for a in found
        ],
    )


def untimed(db: sqlite3.Connection, picture: int) -> dict[str, list[Annotation]]:
    """By field, those of a picture, a page or a keyframe."""
    return _by_field(db, "picture = ? AND start IS NULL", [picture])


def timed(
    db: sqlite3.Connection, file: int, start: float = 0, end: float = math.inf
) -> dict[str, list[Annotation]]:
    """By field, those that a recording has in a span of time, track after track."""
    return _by_field(
        db,
        "picture = (SELECT picture FROM nodes WHERE id = :file) AND ifnull(file, :file) = :file"
        f" AND start BETWEEN :start - {_LONGEST_LINE} AND :end AND end >= :start",
        {"file": file, "start": start, "end": end},
    )


def annotations_of(view: View, item: Item) -> dict[str, list[Annotation]]:
    if item.kind in ("video", "audio"):
        return timed(view.db, item.id)
    if item.kind not in ("picture", "page", "shot"):
        return {}
    found = untimed(view.db, view.picture_of(item.id))
    if item.start is not None and item.end is not None:
        for field, lines in timed(view.db, file_of(view, item.id), item.start, item.end).items():
            found[field] = [line for line in lines if is_during(line, item.start, item.end)]
    return {field: lines for field, lines in found.items() if lines}


def is_during(line: Annotation, start: float, end: float) -> bool:
    """A line that reaches only a few frames into a shot does not belong to it."""
    assert line.start is not None
    assert line.end is not None
    shared = min(line.end, end) - max(line.start, start)
    return shared >= min(0.25, (line.end - line.start) / 2, (end - start) / 2)


def by_track(lines: Sequence[Annotation]) -> dict[str | None, list[Annotation]]:
    tracks = defaultdict(list)
    for line in lines:
        tracks[line.track].append(line)
    return tracks


def transcript(view: View, node: int, track: str | None) -> list[Cue]:
    item = load_item(view, node)
    if item.kind not in ("shot", "video", "audio"):
        raise InputError(f"item {node} is no video or sound file, so it has no transcript")
    file = file_of(view, node)
    # A shot may be published without its video.
    found = timed(view.db, file) if view.allows(file) else annotations_of(view, item)
    tracks = by_track(found.get("subtitles", []))
    tracks |= {"speech": found["speech"]} if "speech" in found else {}
    if track is not None and track not in tracks:
        others = ", ".join(map(str, tracks)) or "none"
        raise NotFoundError(f"item {node} has no track {track[:80]!r}; it has {others}")
    # A track of forced subtitles has only the few lines in a foreign language.
    most = max((len(lines) for name, lines in tracks.items() if name != "speech"), default=0)
    whole = next((lines for lines in tracks.values() if 2 * len(lines) >= most), [])
    return [Cue(a.start or 0, a.end or 0, a.text) for a in (tracks[track] if track else whole)]


def _by_field(
    db: sqlite3.Connection, test: str, parameters: Sequence[int] | dict[str, float]
) -> dict[str, list[Annotation]]:
    found = defaultdict(list)
    rows = db.execute(f"SELECT {_COLUMNS} FROM annotations WHERE {test} {_ORDER}", parameters)
    for field, text, boxes, start, end, track in rows:
        found[field].append(Annotation(text, _unpacked(boxes), start, end, track))
    return dict(found)


def _packed(boxes: Sequence[Box]) -> str:
    return json.dumps(list(chain(*boxes)), separators=(",", ":"))


def _unpacked(text: str) -> tuple[Box, ...]:
    numbers = json.loads(text)
    return tuple(Box(*numbers[n : n + 4]) for n in range(0, len(numbers), 4))
