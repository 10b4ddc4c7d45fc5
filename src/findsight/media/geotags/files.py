"""Changing a file on disk. The result is read back before it takes the old one's place."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from findsight.core.errors import InputError, LimitError
from findsight.core.fields import Fields
from findsight.core.geography import Position
from findsight.core.replacing import replacing
from findsight.media.formats import HEAD_BYTES, sniff
from findsight.media.geotags import chunks, exif, jpeg, xmp
from findsight.media.metadata.xmp import xmp_fields
from findsight.media.metadata.xmp_writing import is_at, with_fields
from findsight.media.reading import read
from findsight.media.sidecars import MAX_SIDECAR_BYTES

MAX_FILE_BYTES = 512 * 2**20

_WRITERS = {
    "jpeg": jpeg.with_position,
    "png": chunks.png_with_position,
    "tiff": exif.with_position,
    "webp": chunks.webp_with_position,
}


def write_exif(path: Path, position: Position) -> bool:
    """Returns whether the file had to change. Raises InputError where that would not be safe."""

    def tagged(content: bytes) -> bytes:
        before = read(content, path.name)
        if is_at(before.fields, position):
            return content
        if damage := before.fields.get("damage"):
            raise InputError(f"it is damaged ({damage[0]})")
        after = read(result := writer(content, position), path.name)
        if after.pages != before.pages:
            raise InputError("the picture would not stay the same")
        _check(before.fields, after.fields, position)
        return result

    with path.open("rb") as file:
        kind = sniff(file.read(HEAD_BYTES), path.name) or "such"
    if kind not in _WRITERS:
        raise InputError(f"Findsight does not write into {kind.upper()} files")
    writer = _WRITERS[kind]
    return _rewrite(path, tagged, MAX_FILE_BYTES)


def write_sidecar(path: Path, position: Position) -> bool:
    """Like `write_exif`, for an XMP file, which is created when missing."""

    def tagged(content: bytes) -> bytes:
        old = content if content.strip() else xmp.EMPTY
        new = xmp.with_position(old, position)
        try:
            before, after = xmp_fields(old), xmp_fields(new)
        except ValueError as error:
            raise InputError(f"its XMP cannot be read: {error}") from None
        if is_at(before, position):
            return content
        _check(before, after, position)
        return new

    return _rewrite_sidecar(path, tagged)


def describe_in_sidecar(path: Path, fields: Fields) -> bool:
    """Like `write_sidecar`, for any fields."""

    def described(content: bytes) -> bytes:
        old = content if content.strip() else xmp.EMPTY
        try:
            before, after = xmp_fields(old), xmp_fields(new := with_fields(old, fields))
        except ValueError as error:
            raise InputError(f"{path.name} cannot be changed: {error}") from None
        _require_same(before, after, but=fields)
        return new

    return _rewrite_sidecar(path, described)


def _rewrite_sidecar(path: Path, change: Callable[[bytes], bytes]) -> bool:
    if os.path.lexists(path):
        return _rewrite(path, change, MAX_SIDECAR_BYTES)
    with replacing(path) as partial:
        partial.write_bytes(change(b""))
    return True


def _check(before: Fields, after: Fields, position: Position) -> None:
    if not is_at(after, position):
        raise InputError("it holds another position, in a form that Findsight cannot change")
    _require_same(before, after, but=position._fields)


def _require_same(before: Fields, after: Fields, *, but: Iterable[str]) -> None:
    # An altitude is read only together with a position, so one may come to light.
    for name in (before.keys() | after.keys()) - {*but, "altitude"}:
        if before.get(name) != after.get(name):
            raise InputError(f"its {name} would not stay the same")


def _rewrite(path: Path, change: Callable[[bytes], bytes], most_bytes: int) -> bool:
    path = path.resolve()  # so that a link stays a link
    before = path.stat()
    if not stat.S_ISREG(before.st_mode):
        raise InputError("it is not a regular file")
    if before.st_size > most_bytes:
        raise LimitError(f"it is larger than {most_bytes >> 20} MB")
    old = path.read_bytes()
    if (new := change(old)) == old:
        return False
    if not (before.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError("it is read-only")
    if before.st_nlink > 1:
        raise InputError("it has hard links, which would keep the old content")
    with replacing(path) as partial:
        partial.touch(0o600)  # private until it has the original's permissions
        partial.write_bytes(new)
        _copy_attributes(path, before, partial)
        now = path.stat()
        if (now.st_ino, now.st_mtime_ns) != (before.st_ino, before.st_mtime_ns):
            raise InputError("another program has just changed it")
    return True


def _copy_attributes(path: Path, old: os.stat_result, partial: Path) -> None:
    """All but the time of modification, by which backups notice the change."""
    new = partial.stat()
    if sys.platform != "win32" and (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        os.chown(partial, old.st_uid, old.st_gid)
    if sys.platform == "darwin":  # where Python cannot copy extended attributes, such as tags
        import ctypes

        access_lists_and_attributes = 0b101
        copyfile = ctypes.CDLL(None, use_errno=True).copyfile
        if copyfile(bytes(path), bytes(partial), None, access_lists_and_attributes):
            raise OSError(ctypes.get_errno(), "its extended attributes cannot be copied")
    shutil.copystat(path, partial)
    os.utime(partial)
