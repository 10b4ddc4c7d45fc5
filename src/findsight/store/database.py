"""A SQLite file shared by threads and processes, in short transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from findsight.core.errors import StorageError
from findsight.store import read_only
from findsight.store.disk import is_full

_BUSY_SECONDS = 60
_PRAGMAS = """
    PRAGMA foreign_keys = ON;
    PRAGMA recursive_triggers = ON;  -- so that triggers see what a REPLACE deletes
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;  -- so that what was removed cannot be read from free pages
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)


class DamagedError(StorageError):
    """A file of the library is not as it was written."""


class Database:
    """Hands out pooled connections, each inside one transaction."""

    def __init__(self, path: Path, schema: str, *, version: int, remedy: str) -> None:
        """`remedy` tells the user what to do if the file turns out to be damaged."""
        self.path = path
        self.schema = schema
        self._version = version
        self.remedy = remedy
        self.is_read_only = read_only.applies_to(path)
        self._idle: list[sqlite3.Connection] = []
        self._stamps: dict[sqlite3.Connection, object] = {}  # of the file, when each was opened
        # SQLite makes a second writer poll. Threads of one process can queue instead.
        self._writer = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent snapshot, which blocks nobody."""
        with self._connection() as db, db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """Commits at the end, or rolls back after an exception."""
        self.require_writable()
        with self._writer, self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def write_unchecked(self) -> Iterator[sqlite3.Connection]:
        """Like `write`, but references are neither checked nor followed when a row is deleted."""
        self.require_writable()
        with self._writer, self._connection() as db, _without_references(db), db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def require_writable(self) -> None:
        if self.is_read_only:
            raise read_only.refusal(self.path.parent)

    def refuse_newer(self) -> None:
        """It changes nothing, whereas an ordinary connection makes a log or empties one."""
        for version in read_only.versions_of(self.path):
            self._require_known(version)

    def found_version(self) -> int:
        with self.read() as db:
            return _version_of(db)

    def migrate(self, steps: Sequence[str]) -> None:
        """Run the scripts that lead to the present version, all in one transaction."""
        self.require_writable()
        # With references, rebuilding a table would empty others.
        with self._writer, self._connection() as db, _without_references(db), db:
            db.executescript(f"BEGIN IMMEDIATE; {';'.join(steps)}")
            if table := scalar(db, "PRAGMA foreign_key_check"):
                raise sqlite3.IntegrityError(f"{table} refers to rows that do not exist")
            db.execute(f"PRAGMA user_version = {self._version}")
        self.flush_log()  # so that earlier releases find the version in the file itself

    def flush_log(self) -> None:
        """Empty the write-ahead log, which holds earlier states of deleted rows."""
        with self._connection() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, path: Path) -> None:
        """One consistent state, as a single file. It blocks nobody."""
        with self._connection() as db, closing(sqlite3.connect(path)) as copy:
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def replace_with(self, source: "Database") -> None:
        """In one transaction, which other processes see like any other."""
        with self._writer, self._connection() as db, source._connection() as other:
            other.backup(db)

    def close(self) -> None:
        while self._idle:
            self._drop(self._idle.pop())

    def discard(self) -> None:
        """Start again with an empty file."""
        self.close()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            db = self._take()
            try:
                yield db
            finally:
                self._idle.append(db)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGED:
                raise DamagedError(f"{self.path} is damaged ({error}). {self.remedy}") from error
            if code in _UNWRITABLE:
                lacks_room = code == sqlite3.SQLITE_FULL or is_full(self.path.parent)
                cause = "its disk is full; nothing is lost" if lacks_room else error
                raise StorageError(f"cannot use {self.path}: {cause}") from error
            raise

    def _take(self) -> sqlite3.Connection:
        """An idle connection, unless `check` has replaced the file under it, or its owner has
        written to one that we read without locks."""
        stamp = read_only.stamp_of(self.path) if self.is_read_only else _inode_of(self.path)
        with suppress(IndexError):
            while self._stamps.get(db := self._idle.pop()) != stamp:
                self._drop(db)
            return db
        db = self._connect()
        self._stamps[db] = stamp
        return db

    def _drop(self, db: sqlite3.Connection) -> None:
        self._stamps.pop(db, None)
        db.close()

    def _connect(self) -> sqlite3.Connection:
        options = {"timeout": _BUSY_SECONDS, "isolation_level": None, "check_same_thread": False}
        connect: Any = read_only.connect if self.is_read_only else sqlite3.connect
        db: sqlite3.Connection = connect(self.path, **options)
        try:
            db.executescript(_PRAGMAS)
            if _version_of(db) == 0:
                self.require_writable()
                self._create(db)
            self._require_known(_version_of(db))
        except BaseException:
            db.close()
            raise
        return db

    def _require_known(self, found: int) -> None:
        if found > self._version:
            raise StorageError(
                f"{self.path} was written by a newer Findsight (format {found}, and this one knows"
                f" {self._version}); please upgrade. Nothing was changed"
            )

    def _create(self, db: sqlite3.Connection) -> None:
        # Changing the journal mode does not wait for others, so first users take turns.
        with exclusive(self.path.with_name("create.lock"), seconds=_BUSY_SECONDS):
            if _version_of(db) == 0:
                db.executescript(
                    "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"
                    f"{self.schema}; PRAGMA user_version = {self._version}; COMMIT"
                )


@contextmanager
def _without_references(db: sqlite3.Connection) -> Iterator[None]:
    """SQLite ignores this within a transaction."""
    db.execute("PRAGMA foreign_keys = OFF")
    try:
        yield
    finally:
        db.execute("PRAGMA foreign_keys = ON")


@contextmanager
def exclusive(path: Path, *, seconds: float) -> Iterator[bool]:
    """Try for `seconds` to hold `path` as a lock, and yield whether that worked.

    It is SQLite's own lock, which works between threads, on every system, and ends with a kill.
    """
    try:
        db = sqlite3.connect(path, timeout=seconds, isolation_level=None)
    except sqlite3.OperationalError as error:
        raise StorageError(f"cannot lock {path}: {error}") from error
    try:
        try:
            db.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise StorageError(f"cannot lock {path}: {error}") from error
        yield db.in_transaction
    finally:
        db.close()


def scalar(db: sqlite3.Connection, query: str, parameters: Any = ()) -> Any:
    """The first value of the first row, or None without a row."""
    row = db.execute(query, parameters).fetchone()
    return row[0] if row else None


def get_setting(db: sqlite3.Connection, name: str, default: Any = None) -> Any:
    value = scalar(db, "SELECT value FROM settings WHERE name = ?", [name])
    return default if value is None else json.loads(value)


def set_setting(db: sqlite3.Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _version_of(db: sqlite3.Connection) -> int:
    return int(scalar(db, "PRAGMA user_version"))
