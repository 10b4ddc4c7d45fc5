"""A position into the Exif chunk of a PNG or a WebP."""

import zlib
from collections.abc import Iterator
from io import BytesIO

from PIL.WebPImagePlugin import WebPImageFile

from findsight.core.errors import InputError
from findsight.core.geography import Position
from findsight.media.geotags import exif

_PREFIX = b"Exif\0\0"  # which neither format has, but some writers add
_HAS_ALPHA, _HAS_EXIF = 0x10, 0x08


def png_with_position(content: bytes, position: Position) -> bytes:
    chunks = dict(reversed(list(_png_chunks(content))))  # the first of each kind
    if b"caBX" in chunks:
        raise InputError("it is signed with Content Credentials, which any change would break")
    if b"IDAT" not in chunks:
        raise InputError("its structure is damaged")
    pixels = chunks[b"IDAT"].start
    old = chunks.get(b"eXIf", slice(pixels, pixels))
    body = b"eXIf" + _block(content[old][8:-4], position)
    new = (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)
    # Many readers look only before the pixels.
    rest, at = content[: old.start] + content[old.stop :], min(old.start, pixels)
    return rest[:at] + new + rest[at:]


def webp_with_position(content: bytes, position: Position) -> bytes:
    end = 8 + int.from_bytes(content[4:8], "little")
    if end > len(content):
        raise InputError("its structure is damaged")
    chunks = list(_webp_chunks(content[:end]))
    if chunks[0][0] != b"VP8X":  # only the extended form can hold metadata
        image = WebPImageFile(BytesIO(content))
        size = b"".join((side - 1).to_bytes(3, "little") for side in image.size)
        chunks.insert(0, (b"VP8X", bytes([_HAS_ALPHA * ("A" in image.mode), 0, 0, 0]) + size))
    chunks[0] = b"VP8X", bytes([chunks[0][1][0] | _HAS_EXIF]) + chunks[0][1][1:]
    kinds = [kind for kind, _ in chunks]
    if b"EXIF" not in kinds:
        chunks.insert(kinds.index(b"XMP ") if b"XMP " in kinds else len(kinds), (b"EXIF", b""))
    body = b"WEBP"
    for kind, old in chunks:
        new = _block(old, position) if kind == b"EXIF" else old
        body += kind + len(new).to_bytes(4, "little") + new + bytes(len(new) % 2)
    return b"RIFF" + len(body).to_bytes(4, "little") + body + content[end:]


def _block(old: bytes, position: Position) -> bytes:
    prefix = _PREFIX if old.startswith(_PREFIX) else b""
    return prefix + exif.with_position(old.removeprefix(_PREFIX) or exif.EMPTY, position)


def _png_chunks(content: bytes) -> Iterator[tuple[bytes, slice]]:
    at, kind = 8, b""
    while at + 12 <= len(content) and kind != b"IEND":
        kind, end = content[at + 4 : at + 8], at + 12 + int.from_bytes(content[at : at + 4])
        yield kind, slice(at, end)
        at = end


def _webp_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 12
    while at + 8 <= len(content):
        length = int.from_bytes(content[at + 4 : at + 8], "little")
        yield content[at : at + 4], content[at + 8 : at + 8 + length]
        at += 8 + length + length % 2
