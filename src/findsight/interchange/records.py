"""What every exchange format is read into, and written from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from findsight.core.fields import Fields


@dataclass(slots=True)
class Record:
    """One description: of a file, of a part of one, or of a unit such as a fonds or a series."""

    fields: Fields = field(default_factory=dict)  # under Findsight's names, `level` among them
    key: str | None = None  # by which its source knows it, from one import to the next
    files: list[str] = field(default_factory=list)  # names, paths or addresses of its media
    parts: list["Record"] = field(default_factory=list)  # in their order
    start: float | None = None  # in seconds, where it describes a span of a recording
    end: float | None = None
    deleted: bool = False  # its source has withdrawn it
    origin: str = ""  # where a person finds it in its source, such as "row 12"
    comments: Sequence[Any] = ()  # as JSON; see `remarks`


def every(records: Iterable[Record]) -> Iterator[Record]:
    """Each record, followed by its parts at any depth."""
    for record in records:
        yield record
        yield from every(record.parts)
