"""A position into a JPEG's segments. The compressed picture is copied as it is."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from PIL.ExifTags import IFD, Base

from findsight.core.errors import InputError
from findsight.core.geography import Position
from findsight.media.geotags import exif, xmp
from findsight.media.metadata.directories import TagFile

_APP0, _APP1, _APP2, _APP11, _START_OF_SCAN = 0xE0, 0xE1, 0xE2, 0xEB, 0xDA
_EXIF, _XMP, _MULTI_PICTURE = b"Exif\0\0", b"http://ns.adobe.com/xap/1.0/\0", b"MPF\0"
_PICTURE_LIST = 0xB002
_MARKER = re.compile(rb"\xff+([^\xff\0])(..)", re.DOTALL)
_SONY_HEADER_BYTES = 32  # before a preview


class _Segment(NamedTuple):
    marker: int
    start: int  # of the marker
    end: int
    content: bytes

    def is_a(self, marker: int, prefix: bytes) -> bool:
        return self.marker == marker and self.content.startswith(prefix)


def with_position(content: bytes, position: Position) -> bytes:
    segments = list(_segments(content))
    if any(s.marker == _APP11 and b"c2pa" in s.content for s in segments):
        raise InputError("it is signed with Content Credentials, which any change would break")
    blocks = [s for s in segments if s.is_a(_APP1, _EXIF)]
    if len(blocks) > 1:
        raise InputError("it has more than one Exif block")
    after_jfif = next(s for s in segments if s.marker != _APP0).start
    old = blocks[0] if blocks else _Segment(_APP1, after_jfif, after_jfif, _EXIF + exif.EMPTY)
    changes = {old: _EXIF + exif.with_position(old.content.removeprefix(_EXIF), position)}
    for segment in segments:  # readers believe embedded XMP before Exif
        if segment.is_a(_APP1, _XMP) and b"GPSLatitude" in segment.content:
            changes[segment] = _XMP + xmp.with_position(segment.content[len(_XMP) :], position)
    if growth := sum(len(new) + 4 - (s.end - s.start) for s, new in changes.items()):
        _refuse_moving_a_preview(content, old, segments[-1].end)
        for listing in (s for s in segments if s.is_a(_APP2, _MULTI_PICTURE)):
            if any(changed.start > listing.start for changed in changes):
                raise InputError("the further pictures in it could no longer be found")
            changes[listing] = _with_first_picture_longer(listing.content, growth)
    result = bytearray(content)
    for segment in sorted(changes, key=lambda s: (s.start, s.end), reverse=True):
        if (length := len(changes[segment]) + 2) > 0xFFFF:
            raise InputError("its metadata block is full")
        header = bytes([0xFF, segment.marker]) + length.to_bytes(2)
        result[segment.start : segment.end] = header + changes[segment]
    return bytes(result)


def _segments(content: bytes) -> Iterator[_Segment]:
    """Up to the first scan."""
    at = 2
    while match := _MARKER.match(content, at):
        at = match.start(2) + int.from_bytes(match[2])
        yield _Segment(match[1][0], match.start(1) - 1, at, content[match.end() : at])
        if match[1][0] == _START_OF_SCAN:
            return
    raise InputError("its structure is damaged")


def _refuse_moving_a_preview(content: bytes, block: _Segment, scan: int) -> None:
    """Some cameras put a preview behind the picture, and its offset into their maker note."""
    tags = TagFile(BytesIO(block.content.removeprefix(_EXIF)))
    note = tags.first().child(IFD.Exif).data(Base.MakerNote)
    end = content.find(b"\xff\xd9", scan) + 2
    if not (note and scan < end < len(content)):
        return
    starts = [match.start() for match in re.compile(rb"\xff\xd8\xff").finditer(content, end)][:16]
    for start in {end, *starts, *(start - _SONY_HEADER_BYTES for start in starts)}:
        for base in (0, block.start + 4 + len(_EXIF), content.find(note)):
            if (start - base).to_bytes(4, tags.order) in note:
                raise InputError("its maker note would lose track of the preview at its end")


def _with_first_picture_longer(listing: bytes, growth: int) -> bytes:
    """The other pictures' offsets count from the list itself, and so stay right."""
    tags = TagFile(BytesIO(listing.removeprefix(_MULTI_PICTURE)))
    entries = tags.first().data(_PICTURE_LIST)
    if (size := int.from_bytes(entries[4:8], tags.order)) <= abs(growth):
        return listing
    longer = entries[:4] + ((size + growth) % 2**32).to_bytes(4, tags.order) + entries[8:]
    return listing.replace(entries, longer, 1)
