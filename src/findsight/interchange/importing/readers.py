"""The formats that can be imported. A file's content tells its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from findsight.core.paths import start_of
from findsight.interchange.iiif import reading as iiif
from findsight.interchange.records import Record

_HEAD_BYTES = 65_536


@dataclass(frozen=True)
class Reader:
    name: str
    recognises: Callable[[bytes], bool]  # the start of a file
    read: Callable[[Path], Iterator[Record]]


READERS: list[Reader] = [
    Reader("IIIF", iiif.recognises, iiif.read),
]
"""The first that recognises a file reads it. A file that none recognises is taken for a table."""

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".xml", ".json", ".jsonl")
"""In a folder, such a file is reported if it cannot be read. Others count only if recognised."""


def reader_of(path: Path) -> Reader | None:
    head = start_of(path, _HEAD_BYTES)
    return next((reader for reader in READERS if reader.recognises(head)), None)
