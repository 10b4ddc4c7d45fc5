"""Writing very many rows at once."""

import json
import math
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

MANY = 2_000  # rows, from which it pays to set triggers aside

_ROWS_AT_ONCE = 500
_NULL = math.nan  # SQLite stores it as NULL, and Python binds it several times faster than None


def insert_columns(db: sqlite3.Connection, table: str, **columns: Any) -> None:
    """Insert rows that are given by column: a list, or one value for all.

    Each statement takes hundreds of rows, which is about twice as fast as `executemany`. It keeps
    no journal of its own, so an exception must end the transaction.
    """
    lists = {name: column for name, column in columns.items() if isinstance(column, list)}
    constants = {name: value for name, value in columns.items() if name not in lists}
    [count] = set(map(len, lists.values()))
    nulls = {name: 0 if all(column) else column.count(None) for name, column in lists.items()}
    lists = {name: column for name, column in lists.items() if nulls[name] < count}
    flat: list[Any] = [None] * (count * (width := len(lists)))
    for place, (name, column) in enumerate(lists.items()):
        flat[place::width] = [_NULL if v is None else v for v in column] if nulls[name] else column
    marks = ", ".join([*(f"?{n + 1}" for n in range(len(constants))), *"?" * width])
    insert = f"INSERT OR FAIL INTO {table} ({', '.join([*constants, *lists])}) VALUES"
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, count - start)
        db.execute(
            insert + ",".join([f"({marks})"] * rows),
            [*constants.values(), *flat[start * width : (start + rows) * width]],
        )


@contextmanager
def set_aside(db: sqlite3.Connection, *names: str) -> Iterator[None]:
    """Drop triggers or indexes, and make them again at the end.

    Nobody else sees them missing, as it is all one transaction. An exception must end that.
    """
    found = db.execute(
        "SELECT type, name, sql FROM sqlite_schema WHERE name IN (SELECT value FROM json_each(?))",
        [json.dumps(names)],
    ).fetchall()
    for kind, name, _ in found:
        db.execute(f"DROP {kind} {name}")
    yield
    for _, _, definition in found:
        db.execute(definition)


@contextmanager
def roomy(db: sqlite3.Connection, kibibytes: int = 200_000) -> Iterator[None]:
    """A cache in which indexes can grow, and be sorted."""
    [usual] = db.execute("PRAGMA cache_size").fetchone()
    db.execute(f"PRAGMA cache_size = {-kibibytes}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")
