"""The files of a descriptor column.

A segment is up to five files: picture ids (`keys`), descriptors (`rows`) and either a bit matrix
(`chunks`, `codes`, `planes`) or the descriptor's own `codes`. They only ever grow, except that
`planes` has its full size at once, and each plane grows inside it. Bytes past the committed length
were left by a killed process, and are overwritten. Nothing is truncated or replaced, which Windows
forbids for a mapped file.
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
from findsight.store.bit_matrix import CHUNK, CHUNK_BYTES, CHUNKS_IN_A_PLANE, PLANE_WORDS
from findsight.store.database import DamagedError
from findsight.store.row_file import RowFile

CAPACITY = CHUNKS_IN_A_PLANE * CHUNK  # rows; bounds what removing one picture has to rewrite


class Arrays(NamedTuple):
    keys: NDArray[np.int64]
    rows: NDArray[Any]
    chunks: NDArray[np.void]
    codes: NDArray[Any]
    planes: NDArray[np.uint64]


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
        signs = arrays["planes"].view(np.uint8)[:, : len(arrays["chunks"]) * CHUNK_BYTES]
        arrays["planes"] = _by_chunk(signs.reshape(len(signs), len(arrays["chunks"]), CHUNK_BYTES))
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
            encoded = bit_matrix.encode(longer._map("rows")[coded:complete], self.layout.axis)
            self._append("chunks", encoded.chunks, longer.checksums)
            self._append("codes", encoded.codes, longer.checksums)
            self._lengthen_planes(encoded.signs, longer.checksums)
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
        chunks = 0 if self.layout.axis is None else self.length // CHUNK
        if part == "chunks":
            return bit_matrix.chunk_type(self.layout.shape[0]), (chunks,)
        if part == "planes":
            count = bit_matrix.padded(self.layout.shape[0]) if chunks else 0
            return np.dtype("<u8"), (count, PLANE_WORDS)
        return bit_matrix.row_type(self.layout.shape[0]), (chunks * CHUNK,)

    def _size(self, part: str) -> int:
        dtype, shape = self._format(part)
        return dtype.itemsize * math.prod(shape)

    def _path(self, part: str) -> Path:
        return self.folder / f"{self.id}.{part}"

    def _map(self, part: str) -> NDArray[Any]:
        dtype, shape = self._format(part)
        if not shape[0]:  # read-only like the others, or Numba would compile the scan twice
            return np.frombuffer(b"", dtype).reshape(shape)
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
        self._write(part, {self._size(part): data})
        checksums[part] = zlib.crc32(data, checksums.get(part, 0))

    def _lengthen_planes(self, signs: NDArray[np.uint8], checksums: dict[str, int]) -> None:
        start, stride = self.length // CHUNK * CHUNK_BYTES, 8 * PLANE_WORDS
        pieces = {start + number * stride: plane.ravel().data for number, plane in enumerate(signs)}
        self._write("planes", pieces | {len(signs) * stride - 1: memoryview(bytes(1))})
        checksums["planes"] = zlib.crc32(_by_chunk(signs).data, checksums.get("planes", 0))

    def _write(self, part: str, pieces: dict[int, memoryview]) -> None:
        """`pieces` are by their place in the file."""
        path = self._path(part)
        try:
            path.touch()
            with path.open("r+b") as file:
                for place, data in pieces.items():
                    file.seek(place)
                    file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(f"cannot write {path}: {error.strerror}") from error


def _by_chunk(signs: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """In the order in which they were written, so that their checksum can be continued."""
    return signs.swapaxes(0, 1).ravel()
