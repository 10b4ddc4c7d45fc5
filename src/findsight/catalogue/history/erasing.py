"""Forgetting what the history holds, of some files or of everything."""

import sqlite3

from findsight.catalogue.history.rows import ranges
from findsight.catalogue.history.values import OF_PEOPLE
from findsight.store.database import scalar

_WITH_PARTS = "(SELECT id FROM nodes WHERE id = :node OR parent = :node)"


def erase_history_of(db: sqlite3.Connection, file: int) -> None:
    for table in ("past_fields", "changed_rows"):
        db.execute(f"DELETE FROM {table} WHERE node IN {_WITH_PARTS}", {"node": file})


def drop_emptied_changes(db: sqlite3.Connection) -> None:
    """A summary may name the files that have been erased."""
    ranged = [change for change, _, rows in ranges(db) if scalar(db, f"SELECT 1 {rows}")]
    added = "BETWEEN first_field AND last_field"
    db.execute(
        f"""
        DELETE FROM changes WHERE NOT (
            id IN (SELECT value FROM json_each(?))
            OR EXISTS (SELECT 1 FROM changed_rows WHERE change = changes.id)
            OR EXISTS (SELECT 1 FROM past_fields WHERE until = changes.id)
            OR EXISTS (SELECT 1 FROM past_fields WHERE field {added})
            OR EXISTS (SELECT 1 FROM fields WHERE fields.id {added} AND {OF_PEOPLE})
        )
        """,
        [str(ranged)],
    )


def erase_history(db: sqlite3.Connection) -> int:
    """Returns how many changes it had."""
    db.execute("DELETE FROM past_fields")
    db.execute("DELETE FROM changed_rows")
    return db.execute("DELETE FROM changes").rowcount
