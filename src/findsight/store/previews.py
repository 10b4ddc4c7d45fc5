"""The preview of each picture. They have a database of their own, so the catalogue stays small."""

import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from findsight.store.database import Database

PICTURE_KEYS = "SELECT hash, position FROM pictures JOIN contents ON contents.id = content"

_SCHEMA = """
    CREATE TABLE previews (
        hash BLOB NOT NULL,
        position INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        jpeg BLOB NOT NULL,
        UNIQUE (hash, position)
    )
"""


class PreviewKey(NamedTuple):
    """By content, so a preview written just before a kill is still right afterwards."""

    hash: bytes
    position: int

    @classmethod
    def of(cls, catalogue: sqlite3.Connection, picture: int) -> "PreviewKey":
        return cls(
            *catalogue.execute(f"{PICTURE_KEYS} WHERE pictures.id = ?", [picture]).fetchone()
        )


class Previews:
    def __init__(self, path: Path) -> None:
        self.database = Database(
            path, _SCHEMA, version=1, remedy="Run `findsight check` to rebuild the previews."
        )

    def get(self, key: PreviewKey) -> bytes | None:
        """None if it is missing or damaged."""
        with self.database.read() as db:
            query = "SELECT checksum, jpeg FROM previews WHERE hash = ? AND position = ?"
            row = db.execute(query, key).fetchone()
        return row[1] if row and row[0] == zlib.crc32(row[1]) else None

    def put(self, previews: Iterable[tuple[PreviewKey, bytes]]) -> None:
        rows = ((*key, zlib.crc32(jpeg), jpeg) for key, jpeg in previews)
        with self.database.write() as db:
            db.executemany("REPLACE INTO previews VALUES (?, ?, ?, ?)", rows)

    def delete(self, keys: Iterable[PreviewKey]) -> None:
        with self.database.write() as db:
            db.executemany("DELETE FROM previews WHERE hash = ? AND position = ?", keys)

    def damaged(self) -> list[PreviewKey]:
        with self.database.read() as db:
            rows = db.execute("SELECT hash, position, checksum, jpeg FROM previews")
            return [PreviewKey(*key) for *key, crc, jpeg in rows if crc != zlib.crc32(jpeg)]

    def keys(self) -> set[tuple[bytes, int]]:
        """As plain tuples, which are made in half the time."""
        with self.database.read() as db:
            return set(db.execute("SELECT hash, position FROM previews"))
