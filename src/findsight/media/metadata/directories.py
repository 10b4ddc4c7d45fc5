"""The tag directories of TIFF, which Exif and most RAW formats share.

Pillow's reader loads every tag, maker notes included, and gives up on the headers of some RAW
formats. This one fetches a value only when asked, and treats a broken one as absent.
"""

import math
import struct
from collections.abc import Iterator
from io import SEEK_END
from typing import BinaryIO, Literal

Tag = bytes | tuple[float, ...] | None

_BIGTIFF = 43
_MAX_ENTRIES = 1_000
_MAX_VALUE_BYTES = 16 * 2**20
_MAX_NUMBERS = 16
_BYTE_TYPES = {1, 2, 7, 129}
_RATIONAL_TYPES = {5, 10}
_STRUCT_CODES = dict.fromkeys(_BYTE_TYPES, "B") | {
    3: "H",
    4: "I",
    5: "II",
    6: "b",
    8: "h",
    9: "i",
    10: "ii",
    11: "f",
    12: "d",
    13: "I",
    16: "Q",
    17: "q",
    18: "Q",
}


class TagFile:
    """A TIFF structure that starts at the first byte of `file`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._length = file.seek(0, SEEK_END)
        mark = self.bytes_at(0, 2)
        self._is_valid = mark in (b"II", b"MM")
        self.order: Literal["little", "big"] = "little" if mark == b"II" else "big"
        self.word = 8 if self.integer_at(2, 2) == _BIGTIFF else 4

    def __iter__(self) -> Iterator["Directory"]:
        """The top-level directories: a TIFF's pages, or an Exif block's picture and thumbnail."""
        seen = {0}
        offset = self._first_offset()
        while offset not in seen and (directory := Directory(self, offset)):
            seen.add(offset)
            yield directory
            offset = directory.next_offset

    def first(self) -> "Directory":
        return Directory(self, self._first_offset())

    def bytes_at(self, offset: int, length: int) -> bytes:
        if not 0 <= offset < self._length:
            return b""
        self._file.seek(offset)
        return self._file.read(length)

    def integer_at(self, offset: int, length: int) -> int:
        return int.from_bytes(self.bytes_at(offset, length), self.order)

    def _first_offset(self) -> int:
        return self.integer_at(self.word, self.word) if self._is_valid else 0


class Directory:
    def __init__(self, file: TagFile, offset: int) -> None:
        self.file = file
        self._order = "<" if file.order == "little" else ">"
        count_size, layout = (8, "HHQ8s") if file.word == 8 else (2, "HHI4s")
        entry = struct.Struct(self._order + layout)
        count = min(file.integer_at(offset, count_size), _MAX_ENTRIES) if offset else 0
        table = file.bytes_at(offset + count_size, count * entry.size)
        whole = table[: len(table) - len(table) % entry.size]
        self._entries = {fields[0]: fields for fields in entry.iter_unpack(whole)}
        self.next_offset = file.integer_at(offset + count_size + len(table), file.word)

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, tag: int) -> Tag:
        """Bytes for text and opaque values; otherwise the first few numbers."""
        if not (data := self.data(tag)):
            return None
        kind = self._entries[tag][1]
        if kind in _BYTE_TYPES:
            return data
        item = struct.Struct(self._order + _STRUCT_CODES[kind])
        items = item.iter_unpack(data[: item.size * _MAX_NUMBERS])
        if kind in _RATIONAL_TYPES:
            return tuple(above / below if below else math.nan for above, below in items)
        return tuple(value for (value,) in items)

    def data(self, tag: int) -> bytes:
        """A value's bytes, whatever type it claims."""
        if tag not in self._entries:
            return b""
        _, kind, count, inline = self._entries[tag]
        length = count * struct.calcsize(self._order + _STRUCT_CODES.get(kind, ""))
        if length <= len(inline):
            return bytes(inline[:length])
        if length > _MAX_VALUE_BYTES:
            return b""
        data = self.file.bytes_at(int.from_bytes(inline, self.file.order), length)
        return data if len(data) == length else b""

    def integer(self, tag: int, default: int = 0) -> int:
        values = self.get(tag)
        return values[0] if values and isinstance(values[0], int) else default

    def child(self, tag: int) -> "Directory":
        """The directory that a tag points to; an empty one if there is none."""
        return Directory(self.file, self.integer(tag))
