"""The nested boxes of HEIC, JPEG XL, JPEG 2000 and Canon's CR3."""

from collections.abc import Iterator
from io import SEEK_END
from typing import BinaryIO, NamedTuple

_MAX_CONTENT_BYTES = 16 * 2**20


class Box(NamedTuple):
    file: BinaryIO
    kind: bytes
    start: int  # of the content, past the header
    end: int

    def read(self, limit: int = _MAX_CONTENT_BYTES) -> bytes:
        self.file.seek(self.start)
        return self.file.read(min(limit, self.end - self.start))

    def children(self, skip: int = 0) -> Iterator["Box"]:
        """The boxes within, which start after `skip` bytes of this box's own data."""
        at = self.start + skip
        while at + 8 <= self.end:
            self.file.seek(at)
            header = self.file.read(16)
            length, header_length = int.from_bytes(header[:4]) or self.end - at, 8
            if length == 1:
                length, header_length = int.from_bytes(header[8:]), 16
            if length < header_length:
                return
            yield Box(self.file, header[4:8], at + header_length, min(at + length, self.end))
            at += length


def boxes(file: BinaryIO) -> Iterator[Box]:
    return Box(file, b"", 0, file.seek(0, SEEK_END)).children()


def inside(parents: Iterator[Box], kind: bytes, skip: int = 0) -> Iterator[Box]:
    """The children of those `parents` that are of this kind."""
    return (child for box in parents if box.kind == kind for child in box.children(skip))
