"""Reading a database without writing beside it, as on a disc or in another user's folder.

SQLite's ordinary readers make a log and an index of it, even in `mode=ro`.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from findsight.core.errors import StorageError

_AS_IT_IS = "mode=ro&immutable=1"  # without locks, and without the log
_WITHOUT_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"


def applies_to(path: Path) -> bool:
    if sys.platform == "win32" and path.exists():  # where `access` knows nothing of permissions
        try:
            path.open("r+b").close()
        except OSError:
            return True
    return any(part.exists() and not os.access(part, os.W_OK) for part in (path.parent, path))


def refusal(folder: Path) -> StorageError:
    return StorageError(
        f"{folder} is read-only. The library can be searched and browsed; to change it,"
        " copy it to a folder that you may write to"
    )


def connect(path: Path, **options: Any) -> sqlite3.Connection:
    if not _size_of(f"{path}-wal"):
        return _open(path, _AS_IT_IS, **options)
    if _size_of(f"{path}-shm"):  # its owner may be at work
        return _open(path, "mode=ro", **options)
    db = _open(path, f"mode=ro&vfs={_WITHOUT_LOCKS}", **options)
    db.execute("PRAGMA locking_mode = EXCLUSIVE")  # which keeps the log's index in memory
    return db


def versions_of(path: Path) -> Iterator[int]:
    """That in the file itself, and then that in its log, as far as they can be read.

    SQLite opens it, since closing it ourselves would drop the locks of this process.
    """
    has_log = _size_of(f"{path}-wal") and _size_of(f"{path}-shm")
    for parameters in [_AS_IT_IS, "mode=ro"] if has_log else [_AS_IT_IS]:
        with suppress(sqlite3.DatabaseError), closing(_open(path, parameters)) as db:
            yield db.execute("PRAGMA user_version").fetchone()[0]


def is_whole(path: Path) -> bool:
    """Whether a database that nobody is writing has all the pages that its header counts."""
    with suppress(sqlite3.DatabaseError), closing(_open(path, _AS_IT_IS)) as db:
        return bool(db.execute("SELECT 1 FROM sqlite_schema").fetchone())
    return False


def stamp_of(path: Path) -> object:
    """It changes when a connection from `connect` may be out of date."""
    with suppress(OSError):
        return path.stat().st_mtime_ns, bool(_size_of(f"{path}-wal"))
    return None


def _open(path: Path, parameters: str, **options: Any) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{parameters}"
    db: sqlite3.Connection = sqlite3.connect(address, uri=True, **options)
    return db


def _size_of(path: str) -> int:
    with suppress(OSError):
        return os.path.getsize(path)
    return 0
