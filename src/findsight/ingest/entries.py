"""What the last walk saw in each folder. The entries that are not yet read are the work queue."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from findsight.core.paths import IN_SUBTREE, is_within, subtree
from findsight.core.reports import Skipped
from findsight.store.database import Database, get_setting, scalar, set_setting


class State(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    WAITING = "waiting"  # a recording, whose turn comes after all pictures
    READ = "read"
    IGNORED = "ignored"  # nobody would expect it to be indexed
    SKIPPED = "skipped"  # for a reason that holds until the file changes
    BLOCKED = "blocked"  # for a reason that may pass, so each run tries again


@dataclass(frozen=True)
class Entry:
    id: int
    folder: int
    path: Path
    sidecars: list[Path]


_UNREAD = "FROM entries JOIN folders ON node = folder WHERE NOT offline AND state"
_SKIPPED = f"""
    SELECT path, name, reason FROM entries JOIN folders ON node = folder
    WHERE state IN ('{State.SKIPPED}', '{State.BLOCKED}')
"""


def queued(catalogue: Database, states: Sequence[State]) -> Iterator[Entry]:
    """Each entry in one of `states`, once, fetched in small pages."""
    for state in states:
        last = 0
        while True:
            with catalogue.read() as db:
                rows = db.execute(
                    f"SELECT id, folder, path, name, sidecars {_UNREAD} = ? AND id > ?"
                    " ORDER BY id LIMIT 256",
                    [state, last],
                ).fetchall()
            if not rows:
                break
            last = rows[-1][0]
            for number, folder, place, name, sidecars in rows:
                path = Path(os.fsdecode(place), os.fsdecode(name))
                yield Entry(number, folder, path, [path.parent / s for s in json.loads(sidecars)])


def decode_again(db: sqlite3.Connection, digest: bytes) -> int:
    """Queue the files with this hash although they have not changed, and count them."""
    content = scalar(db, "UPDATE contents SET fields = NULL WHERE hash = ? RETURNING id", [digest])
    files = "SELECT folder, name FROM files WHERE content = ? AND present"
    db.execute(
        f"UPDATE entries SET state = ? WHERE state = ? AND (folder, name) IN ({files})",
        [State.CHANGED, State.READ, content],
    )
    return int(scalar(db, f"SELECT count(*) FROM ({files})", [content]))


def set_patient_fields(db: sqlite3.Connection, wanted: bool | None) -> None:
    """Whether DICOM files give up their patient's details, those already read included."""
    if wanted not in (None, get_setting(db, "patient_fields", False)):
        set_setting(db, "patient_fields", wanted)
        scans = "SELECT hash FROM contents WHERE json_extract(fields, '$.format[0]') = 'dicom'"
        for (digest,) in db.execute(scans).fetchall():
            decode_again(db, digest)


def count_unread(db: sqlite3.Connection) -> int:
    states = [State.NEW, State.CHANGED, State.WAITING]
    # The index alone is ten times as quick, and a first run may have a million entries waiting.
    count = scalar(db, "SELECT count(*) FROM entries WHERE state IN (?, ?, ?)", states)
    if count and scalar(db, "SELECT 1 FROM folders WHERE offline"):
        count = scalar(db, f"SELECT count(*) {_UNREAD} IN (?, ?, ?)", states)
    return int(count)


def is_waiting(db: sqlite3.Connection, entry: Entry) -> bool:
    query = f"SELECT 1 {_UNREAD} = ? AND id = ? AND folder = ? AND name = ?"
    key = [State.WAITING, entry.id, entry.folder, os.fsencode(entry.path.name)]
    return bool(scalar(db, query, key))


def count_skipped(db: sqlite3.Connection) -> int:
    return int(scalar(db, f"SELECT count(*) FROM ({_SKIPPED})")) + len(_offline_folders(db))


def list_skipped(db: sqlite3.Connection, below: Sequence[str] | None = None) -> list[Skipped]:
    """Offline folders, then files; all, or those that concern the paths `below`."""
    files = sorted(
        Skipped(Path(os.fsdecode(folder), os.fsdecode(name)), reason)
        for folder, name, reason in db.execute(_SKIPPED)
    )
    return [
        skipped
        for skipped in _offline_folders(db) + files
        if below is None
        or any(is_within(str(skipped.path), p) or is_within(p, str(skipped.path)) for p in below)
    ]


def _offline_folders(db: sqlite3.Connection) -> list[Skipped]:
    return [
        Skipped(Path(os.fsdecode(path)), f"offline, as {problem}; nothing is removed")
        for path, problem in db.execute("SELECT path, problem FROM folders WHERE problem NOT NULL")
        if os.path.exists(path) or _holds_files(db, os.fsdecode(path))  # else all has moved away
    ]


def _holds_files(db: sqlite3.Connection, folder: str) -> bool:
    query = (
        f"SELECT 1 FROM folders JOIN files ON folder = folders.node WHERE present AND {IN_SUBTREE}"
    )
    return bool(scalar(db, query, subtree(folder)))
