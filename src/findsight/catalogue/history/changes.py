"""Which changes there are, what they touched, and which of them still stand."""

import sqlite3

import numpy as np

from findsight.catalogue.history.rows import ranges
from findsight.catalogue.history.values import OF_PEOPLE, TOUCHED, Span
from findsight.catalogue.node_table import Ids, parse_ids
from findsight.core.errors import NotFoundError
from findsight.store.database import scalar

_OF_NODE = f"""
    WITH own (field) AS (
        SELECT id FROM fields WHERE node = :node AND {OF_PEOPLE}
        UNION ALL SELECT field FROM past_fields WHERE node = :node
    )
    SELECT id FROM changes WHERE id IN (
        SELECT (SELECT id FROM changes WHERE last_field >= field ORDER BY last_field, id) FROM own
        UNION ALL SELECT until FROM past_fields WHERE node = :node
        UNION ALL SELECT change FROM changed_rows WHERE node = :node
    )
"""


def span_of(db: sqlite3.Connection, change: int) -> Span:
    query = "SELECT id, first_field, last_field FROM changes WHERE id = ?"
    if 0 < change < 2**63 and (row := db.execute(query, [change]).fetchone()):
        return Span(*row)
    raise NotFoundError(f"there is no change {change}")


def nodes_touched(db: sqlite3.Connection, span: Span) -> Ids:
    every = f"{TOUCHED} UNION ALL SELECT node FROM changed_rows WHERE change = :id"
    for _, table, rows in ranges(db, span.id):
        every += f" UNION ALL SELECT {table.node or 'NULL'} {rows}"
    return np.unique(
        parse_ids(scalar(db, f"SELECT group_concat(node) FROM ({every})", span._asdict()))
    )


def sole_node(db: sqlite3.Connection, span: Span) -> int | None:
    """The node whose values the change wrote, if there was only one."""
    nodes = db.execute(f"SELECT DISTINCT node FROM ({TOUCHED}) LIMIT 2", span._asdict()).fetchall()
    return nodes[0][0] if len(nodes) == 1 else None


def changes_of(db: sqlite3.Connection, node: int) -> list[int]:
    """Latest first. Some may have left the node as it was."""
    found = {change for (change,) in db.execute(_OF_NODE, {"node": node})}
    for change, table, rows in ranges(db):
        if table.node and scalar(db, f"SELECT 1 {rows} AND {table.node} = ?", [node]):
            found.add(change)
    return sorted(found, reverse=True)


def undone_by(db: sqlite3.Connection) -> dict[int, int]:
    """For each change that is undone, its undoing. One that was itself undone does not count."""
    undone: dict[int, int] = {}
    for id, undoes in sorted(
        db.execute("SELECT id, undoes FROM changes WHERE undoes NOT NULL"), reverse=True
    ):
        if id not in undone:
            undone.setdefault(undoes, id)
    return undone


def standing_after(db: sqlite3.Connection, change: int) -> set[int]:
    """The later changes that are neither undone nor undoings."""
    later = db.execute("SELECT id FROM changes WHERE id > ? AND undoes IS NULL", [change])
    return {id for (id,) in later}.difference(undone_by(db))
