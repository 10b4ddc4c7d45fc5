"""A backup is a ZIP file that holds the catalogue, so that a checksum covers every byte."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from findsight.core.errors import InputError, NotFoundError, StorageError
from findsight.core.replacing import replacing
from findsight.store.database import Database
from findsight.store.disk import has_space
from findsight.store.folder import CATALOGUE_NAME, Store, open_catalogue
from findsight.store.migrations import FORMAT_VERSION, migrate

_SQLITE = b"SQLite format 3\0"
_OBJECTS = """
    SELECT type, name FROM sqlite_schema WHERE type IN ('trigger', 'view')
    UNION ALL
    SELECT own.name, columns.name FROM sqlite_schema AS own, pragma_table_info(own.name) AS columns
    WHERE own.type = 'table' AND own.name NOT LIKE 'sqlite%'
"""


@dataclass(frozen=True)
class Backup:
    path: Path
    size: int  # in bytes


def write_backup(store: Store, path: Path) -> Backup:
    try:
        with replacing(path) as partial:
            partial.touch(0o600)  # it holds the hashes of passwords
            with partial.open("wb") as file:
                _pack(store, file)
        return Backup(path, path.stat().st_size)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from error


def open_backup(store: Store) -> BinaryIO:
    """A backup in a file without a name, which is gone when it is closed."""
    file = tempfile.TemporaryFile(dir=store.scratch)  # noqa: SIM115 - the caller closes it
    try:
        _pack(store, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return file


@contextmanager
def unpacked(store: Store, source: Path) -> Iterator[Database]:
    """A verified copy of the catalogue in a backup or a snapshot, which may be changed."""
    with store.snapshots.scratch() as path, closing(open_catalogue(path)) as copy:
        try:
            _extract(source, path)
            _verify(source, path)
        except FileNotFoundError as error:
            raise NotFoundError(f"there is no file {source}") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, sqlite3.DatabaseError) as error:
            raise InputError(f"{source} is damaged ({error}); nothing was changed") from error
        except OSError as error:
            raise StorageError(f"cannot read {source}: {error.strerror}") from error
        yield copy


def _pack(store: Store, file: BinaryIO) -> None:
    with store.snapshots.scratch() as copy:
        _require_room(copy.parent, store.catalogue.path.stat().st_size * 3 // 2)
        store.catalogue.copy_to(copy)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, CATALOGUE_NAME)


def _extract(source: Path, path: Path) -> None:
    with source.open("rb") as file:
        head = file.read(len(_SQLITE))
    # Room for this copy, its log, the snapshot of what it replaces, and the log of that.
    if head == _SQLITE:
        _require_room(path.parent, 4 * source.stat().st_size)
        if Path(f"{source}-wal").exists():
            raise InputError(f"{source} is a catalogue in use; run `findsight backup` on it")
        shutil.copyfile(source, path)
        return
    if not head.startswith(b"PK"):
        raise _foreign(source)
    try:
        with zipfile.ZipFile(source) as archive, archive.open(CATALOGUE_NAME) as packed:
            _require_room(path.parent, 4 * archive.getinfo(CATALOGUE_NAME).file_size)
            with path.open("wb") as file:
                shutil.copyfileobj(packed, file)
    except (KeyError, RuntimeError, UnicodeError) as error:  # such as another method, or a password
        raise _foreign(source) from error


def _verify(source: Path, path: Path) -> None:
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(":memory:")) as model:
        db.execute("PRAGMA trusted_schema = OFF")
        model.executescript(open_catalogue(path).schema)
        found, ours = set(db.execute(_OBJECTS)), set(model.execute(_OBJECTS))
        [version] = db.execute("PRAGMA user_version").fetchone()
        if not (version and ("nodes", "kind") in found):
            raise _foreign(source)
        if version > FORMAT_VERSION:
            raise InputError(f"{source} was written by a newer Findsight; please upgrade")
        if version < FORMAT_VERSION:
            with closing(open_catalogue(path)) as older:
                migrate(older)
            found = set(db.execute(_OBJECTS))
        if found != ours:
            raise InputError(f"{source} has other tables than this version of Findsight")
        [verdict] = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split()))
        if db.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.DatabaseError("it refers to rows that do not exist")


def _foreign(source: Path) -> InputError:
    return InputError(f"{source} is not a backup or a snapshot of Findsight")


def _require_room(folder: Path, needed: int) -> None:
    if not has_space(folder, needed):
        raise StorageError(f"this needs {needed >> 20:,} MB free on the disk that holds {folder}")
