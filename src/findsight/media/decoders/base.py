"""What every decoder is given, and what it offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import BinaryIO

from findsight.core.errors import LimitError
from findsight.core.fields import Fields
from findsight.media.limits import MEMORY_BUDGET
from findsight.media.pictures import Fit, Picture

INCOMPLETE = "part of the picture is missing or corrupt"


@dataclass(frozen=True)
class Source:
    origin: bytes | Path
    file: BinaryIO  # the origin, opened
    format: str
    patient_fields: bool = False

    @classmethod
    def embedded(cls, data: bytes, format: str) -> "Source":
        """A picture inside another file."""
        return cls(data, BytesIO(data), format)

    def content(self) -> bytes:
        """The whole file, for libraries that cannot read a part."""
        if isinstance(self.origin, bytes):
            return self.origin
        if self.file.seek(0, SEEK_END) > MEMORY_BUDGET // 2:
            raise LimitError(f"the limit for a file of this format is {MEMORY_BUDGET >> 21} MB")
        self.file.seek(0)
        return self.file.read()


class Decoder(ABC):
    """One open file. Opening reads headers only, so that limits can be checked cheaply."""

    page_count = 1

    def __init__(self, source: Source) -> None:
        self.source = source

    @abstractmethod
    def picture(self, page: int, fit: Fit) -> Picture:
        """Decode a page, counted from 0, no larger than needed where the format allows."""

    @abstractmethod
    def fields(self) -> Fields:
        """The embedded metadata. Called after `picture`, since some of it follows the pixels."""

    def close(self) -> None:  # noqa: B027
        """Release what the garbage collector should not be left to."""
