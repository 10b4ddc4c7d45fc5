"""Which item a file is: the one that was at its path, one that has moved here, or a new one."""

import os
import sqlite3
from pathlib import Path
from typing import NamedTuple

from findsight.core.paths import lineage
from findsight.ingest.entries import Entry
from findsight.ingest.listing import identity_of, is_vacant
from findsight.store.database import scalar

_FILES = """
    SELECT files.node, folder, path, name, content, identity, present, offline
    FROM files JOIN folders ON folders.node = folder
"""
# Likeliest first. Each is cut short, because a blank scan can have thousands of copies.
_SAME_CONTENT = " UNION ALL ".join(
    f"SELECT * FROM ({_FILES} WHERE {condition} LIMIT 16)"
    for condition in (
        "identity = :identity AND +content = :content",
        "content = :content AND present = 0 AND name = :name",
        "content = :content AND present = 1 AND name = :name",
        "content = :content AND present = 0",
        "content = :content AND present = 1",
    )
)


class File(NamedTuple):
    """A file as it was last read."""

    node: int
    folder: int
    path: Path
    content: int
    identity: str
    present: bool
    offline: bool


def file_at(db: sqlite3.Connection, entry: Entry) -> File | None:
    query = f"{_FILES} WHERE folder = ? AND name = ? AND present"
    row = db.execute(query, [entry.folder, os.fsencode(entry.path.name)]).fetchone()
    return row and _file(*row)


def recognise(
    db: sqlite3.Connection, entry: Entry, content: int, identity: str, occupant: File | None
) -> File | None:
    """The item that `entry` is, given the `occupant` that its path had."""
    if occupant and occupant.content == content:
        return occupant
    # An occupant that was renamed, as in renumbering a series, is not being edited here.
    is_edit = occupant is not None and not scalar(
        db,
        "SELECT 1 FROM entries WHERE identity = ? AND id != ?",
        [occupant.identity, entry.id],
    )
    key = {"content": content, "identity": identity, "name": os.fsencode(entry.path.name)}
    for twin in (_file(*row) for row in db.execute(_SAME_CONTENT, key).fetchall()):
        is_likely = twin.identity == identity or twin.path.name == entry.path.name
        if (is_likely or not is_edit) and _has_left(db, twin, entry.path, identity):
            return twin
    return occupant if is_edit else None


def _has_left(db: sqlite3.Connection, twin: File, new_path: Path, identity: str) -> bool:
    """Whether a file with the same bytes has moved, and not been copied, to `new_path`."""
    if not twin.present:
        return True
    try:
        return identity_of(twin.path.stat()) != identity == twin.identity
    except OSError:
        if twin.identity == identity:
            return True
    for above in lineage(str(twin.path.parent)):
        if scalar(db, "SELECT 1 FROM roots WHERE path = ?", [os.fsencode(above)]):
            if twin.offline or is_vacant(above):
                # Its drive is absent. Only the same layout shows that it is mounted here now.
                tail = twin.path.relative_to(above).parts[-2:]
                return new_path.parts[-len(tail) :] == tail
            break
    return True


def _file(
    node: int, folder: int, place: bytes, name: bytes, content: int, identity: str, *flags: int
) -> File:
    present, offline = map(bool, flags)
    path = Path(os.fsdecode(place), os.fsdecode(name))
    return File(node, folder, path, content, identity, present, offline)
