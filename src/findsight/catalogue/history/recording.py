"""Noting what a transaction does to people's work, by triggers that last as long as it does."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from findsight.catalogue.history.rows import tables_changed
from findsight.catalogue.history.tables import RECORDED, Table
from findsight.catalogue.history.values import OF_PEOPLE, Span, alters_anything
from findsight.core.text import readable
from findsight.store.database import scalar

MANY_ROWS = 1_000  # added to one table, from which they are noted as a range

_MAX_SUMMARY = 300
_NOTE = "INSERT INTO changed_rows (change, table_name, key, node, before, after)"


@dataclass
class Changing:
    db: sqlite3.Connection
    id: int  # of the change, in the history
    summary: str  # may be rewritten until the end, when the counts are known
    is_kept: bool = False  # at the end: whether anything changed, so that the history has it


@contextmanager
def recording(db: sqlite3.Connection, summary: str, author: str | None) -> Iterator[Changing]:
    """Make what is written to `db` one change. An exception must end the transaction as well."""
    first = _last_id(db, "fields") + 1
    id = scalar(
        db,
        "INSERT INTO changes (time, author, summary, first_field, last_field)"
        " VALUES (?, ?, '', ?, 0) RETURNING id",
        [time.time(), author, first],
    )
    tables = [Table.named(db, name) for name in RECORDED]
    floors = [_last_id(db, table.name) for table in tables]
    triggers = [*_for_fields(id, first)]
    for table, floor in zip(tables, floors, strict=True):
        triggers += _for_rows(id, table, floor)
    for number, trigger in enumerate(triggers):
        db.execute(f"CREATE TEMP TRIGGER recorder_{number} {trigger}")
    yield (change := Changing(db, id, summary))
    for number in range(len(triggers)):
        db.execute(f"DROP TRIGGER recorder_{number}")

    span = Span(id, first, _last_id(db, "fields"))
    db.execute("DELETE FROM changed_rows WHERE change = ? AND before IS after", [id])
    for table, floor in zip(tables, floors, strict=True):
        if table.ids_grow:
            _note_added(db, id, table, floor + 1)
    change.is_kept = bool(tables_changed(db, id)) or alters_anything(db, span)
    if change.is_kept:
        db.execute(
            "UPDATE changes SET summary = ?, last_field = ? WHERE id = ?",
            [readable(change.summary)[:_MAX_SUMMARY], span.last, id],
        )
    else:
        db.execute("DELETE FROM changes WHERE id = ?", [id])


def _last_id(db: sqlite3.Connection, table: str) -> int:
    return scalar(db, "SELECT seq FROM sqlite_sequence WHERE name = ?", [table]) or 0


def _note_added(db: sqlite3.Connection, change: int, table: Table, first: int) -> None:
    last = scalar(db, f"SELECT max(id) FROM {table.name}") or 0
    if last - first >= MANY_ROWS:
        db.execute("INSERT INTO added_rows VALUES (?, ?, ?, ?)", [change, table.name, first, last])
    elif last >= first:
        values = _entry(change, table, "own", "NULL", table.as_json("own"))
        db.execute(f"{_NOTE} SELECT {values} FROM {table.name} AS own WHERE id >= ?", [first])


def _entry(change: int | str, table: Table, row: str, before: str, after: str) -> str:
    node = f'{row}."{table.node}"' if table.node else "NULL"
    return f"{change}, '{table.name}', {table.key_as_text(row)}, {node}, {before}, {after}"


def _for_fields(change: int, first: int) -> Iterator[str]:
    yield f"""
        AFTER DELETE ON fields WHEN old.{OF_PEOPLE} AND old.id < {first} BEGIN
            INSERT INTO past_fields
            VALUES (old.id, old.node, old.name, old.source, old.value, {change});
        END
    """
    # A value that is altered or moved becomes a new row, so that its id tells when.
    yield """
        BEFORE UPDATE OF node, name, source, value ON fields BEGIN
            DELETE FROM fields WHERE id = old.id;
            INSERT INTO fields (node, name, source, wins, value, folded, low, high) VALUES
            (new.node, new.name, new.source, new.wins, new.value, new.folded, new.low, new.high);
            SELECT RAISE(IGNORE);
        END
    """


def _for_rows(change: int, table: Table, floor: int) -> Iterator[str]:
    """Where ids grow, the rows above `floor` are left to `_note_added`."""
    old, new = table.as_json("old"), table.as_json("new")
    latest = "ON CONFLICT (change, table_name, key) DO UPDATE SET after = excluded.after;"
    left = f"{_NOTE} VALUES ({_entry(change, table, 'old', old, 'NULL')}) {latest}"
    came = f"{_NOTE} VALUES ({_entry(change, table, 'new', 'NULL', new)}) {latest}"
    was_there = is_back = "1"
    if table.ids_grow:
        was_there, is_back = f"old.id <= {floor}", f"new.id <= {floor}"
        left += f"""
            {_NOTE} SELECT {_entry("change", table, "old", "NULL", old)} FROM added_rows
            WHERE table_name = '{table.name}' AND old.id BETWEEN first AND last
            ON CONFLICT DO NOTHING;
        """
    differs = " OR ".join(f'old."{column}" IS NOT new."{column}"' for column in table.columns)
    yield f"AFTER INSERT ON {table.name} WHEN {is_back} BEGIN {came} END"
    yield f"AFTER DELETE ON {table.name} WHEN {was_there} BEGIN {left} END"
    yield (
        f"AFTER UPDATE OF {table.listed} ON {table.name} WHEN {was_there} AND ({differs})"
        f" BEGIN {left} {came} END"
    )
