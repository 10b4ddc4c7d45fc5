"""Which item a file is: the one that was at its path, one that has moved here, or a new one."""

import os
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from findsight.catalogue.restrictions import restrictions_on
from findsight.catalogue.values import is_edited
from findsight.core.paths import digest_of, lineage
from findsight.ingest.entries import Entry
from findsight.ingest.listing import identity_at, is_vacant
from findsight.store.database import scalar

_FILES = """
    SELECT files.node, folder, path, name, content, identity, present, offline
    FROM files JOIN folders ON folders.node = folder
"""
# The items that a file may be, likeliest first. Each list is cut short, because a blank scan can
# have thousands of copies.
_CANDIDATES = " UNION ALL ".join(
    f"SELECT * FROM ({_FILES} WHERE {condition} LIMIT 16)"
    for condition in (
        "identity = :identity AND +content = :content",
        "content = :content AND present = 0 AND name = :name",
        "content = :content AND present = 1 AND name = :name",
        "content = :content AND present = 0",
        "content = :content AND present = 1",
        # Gone, and back with other metadata, or to its own path with the same time of capture.
        "present = 0 AND content IN"
        " (SELECT other.id FROM contents AS own JOIN contents AS other USING (look)"
        " WHERE own.id = :content)",
        "folder = :folder AND name = :name AND +present = 0 AND (SELECT"
        " count(DISTINCT json_extract(fields, '$.date[0]')) = 1 AND count(*) = 2 FROM contents"
        " WHERE id IN (content, :content) AND json_extract(fields, '$.date[0]') LIKE '%T%')",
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


def file_of(db: sqlite3.Connection, node: int) -> File:
    return _files(db, f"{_FILES} WHERE files.node = ?", [node])[0]


def file_at(db: sqlite3.Connection, entry: Entry) -> File | None:
    query = f"{_FILES} WHERE folder = ? AND name = ? AND present"
    return next(iter(_files(db, query, [entry.folder, os.fsencode(entry.path.name)])), None)


def recognise(
    db: sqlite3.Connection, entry: Entry, content: int, identity: str, occupant: File | None
) -> File | None:
    """The item that `entry` is, given the `occupant` that its path had."""
    if occupant and occupant.content == content:
        return occupant
    # An occupant that was renamed, as in renumbering a series, is not being edited here.
    renamed = "SELECT 1 FROM entries WHERE identity = ? AND id != ?"
    is_edit = occupant is not None and not scalar(db, renamed, [occupant.identity, entry.id])
    if not is_edit:
        # Its drive is back, so what stood in for it was only a backup.
        returned = f"{_FILES} WHERE home = ? AND +content = ?"
        for original in _files(db, returned, [digest_of(entry.path), content]):
            return original
    name = os.fsencode(entry.path.name)
    key = {"content": content, "identity": identity, "folder": entry.folder, "name": name}
    for other in _files(db, _CANDIDATES, key):
        is_likely = other.content == content and (
            other.identity == identity or other.path.name == entry.path.name
        )
        if (is_likely or not is_edit) and _has_left(db, other, entry.path, identity):
            return other
    return occupant if is_edit else None


def successor_of(db: sqlite3.Connection, gone: File) -> File | None:
    """A later copy that should take over the item `gone`, as a slow move between drives leaves.

    The copy loses its own id, so this is only for the sake of edits, or for the very same file.
    """
    copies = f"{_FILES} WHERE content = ? AND present = 1 AND name = ? AND files.node > ? LIMIT 16"
    for copy in _files(db, copies, [gone.content, os.fsencode(gone.path.name), gone.node]):
        is_worth_it = copy.identity == gone.identity or is_edited(db, gone.node)
        if (is_worth_it or restrictions_on(db, gone.node)) and not is_edited(db, copy.node):
            return copy
    return None


def _has_left(db: sqlite3.Connection, twin: File, new_path: Path, identity: str) -> bool:
    """Whether a file with the same bytes has moved, and not been copied, to `new_path`."""
    if not twin.present:
        return True
    there = identity_at(twin.path)
    if twin.identity == identity:
        return there != identity
    if there is not None:
        return False
    for above in lineage(str(twin.path.parent)):
        if scalar(db, "SELECT 1 FROM roots WHERE path = ?", [os.fsencode(above)]):
            if twin.offline or is_vacant(above):
                # Its drive is absent. Only the same layout shows that it is mounted here now.
                tail = twin.path.relative_to(above).parts[-2:]
                return new_path.parts[-len(tail) :] == tail
            break
    return True


def _files(db: sqlite3.Connection, query: str, parameters: Any) -> list[File]:
    return [
        File(node, folder, Path(os.fsdecode(place), os.fsdecode(name)), *rest)
        for node, folder, place, name, *rest in db.execute(query, parameters)
    ]
