"""The formats that can be imported. A file's content tells its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from findsight.core.paths import start_of
from findsight.interchange.iiif import reading as iiif
from findsight.interchange.records import Record
from findsight.interchange.standards import didl, dublin_core, ead, json_lines, mpeg7, xmp
from findsight.interchange.standards.recognising import standard_of

_HEAD_BYTES = 65_536


@dataclass(frozen=True)
class Reader:
    name: str
    recognises: Callable[[bytes], bool]  # the start of a file
    read: Callable[[Path], Iterator[Record]]


def _standard(name: str, read: Callable[[Path], Iterator[Record]]) -> Reader:
    return Reader(name, lambda head: standard_of(head) == name, read)


READERS: list[Reader] = [
    Reader("IIIF", iiif.recognises, iiif.read),
    _standard("EAD", ead.read),
    _standard("Dublin Core", dublin_core.read),
    _standard("MPEG-7", mpeg7.read),
    _standard("DIDL", didl.read),
    _standard("JSON", json_lines.read),
    _standard("XMP", xmp.read),
    _standard("XMP in a ZIP", xmp.read_zip),
]
"""The first that recognises a file reads it. A file that none recognises is taken for a table."""

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".xml", ".json", ".jsonl")
"""In a folder, such a file is reported if it cannot be read. Others count only if recognised."""


def head_of(path: Path) -> bytes:
    return start_of(path, _HEAD_BYTES)


def reader_of(head: bytes) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(head)), None)
