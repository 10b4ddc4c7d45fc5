"""From a file's annotations to the fields of its nodes.

They have the lowest source, so whatever a person or an import says comes first.

A phrase may start in one shot and end in the next. The earlier shot therefore has a *bridge*: a
row with no value, whose tokens are its last words and those that follow. `low` is the length of
its own part, and a bridge matches only what starts there.
"""

import sqlite3
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from findsight.catalogue.annotations import by_track, is_during, timed, untimed
from findsight.catalogue.values import Source, set_fields
from findsight.core.annotations import Annotation
from findsight.core.fields import Value, field_named
from findsight.core.text import fold

_BRIDGE_TOKENS = 16  # to each side
_BRIDGED_SECONDS = 3  # of silence

_NODES = """
    SELECT id, kind, picture, start, end FROM nodes LEFT JOIN shots ON cover = picture
    WHERE (id = :file OR parent = :file) AND picture NOT NULL ORDER BY start
"""
_WRITTEN = f"FROM fields WHERE node = ? AND name = ? AND source = {Source.GUESS}"


@dataclass
class _Rows:
    values: list[Value] = field(default_factory=list)
    bridges: list[tuple[str, int]] = field(default_factory=list)


def publish(db: sqlite3.Connection, file: int, name: str) -> None:
    """Bring the field `name` of `file` and its parts into line with their annotations."""
    nodes = db.execute(_NODES, {"file": file}).fetchall()
    rows: defaultdict[int, _Rows] = defaultdict(_Rows)
    is_count = field_named(name).type == "number"
    for node, kind, picture, _, _ in nodes:
        if kind in ("picture", "page", "shot"):
            found = untimed(db, picture).get(name, [])
            rows[node].values += [len(found)] if is_count else _text_of(found)
    shots = [(node, start, end) for node, kind, _, start, end in nodes if kind == "shot"]
    for lines in by_track(timed(db, file).get(name, [])).values():
        if not shots:
            rows[file].values += _text_of(lines)
        for node, places in _places_by_shot(lines, shots).items():
            own = [lines[place] for place in places]
            rows[node].values += _text_of(own)
            rows[node].bridges += _bridge(own, lines[places[-1] + 1 : places[-1] + _BRIDGE_TOKENS])
    for node, *_ in nodes:
        _write(db, node, name, rows[node])


def withdraw(db: sqlite3.Connection, name: str) -> None:
    """Take back all that annotators wrote in a field."""
    written = f"FROM fields WHERE name = ? AND source = {Source.GUESS}"
    db.execute(f"UPDATE nodes SET shown = shown WHERE id IN (SELECT node {written})", [name])
    db.execute(f"DELETE {written}", [name])


def _places_by_shot(
    lines: Sequence[Annotation], shots: Collection[tuple[int, float, float]]
) -> dict[int, list[int]]:
    ordered, places = list(shots), defaultdict(list)
    for place, line in enumerate(lines):
        for index in range(bisect_left(ordered, line.start or 0, key=lambda s: s[2]), len(ordered)):
            node, start, end = ordered[index]
            if start > (line.end or 0):
                break
            if is_during(line, start, end):
                places[node].append(place)
    return places


def _text_of(lines: Sequence[Annotation]) -> list[Value]:
    return ["\n".join(line.text for line in lines)] if lines else []


def _bridge(own: list[Annotation], later: Sequence[Annotation]) -> Iterator[tuple[str, int]]:
    if later and (later[0].start or 0) - (own[-1].end or 0) <= _BRIDGED_SECONDS:
        tail = " ".join(_tokens(own[-_BRIDGE_TOKENS:])[-_BRIDGE_TOKENS:])
        yield " ".join([tail, *_tokens(later)[:_BRIDGE_TOKENS]]), len(tail)


def _tokens(lines: Sequence[Annotation]) -> list[str]:
    return fold(" ".join(line.text for line in lines)).split()


def _write(db: sqlite3.Connection, node: int, name: str, rows: _Rows) -> None:
    before = db.execute(f"SELECT ifnull(value, folded) {_WRITTEN} ORDER BY id", [node, name])
    if [value for (value,) in before] == rows.values + [tokens for tokens, _ in rows.bridges]:
        return
    set_fields(db, node, Source.GUESS, {name: rows.values or None})
    db.executemany(
        "INSERT INTO fields (folded, low, node, name, source, wins)"
        f" SELECT ?, ?, node, name, source, wins {_WRITTEN} LIMIT 1",
        [(*bridge, node, name) for bridge in rows.bridges],
    )
