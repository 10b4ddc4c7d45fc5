"""The files of a descriptor column.

A segment is up to four files that only ever grow: picture ids (`keys`), descriptors (`rows`) and
either a bit matrix (`chunks`, `codes`) or the descriptor's own `codes`. Bytes past the committed
length were left by a killed process, and are overwritten. Nothing is truncated or replaced, which
Windows forbids for a mapped file.
"""

import math
import mmap
import os
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.errors import StorageError
from findsight.core.layout import Layout
from findsight.store import bit_matrix
from findsight.store.database import DamagedError
from findsight.store.row_file import RowFile

CAPACITY = 65_536  # rows; bounds what removing one picture has to rewrite


class Arrays(NamedTuple):
    keys: NDArray[np.int64]
    rows: NDArray[Any]
    chunks: NDArray[np.void]
    codes: NDArray[Any]


@dataclass(frozen=True)
class Segment:
    folder: Path
    layout: Layout
    id: int
    length: int = 0
    checksums: dict[str, int] = field(default_factory=dict, compare=False)

    def map(self) -> Arrays:
        """The committed part of each file, read-only."""
        return Arrays(*map(self._map, Arrays._fields))

    def open(self, part: str) -> RowFile:
        return RowFile(self._path(part))

    def is_intact(self) -> bool:
        try:
            arrays = self.map()._asdict()
        except DamagedError:
            return False
        return all(
            zlib.crc32(array.view(np.uint8).data) == self.checksums.get(part, 0)
            for part, array in arrays.items()
        )

    def extended(self, keys: NDArray[np.int64], rows: NDArray[Any]) -> "Segment":
        """Write more rows durably. They count once the returned segment has been committed."""
        longer = replace(self, length=self.length + len(keys), checksums=dict(self.checksums))
        self._append("keys", keys, longer.checksums)
        self._append("rows", rows, longer.checksums)
        coded, complete = (segment._format("codes")[1][0] for segment in (self, longer))
        if self.layout.axis is not None and complete > coded:
            chunks, codes = bit_matrix.encode(longer._map("rows")[coded:complete], self.layout.axis)
            self._append("chunks", chunks, longer.checksums)
            self._append("codes", codes, longer.checksums)
        elif self.layout.compact and self.layout.compact_size:
            self._append("codes", self.layout.compact(rows), longer.checksums)
        return longer

    def _format(self, part: str) -> tuple[np.dtype[Any], tuple[int, ...]]:
        if part == "keys":
            return np.dtype("<i8"), (self.length,)
        if part == "rows":
            return np.dtype(self.layout.dtype), (self.length, *self.layout.shape)
        if part == "codes" and self.layout.compact_size:
            return np.dtype("u1"), (self.length, self.layout.compact_size)
        chunks = 0 if self.layout.axis is None else self.length // bit_matrix.CHUNK
        if part == "chunks":
            return bit_matrix.chunk_type(self.layout.shape[0]), (chunks,)
        return bit_matrix.row_type(self.layout.shape[0]), (chunks * bit_matrix.CHUNK,)

    def _size(self, part: str) -> int:
        dtype, shape = self._format(part)
        return dtype.itemsize * math.prod(shape)

    def _path(self, part: str) -> Path:
        return self.folder / f"{self.id}.{part}"

    def _map(self, part: str) -> NDArray[Any]:
        dtype, shape = self._format(part)
        if not shape[0]:
            return np.empty(shape, dtype)
        try:
            with self._path(part).open("rb") as file:
                # Refuses a file that is too short, whose missing pages would crash the process.
                memory = mmap.mmap(file.fileno(), self._size(part), access=mmap.ACCESS_READ)
        except (OSError, ValueError) as error:
            raise DamagedError(
                f"{self._path(part)} is missing or cut short. Run `findsight check` to rebuild it."
            ) from error
        return np.frombuffer(memory, dtype).reshape(shape)

    def _append(self, part: str, values: NDArray[Any], checksums: dict[str, int]) -> None:
        data = np.ascontiguousarray(values, self._format(part)[0]).view(np.uint8).data
        path = self._path(part)
        try:
            path.touch()
            with path.open("r+b") as file:
                file.seek(self._size(part))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(f"cannot write {path}: {error.strerror}") from error
        checksums[part] = zlib.crc32(data, checksums.get(part, 0))
