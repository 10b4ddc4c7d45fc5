"""Descriptor columns: which segments make up each, and how that changes safely.

Everything but `open` and `count` needs the job lock.
"""

import json
import sqlite3
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.core.layout import Layout
from findsight.core.threads import map_ahead
from findsight.store import row_file
from findsight.store.column import Column
from findsight.store.database import DamagedError, Database, scalar
from findsight.store.segments import CAPACITY, Arrays, Segment

_MAPPED_BYTES = 128 << 20  # of a column's rows or codes; more are read as they are needed
_OF_COLUMN = "FROM segments WHERE column_name = ? AND maker = ? ORDER BY id"
_PIECE = 4096  # rows that a compaction holds at once


class Columns:
    def __init__(self, folder: Path, catalogue: Database) -> None:
        row_file.allow_many_open_files()
        self._folder = folder
        self._catalogue = catalogue
        self._open: dict[str, tuple[list[Segment], Column]] = {}
        self._opening = threading.Lock()

    def open(self, layout: Layout) -> Column:
        """The column as last committed. It stays valid whatever is written later."""
        earlier, column = self._open.get(layout.name, ([], None))
        with self._catalogue.read() as db:  # each search asks this of each column
            lengths = db.execute(f"SELECT id, length {_OF_COLUMN}", [layout.name, layout.maker])
            if column and [(s.id, s.length) for s in earlier] == lengths.fetchall():
                return column
        with self._opening:
            while True:
                segments = [segment for segment in self._segments(layout) if segment.length]
                try:
                    return self._map(layout, segments)
                except DamagedError:
                    # Unless a compaction has just replaced the files, they are really damaged.
                    if set(segments) <= set(self._segments(layout)):
                        raise

    def count(self, layout: Layout) -> int:
        """How many rows it has, without opening it."""
        return sum(segment.length for segment in self._segments(layout))

    def append(self, layout: Layout, keys: NDArray[np.int64], rows: NDArray[Any]) -> None:
        while len(keys):
            last = self._segments(layout)[-1:]
            segment = last[0] if last and last[0].length < CAPACITY else self._new_segment(layout)
            room = CAPACITY - segment.length
            longer = segment.extended(keys[:room], rows[:room])
            with self._catalogue.write() as db:
                _commit(db, longer)
            keys, rows = keys[room:], rows[room:]

    def compact(self, layout: Layout, living: NDArray[np.int64], *, tolerated: float) -> None:
        """Rewrite each segment in which more than the `tolerated` share of rows is dead."""
        for segment in self._segments(layout):
            keys, rows = segment.map()[:2]
            kept = np.isin(keys, living)
            if np.count_nonzero(~kept) > tolerated * segment.length:
                successor = self._new_segment(layout)
                places = np.flatnonzero(kept)
                for start in range(0, len(places), _PIECE):
                    piece = places[start : start + _PIECE]
                    successor = successor.extended(keys[piece], rows[piece])
                with self._catalogue.write() as db:
                    db.execute("DELETE FROM segments WHERE id = ?", [segment.id])
                    _commit(db, successor)
            del keys, rows  # so that Windows lets the old files go

    def damaged(self, layout: Layout) -> list[Segment]:
        segments = self._segments(layout)
        intact = map_ahead(Segment.is_intact, segments)
        return [segment for segment, is_so in zip(segments, intact, strict=True) if not is_so]

    def drop_damaged(self, layout: Layout) -> int:
        """Drop the segments that fail their checksums, and count their rows."""
        damaged = self.damaged(layout)
        with self._catalogue.write() as db:
            db.executemany("DELETE FROM segments WHERE id = ?", [[s.id] for s in damaged])
        return sum(segment.length for segment in damaged)

    def keep_only(self, layouts: Collection[Layout]) -> None:
        """Drop the columns of other descriptors and makers, and delete the files out of use."""
        wanted = {(layout.name, layout.maker) for layout in layouts}
        kept = set()
        with self._catalogue.write() as db:
            for number, name, maker, length in db.execute(
                "SELECT id, column_name, maker, length FROM segments"
            ).fetchall():
                if (name, maker) in wanted and length:
                    kept.add(str(number))
                else:
                    db.execute("DELETE FROM segments WHERE id = ?", [number])
        self._open.clear()
        for part in Arrays._fields:
            for path in self._folder.glob(f"*.{part}"):
                if path.stem.isdecimal() and path.stem not in kept:
                    with suppress(PermissionError):  # still mapped on Windows; it goes next time
                        path.unlink()

    def _segments(self, layout: Layout) -> list[Segment]:
        with self._catalogue.read() as db:
            query = f"SELECT id, length, checksums {_OF_COLUMN}"
            found = db.execute(query, [layout.name, layout.maker])
            return [
                Segment(self._folder, layout, number, length, json.loads(checksums))
                for number, length, checksums in found
            ]

    def _new_segment(self, layout: Layout) -> Segment:
        self._folder.mkdir(exist_ok=True)
        with self._catalogue.write() as db:
            number = scalar(
                db,
                "INSERT INTO segments VALUES (NULL, ?, ?, 0, '{}') RETURNING id",
                [layout.name, layout.maker],
            )
        return Segment(self._folder, layout, number)

    def _map(self, layout: Layout, segments: list[Segment]) -> Column:
        earlier, column = self._open.get(layout.name, ([], Column(layout, [])))
        if column.layout != layout:  # the library has changed its model
            earlier, column = self._open[layout.name] = [], Column(layout, [])
        if segments != earlier:
            mapped = dict(zip(earlier, column.segments, strict=True))
            arrays = [mapped.get(s) or s.map() for s in segments]
            files = {}
            for part in ("rows", "codes") if layout.compact_size else ("rows",):
                size = sum(getattr(segment, part).nbytes for segment in arrays)
                if row_file.IS_POSSIBLE and size > _MAPPED_BYTES:
                    opened = dict(zip(earlier, column.files.get(part, ()), strict=False))
                    files[part] = [opened.get(s) or s.open(part) for s in segments]
            column = Column(layout, arrays, files)
            self._open[layout.name] = segments, column
        return column


def _commit(db: sqlite3.Connection, segment: Segment) -> None:
    db.execute(
        "UPDATE segments SET length = ?, checksums = ? WHERE id = ?",
        [segment.length, json.dumps(segment.checksums), segment.id],
    )
