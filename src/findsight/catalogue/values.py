"""Writing field values. Each remembers its source, so a rescan never undoes a person's work."""

import math
import sqlite3
from collections.abc import Mapping, Sequence
from enum import IntEnum

from findsight.core.dates import parse_date
from findsight.core.fields import Value, field_named
from findsight.core.text import fold, number_in

_CLEARED = (None,)
WINNERS = """
    UPDATE fields AS own SET wins = NOT wins
    WHERE wins = EXISTS (
        SELECT 1 FROM fields WHERE node = own.node AND name = own.name AND source > own.source
    )
"""


class Source(IntEnum):
    """Where a value came from. For each field of a node, the highest source present wins."""

    GUESS = 0
    FILE = 1
    IMPORT = 2
    PERSON = 3


def set_fields(
    db: sqlite3.Connection,
    node: int,
    source: Source,
    fields: Mapping[str, Sequence[Value] | None],
    *,
    drop_others: bool = False,
) -> None:
    """Replace what `source` says of `node` in the named fields.

    None withdraws the source's value. No values at all say that the field is empty, which hides
    what lower sources say. With `drop_others`, the source withdraws its other fields too.
    """
    existing = db.execute("SELECT id, name, source FROM fields WHERE node = ?", [node]).fetchall()
    db.executemany(
        "DELETE FROM fields WHERE id = ?",
        [[row] for row, name, by in existing if by == source and (drop_others or name in fields)],
    )
    db.executemany(
        "INSERT INTO fields VALUES (NULL, ?, ?, ?, 1, ?, ?, ?, ?)",
        [
            (node, name, source, value, *comparable(name, value))
            for name, values in fields.items()
            if values is not None
            for value in values or _CLEARED
        ],
    )
    if any(by != source for _, _, by in existing):
        db.execute(f"{WINNERS} AND node = ?", [node])
    db.execute("UPDATE nodes SET shown = shown WHERE id = ?", [node])  # gives it a new revision


def is_edited(db: sqlite3.Connection, node: int) -> bool:
    """Whether `node` or one of its parts has a value or a link that no file could give back."""
    query = """
        SELECT 1 FROM nodes WHERE (id = :node OR parent = :node) AND (
            unit NOT NULL
            OR EXISTS (SELECT 1 FROM manifestations WHERE node = nodes.id)
            OR EXISTS (SELECT 1 FROM fields WHERE node = nodes.id AND source > :file)
            OR EXISTS (SELECT 1 FROM comments WHERE node = nodes.id)
            OR EXISTS (SELECT 1 FROM links WHERE source = nodes.id AND type != 'manifestation')
        )
    """
    return db.execute(query, {"node": node, "file": Source.FILE}).fetchone() is not None


def comparable(name: str, value: Value | None) -> tuple[str | None, float | None, float | None]:
    """A value's folded text, and the interval that it covers."""
    if value is None:
        return None, None, None
    text = str(value)
    match field_named(name).type:
        case "date":
            span = parse_date(text)
            return (None, span.start, span.end - 1) if span else (None, None, None)
        case "number" if not isinstance(value, str) and math.isfinite(value):
            return None, value, value
    number = number_in(text)
    return fold(text), number, number
