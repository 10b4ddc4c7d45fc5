"""Writing field values. Each remembers its source, so a rescan never undoes a person's work."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum

from findsight.catalogue.nodes import revision_of
from findsight.core.dates import parse_date
from findsight.core.fields import Value, field_named
from findsight.core.text import fold

_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+)?")
_CLEARED = (None,)
_LISTED = "(SELECT value FROM json_each(?))"
_WINNERS = """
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
            (node, name, source, value, *_comparable(name, value))
            for name, values in fields.items()
            if values is not None
            for value in values or _CLEARED
        ],
    )
    if any(by != source for _, _, by in existing):
        db.execute(f"{_WINNERS} AND node = ?", [node])
    db.execute("UPDATE nodes SET shown = shown WHERE id = ?", [node])  # gives it a new revision


def set_many_fields(
    db: sqlite3.Connection,
    source: Source,
    changes: Mapping[int, Mapping[str, Sequence[Value] | None]],
) -> None:
    """`set_fields` for many nodes.

    Each distinct value is folded and handed to SQLite once. One statement then writes all rows,
    since the word index is flushed to disk after every statement that fires its trigger.
    """
    nodes = str(list(changes))
    replaced, contested = [], set()
    for row, node, name, by in db.execute(
        f"SELECT id, node, name, source FROM fields WHERE node IN {_LISTED}", [nodes]
    ):
        if name in changes[node]:
            if by == source:
                replaced.append(row)
            else:
                contested.add(node)
    db.execute(f"DELETE FROM fields WHERE id IN {_LISTED}", [str(replaced)])

    distinct: list[tuple[str, Value | None]] = []
    numbers: defaultdict[str, dict[Value | None, int]] = defaultdict(dict)
    pairs = []  # a node and the number of a value, in one integer
    for node, fields in changes.items():
        high = node << 32
        for name, values in fields.items():
            if values is not None:
                known = numbers[name]
                for value in values or _CLEARED:
                    if value not in known:
                        known[value] = len(distinct)
                        distinct.append((name, value))
                    pairs.append(high | known[value])
    db.execute(
        "CREATE TEMP TABLE IF NOT EXISTS staged"
        " (id INTEGER PRIMARY KEY, name, value, folded, low, high)"
    )
    db.executemany(
        "INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?)",
        ((number, *pair, *_comparable(*pair)) for number, pair in enumerate(distinct)),
    )
    db.execute(
        "INSERT INTO fields (node, name, source, wins, value, folded, low, high)"
        " SELECT pair.value >> 32, name, ?, 1, staged.value, folded, low, high"
        " FROM json_each(?) AS pair CROSS JOIN staged ON staged.id = pair.value & 0xFFFFFFFF",
        [source, str(pairs)],
    )
    db.execute("DELETE FROM staged")
    db.execute(f"{_WINNERS} AND node IN {_LISTED}", [str(list(contested))])
    db.execute(
        "UPDATE nodes SET revision = ? + listed.key FROM json_each(?) AS listed"
        " WHERE nodes.id = listed.value",
        [revision_of(db)[1] + 1, nodes],
    )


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


def _comparable(name: str, value: Value | None) -> tuple[str | None, float | None, float | None]:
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
    number = float(text) if _NUMBER.fullmatch(text) else None
    return fold(text), number, number
