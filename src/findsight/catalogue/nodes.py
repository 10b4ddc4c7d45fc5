"""The tree of nodes."""

import sqlite3

from findsight.store.database import get_setting, scalar

KINDS = ("picture", "page", "document", "folder", "shot", "video", "audio", "unit")
LEAF_KINDS = ("picture", "page", "shot")  # what a search returns unless it names a kind


def revision_of(db: sqlite3.Connection) -> tuple[int, int]:
    """How many nodes were ever deleted, and the number of the latest change to any other."""
    return get_setting(db, "removals"), scalar(db, "SELECT max(revision) FROM nodes") or 0


def create_node(
    db: sqlite3.Connection, kind: str, parent: int | None, position: int | None = None
) -> int:
    return int(
        scalar(
            db,
            "INSERT INTO nodes (kind, parent, position) VALUES (?, ?, ?) RETURNING id",
            [kind, parent, position],
        )
    )


def delete_file(db: sqlite3.Connection, node: int) -> None:
    """With its pages or shots, and all their fields."""
    db.execute("DELETE FROM nodes WHERE id = :node OR parent = :node", {"node": node})


def show_file(db: sqlite3.Connection, node: int, shown: bool) -> None:
    """Put a file and its parts into the results or out of them. Without a picture they stay out."""
    db.execute(
        "UPDATE nodes SET shown = :shown AND picture NOT NULL"
        " WHERE (id = :node OR parent = :node) AND shown != (:shown AND picture NOT NULL)",
        {"node": node, "shown": shown},
    )
