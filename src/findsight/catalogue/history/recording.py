"""Noting what a transaction does to people's work, by triggers that last as long as it does."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from findsight.catalogue.history.tables import RECORDED, Table
from findsight.catalogue.history.values import OF_PEOPLE, Span, alters_anything
from findsight.core.text import readable
from findsight.store.database import scalar

_MAX_SUMMARY = 300


@dataclass
class Changing:
    db: sqlite3.Connection
    id: int  # of the change, in the history
    summary: str  # may be rewritten until the end, when the counts are known
    is_kept: bool = False  # at the end: whether anything changed, so that the history has it


@contextmanager
def recording(db: sqlite3.Connection, summary: str, author: str | None) -> Iterator[Changing]:
    """Make what is written to `db` one change. An exception must end the transaction as well."""
    first = _last_field(db) + 1
    id = scalar(
        db,
        "INSERT INTO changes (time, author, summary, first_field, last_field)"
        " VALUES (?, ?, '', ?, 0) RETURNING id",
        [time.time(), author, first],
    )
    triggers = [*_for_fields(id, first)]
    triggers += [text for name in RECORDED for text in _for_rows(id, Table.named(db, name))]
    for number, trigger in enumerate(triggers):
        db.execute(f"CREATE TEMP TRIGGER recorder_{number} {trigger}")
    yield (change := Changing(db, id, summary))
    for number in range(len(triggers)):
        db.execute(f"DROP TRIGGER recorder_{number}")

    span = Span(id, first, _last_field(db))
    db.execute("DELETE FROM changed_rows WHERE change = ? AND before IS after", [id])
    has_rows = scalar(db, "SELECT 1 FROM changed_rows WHERE change = ?", [id])
    change.is_kept = bool(has_rows) or alters_anything(db, span)
    if change.is_kept:
        db.execute(
            "UPDATE changes SET summary = ?, last_field = ? WHERE id = ?",
            [readable(change.summary)[:_MAX_SUMMARY], span.last, id],
        )
    else:
        db.execute("DELETE FROM changes WHERE id = ?", [id])


@contextmanager
def adding(change: Changing, table: str) -> Iterator[None]:
    """Note the rows that are inserted meanwhile as one range of ids, which costs nothing.

    For an import's many rows, in a recorded table whose `id` is never used again.
    """
    db, newest = change.db, "SELECT seq FROM sqlite_sequence WHERE name = ?"
    name, definition = db.execute(
        "SELECT name, sql FROM sqlite_temp_schema WHERE tbl_name = ? AND sql LIKE '%AFTER INSERT%'",
        [table],
    ).fetchone()
    first = (scalar(db, newest, [table]) or 0) + 1
    db.execute(f"DROP TRIGGER {name}")
    yield
    db.execute(definition.replace("TRIGGER", "TEMP TRIGGER", 1))
    if (last := scalar(db, newest, [table]) or 0) >= first:
        db.execute(
            "INSERT INTO changed_rows (change, table_name, key, after) VALUES (?, ?, ?, ?)",
            [change.id, table, f"from {first}", str([first, last])],
        )


def _last_field(db: sqlite3.Connection) -> int:
    return scalar(db, "SELECT seq FROM sqlite_sequence WHERE name = 'fields'") or 0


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


def _for_rows(change: int, table: Table) -> Iterator[str]:
    def note(row: str, before: str, after: str) -> str:
        node = f'{row}."{table.node}"' if table.node else "NULL"
        return f"""
            INSERT INTO changed_rows (change, table_name, key, node, before, after)
            VALUES ({change}, '{table.name}', {table.key_as_text(row)}, {node}, {before}, {after})
            ON CONFLICT (change, table_name, key) DO UPDATE SET after = excluded.after;
        """

    left, came = (
        note("old", table.as_json("old"), "NULL"),
        note("new", "NULL", table.as_json("new")),
    )
    columns = ", ".join(f'"{column}"' for column in table.columns)
    differs = " OR ".join(f'old."{column}" IS NOT new."{column}"' for column in table.columns)
    yield f"AFTER INSERT ON {table.name} BEGIN {came} END"
    yield f"AFTER DELETE ON {table.name} BEGIN {left} END"
    yield f"AFTER UPDATE OF {columns} ON {table.name} WHEN {differs} BEGIN {left} {came} END"
