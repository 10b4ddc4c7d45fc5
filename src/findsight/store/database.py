"""A SQLite file shared by threads and processes, in short transactions."""

import json
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from findsight.core.errors import StorageError
from findsight.store.disk import is_full

_BUSY_SECONDS = 60
_PRAGMAS = """
    PRAGMA foreign_keys = ON;
    PRAGMA recursive_triggers = ON;  -- so that triggers see what a REPLACE deletes
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;  -- so that what was removed cannot be read from free pages
"""
_ADDITION = re.compile(r"^CREATE \w+ IF NOT EXISTS .*?;$", re.MULTILINE | re.DOTALL)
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
        self._idle: list[sqlite3.Connection] = []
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
        with self._writer, self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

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
            self._idle.pop().close()

    def discard(self) -> None:
        """Start again with an empty file."""
        self.close()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                yield db
            finally:
                self._idle.append(db)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGED:
                raise DamagedError(f"{self.path} is damaged ({error}). {self.remedy}") from error
            if code in _UNWRITABLE:
                cause = "its disk is full; nothing is lost" if is_full(self.path.parent) else error
                raise StorageError(f"cannot use {self.path}: {cause}") from error
            raise

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            db.executescript(_PRAGMAS)
            if _version_of(db) == 0:
                self._create(db)
            if _version_of(db) > self._version:
                raise StorageError(f"{self.path} was written by a newer Findsight; please upgrade")
            for addition in _ADDITION.finditer(self.schema):
                db.execute(addition[0])  # which takes no lock where the table is there
        except BaseException:
            db.close()
            raise
        return db

    def _create(self, db: sqlite3.Connection) -> None:
        # Changing the journal mode does not wait for others, so first users take turns.
        with exclusive(self.path.with_name("create.lock"), seconds=_BUSY_SECONDS):
            if _version_of(db) == 0:
                db.executescript(
                    "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"
                    f"{self.schema}; PRAGMA user_version = {self._version}; COMMIT"
                )


@contextmanager
def exclusive(path: Path, *, seconds: float) -> Iterator[bool]:
    """Try for `seconds` to hold `path` as a lock, and yield whether that worked.

    It is SQLite's own lock, which works between threads, on every system, and ends with a kill.
    """
    db = sqlite3.connect(path, timeout=seconds, isolation_level=None)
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


def _version_of(db: sqlite3.Connection) -> int:
    return int(scalar(db, "PRAGMA user_version"))
