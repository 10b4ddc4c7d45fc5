"""What a change did to the rows of the recorded tables.

Most are noted one by one, in `changed_rows`. Where a change adds many with ids that only grow, it
notes their range in `added_rows`, and each is copied only if a later change alters it.
"""

import sqlite3
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from findsight.catalogue.history.tables import RECORDED, Row, Table, parse_row
from findsight.store.database import scalar

_NOT_COPIED = """NOT EXISTS (
    SELECT 1 FROM changed_rows
    WHERE change = :change AND table_name = :table AND changed_rows.key = quote(own.id)
)"""


class Step(NamedTuple):
    table: Table
    node: int | None
    before: Row | None
    after: Row | None


class Range(NamedTuple):
    change: int
    table: Table
    rows: str  # SQL that follows a SELECT, and names them `own`


def ranges(db: sqlite3.Connection, change: int | None = None) -> list[Range]:
    """Of one change, or of all. Those of `nodes` come last."""
    table = cache(partial(Table.named, db))
    query = (
        "SELECT * FROM added_rows WHERE change = ifnull(?, change) ORDER BY table_name = 'nodes'"
    )
    return [
        Range(id, table(name), f"FROM {name} AS own WHERE own.id BETWEEN {first:d} AND {last:d}")
        for id, name, first, last in db.execute(query, [change]).fetchall()
    ]


def tables_changed(db: sqlite3.Connection, change: int) -> set[str]:
    query = """
        SELECT 1 FROM changed_rows WHERE change = :change AND table_name = :table
        UNION ALL SELECT 1 FROM added_rows WHERE change = :change AND table_name = :table
    """
    return {name for name in RECORDED if scalar(db, query, {"change": change, "table": name})}


def noted_steps(db: sqlite3.Connection, change: int) -> list[Step]:
    """Mostly the latest first. With the rows of its ranges, these are all that it did."""
    return list(_noted(db, "change = ? ORDER BY id DESC", [change]))


def steps_in(db: sqlite3.Connection, added: Range) -> list[Step]:
    """The rows of a range that are still as they were added."""
    return list(_added(db, added))


def delete_from(db: sqlite3.Connection, added: Range, condition: str) -> int:
    """Delete those of `steps_in` whose row `own` meets an SQL condition, and count them."""
    return db.execute(
        f"DELETE FROM {added.table.name}"
        f" WHERE id IN (SELECT id {added.rows} AND {_NOT_COPIED} AND {condition})",
        {"change": added.change, "table": added.table.name},
    ).rowcount


def steps_to(db: sqlite3.Connection, change: int, node: int | None, most: int) -> list[Step]:
    """The first of those that concern one node, or none."""
    steps = [*_noted(db, "node IS ? AND +change = ? ORDER BY id LIMIT ?", [node, change, most])]
    for added in ranges(db, change):
        steps += islice(_added(db, added, f"{added.table.node or 'NULL'} IS :node", node), most)
    return steps[:most]


def _noted(db: sqlite3.Connection, condition: str, parameters: list[Any]) -> Iterator[Step]:
    table = cache(partial(Table.named, db))
    query = f"SELECT table_name, node, before, after FROM changed_rows WHERE {condition}"
    for name, node, before, after in db.execute(query, parameters).fetchall():
        yield Step(table(name), node, parse_row(before), parse_row(after))


def _added(
    db: sqlite3.Connection, added: Range, condition: str = "1", node: int | None = None
) -> Iterator[Step]:
    table = added.table
    for values in db.execute(
        f"SELECT {table.listed} {added.rows} AND {condition} AND {_NOT_COPIED} ORDER BY id DESC",
        {"change": added.change, "table": table.name, "node": node},
    ):
        row = dict(zip(table.columns, values, strict=True))
        yield Step(table, row[table.node] if table.node else None, None, row)
