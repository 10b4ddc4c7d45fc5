"""A position into a TIFF structure: an Exif block, or a whole TIFF file.

Maker notes hold offsets that only their makers understand, so no byte is ever moved. A value is
overwritten where it lies, and a directory that has to grow is copied to the end.
"""

import struct

from PIL.ExifTags import GPS, IFD

from findsight.core.errors import InputError
from findsight.core.geography import Position

EMPTY = b"MM\0*\0\0\0\x08" + bytes(6)  # one directory, with no entries and no successor

_BYTE, _ASCII, _LONG, _RATIONAL = 1, 2, 4, 5
_ENTRY_BYTES = 12
_SECOND_STEPS = 100_000


def with_position(block: bytes, position: Position) -> bytes:
    if block[:4] not in (b"II*\0", b"MM\0*"):
        raise InputError("it is a BigTIFF, or its Exif block is damaged")
    try:
        return _Structure(block).with_position(position)
    except struct.error:
        raise InputError("its Exif block is damaged") from None


class _Structure:
    def __init__(self, block: bytes) -> None:
        self._data = bytearray(block)
        self._order = "<" if block[0] == ord("I") else ">"

    def with_position(self, position: Position) -> bytes:
        [main_at] = self._unpack("I", 4)
        main = self._entries(main_at)
        gps_at = self._unpack("I", main[IFD.GPSInfo] + 8)[0] if IFD.GPSInfo in main else 0
        gps = self._entries(gps_at) if gps_at else {}
        changes: dict[int, bytes] = {}
        if GPS.GPSVersionID not in gps:
            changes[GPS.GPSVersionID] = self._pack("HI4B", _BYTE, 4, 2, 3, 0, 0)
        for tag, hemisphere_tag, degrees, hemispheres in (
            (GPS.GPSLatitude, GPS.GPSLatitudeRef, position.latitude, b"NS"),
            (GPS.GPSLongitude, GPS.GPSLongitudeRef, position.longitude, b"EW"),
        ):
            changes[hemisphere_tag] = self._pack("HIB3x", _ASCII, 2, hemispheres[degrees < 0])
            changes[tag] = self._pack("HII", _RATIONAL, 3, self._put_angle(gps.get(tag), degrees))
        if GPS.GPSStatus in gps:  # a receiver with no fix says "void", which would hide ours
            changes[GPS.GPSStatus] = self._pack("HI4s", _ASCII, 2, b"A")
        pointer = self._pack("HII", _LONG, 1, self._update(gps_at, gps, changes))
        self._data[4:8] = self._pack("I", self._update(main_at, main, {IFD.GPSInfo: pointer}))
        return bytes(self._data)

    def _entries(self, directory: int) -> dict[int, int]:
        """Where each tag's entry lies."""
        [count] = self._unpack("H", directory)
        places = range(directory + 2, directory + 2 + count * _ENTRY_BYTES, _ENTRY_BYTES)
        entries = {self._unpack("H10x", at)[0]: at for at in places}
        if directory < 8 or len(entries) != count:
            raise InputError("its Exif block is damaged")
        return entries

    def _put_angle(self, entry: int | None, degrees: float) -> int:
        """Returns its offset. An earlier angle is overwritten, so that it is really gone."""
        minutes, steps = divmod(round(abs(degrees) * 3600 * _SECOND_STEPS), 60 * _SECOND_STEPS)
        value = self._pack("6I", minutes // 60, 1, minutes % 60, 1, steps, _SECOND_STEPS)
        if entry is not None:
            kind, count, at = self._unpack("HII", entry + 2)
            # Cameras without a fix may point several tags at the same zeros.
            is_own = self._data[at : at + 4] != bytes(4)
            if (kind, count) == (_RATIONAL, 3) and 8 <= at <= len(self._data) - 24 and is_own:
                self._data[at : at + 24] = value
                return at
        return self._append(value)

    def _update(self, directory: int, entries: dict[int, int], changes: dict[int, bytes]) -> int:
        """Set the type, count and value of some tags, and return where the directory now lies."""
        if changes.keys() <= entries.keys():
            for tag, rest in changes.items():
                self._data[entries[tag] + 2 : entries[tag] + _ENTRY_BYTES] = rest
            return directory
        kept = {tag: bytes(self._data[at + 2 : at + _ENTRY_BYTES]) for tag, at in entries.items()}
        table = [self._pack("H", tag) + rest for tag, rest in sorted((kept | changes).items())]
        end = directory + 2 + len(entries) * _ENTRY_BYTES
        successor = bytes(self._data[end : end + 4] if directory else b"").ljust(4, b"\0")
        return self._append(self._pack("H", len(table)) + b"".join(table) + successor)

    def _append(self, content: bytes) -> int:
        self._data += bytes(len(self._data) % 2) + content  # offsets must be even
        return len(self._data) - len(content)

    def _pack(self, layout: str, *values: int | bytes) -> bytes:
        return struct.pack(self._order + layout, *values)

    def _unpack(self, layout: str, at: int) -> tuple[int, ...]:
        return struct.unpack_from(self._order + layout, self._data, at)
