"""The keypoints of the pictures that were verified last. Losing them costs only time."""

import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from findsight.core.errors import StorageError
from findsight.store.database import DamagedError, Database
from findsight.store.previews import PreviewKey, Previews

KEPT = 4000  # pictures, of at most 290 kB each

_SCHEMA = """
    CREATE TABLE keypoints (
        id INTEGER PRIMARY KEY,
        hash BLOB NOT NULL,
        position INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        payload BLOB NOT NULL,
        UNIQUE (hash, position)
    )
"""
_AT = "hash = ? AND position = ?"


class KeypointCache:
    """By content, like the previews that they are found in. The oldest make room for new ones."""

    def __init__(self, path: Path, previews: Previews) -> None:
        self.database = Database(path, _SCHEMA, version=1, remedy="Delete it; it is only a cache.")
        self._previews = previews

    def get(self, key: PreviewKey, version: int) -> bytes | None:
        """None if they are missing, damaged or of another version."""
        with suppress(StorageError), self.database.read() as db:
            row = db.execute(f"SELECT checksum, payload FROM keypoints WHERE {_AT}", key).fetchone()
            if row and row[0] == zlib.crc32(row[1], version):
                return bytes(row[1])
        return None

    def put(self, payloads: Mapping[PreviewKey, bytes], version: int) -> None:
        """A full or read-only disk does not stop a search."""
        with suppress(StorageError), self.database.write() as db:
            for key, payload in payloads.items():
                if self._previews.get(key):  # or a `remove` has overtaken this search
                    row = *key, zlib.crc32(payload, version), payload
                    db.execute("REPLACE INTO keypoints VALUES (NULL, ?, ?, ?, ?)", row)
            db.execute(
                "DELETE FROM keypoints WHERE id + ? <= (SELECT max(id) FROM keypoints)", [KEPT]
            )

    def delete(self, keys: Collection[PreviewKey]) -> None:
        """Call it once their previews are deleted. It leaves no byte of them."""
        if not self.database.path.exists():
            return
        try:
            with self.database.write() as db:
                db.executemany(f"DELETE FROM keypoints WHERE {_AT}", keys)
            self.database.flush_log()
        except DamagedError:
            self.database.discard()

    def keys(self) -> set[PreviewKey]:
        if self.database.path.exists():
            with suppress(DamagedError), self.database.read() as db:
                return set(
                    map(PreviewKey._make, db.execute("SELECT hash, position FROM keypoints"))
                )
        return set()
