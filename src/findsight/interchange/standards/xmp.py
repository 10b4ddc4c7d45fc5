"""XMP sidecars, alone or in a ZIP, as records of the files that they are named after."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from findsight.core.errors import InputError, LimitError
from findsight.core.paths import start_of
from findsight.interchange.records import Record
from findsight.media.metadata.layers import overlay
from findsight.media.metadata.xmp import xmp_fields
from findsight.media.sidecars import MAX_SIDECAR_BYTES

_MOST_EXPANSION = 200  # times the size of the ZIP; text packs to about a tenth


def read(path: Path) -> Iterator[Record]:
    """Its folders tell its picture from namesakes."""
    record = _record(path.name, start_of(path, MAX_SIDECAR_BYTES + 1))
    [name] = record.files
    yield replace(record, key=name, files=[os.path.join(path.absolute().parent, name)])


def read_zip(path: Path) -> Iterator[Record]:
    try:
        with zipfile.ZipFile(path) as archive:
            sidecars = list(filter(_is_sidecar, archive.infolist()))
            if not sidecars:
                raise InputError(f"{path.name} holds no XMP sidecars")
            unpacked = sum(info.file_size for info in sidecars)
            if unpacked > max(MAX_SIDECAR_BYTES, _MOST_EXPANSION * path.stat().st_size):
                raise LimitError(f"{path.name} unpacks to over {_MOST_EXPANSION} times its size")
            for info in sidecars:
                with archive.open(info) as file:
                    yield _record(info.filename, file.read(MAX_SIDECAR_BYTES + 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(f"cannot unpack {path.name}: {error}") from None


def _is_sidecar(info: zipfile.ZipInfo) -> bool:
    return info.filename.lower().endswith(".xmp") and not info.filename.startswith("__MACOSX/")


def _record(name: str, packet: bytes) -> Record:
    if len(packet) > MAX_SIDECAR_BYTES:
        raise LimitError(f"{name} is larger than {MAX_SIDECAR_BYTES >> 20} MB")
    try:
        fields = overlay(xmp_fields(packet))
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
    return Record(fields, files=[name.rpartition(".")[0] or name], origin=name)
