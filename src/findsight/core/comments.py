"""What people remark on an item, or on a part of it."""

from dataclasses import dataclass
from typing import Literal

from findsight.core.boxes import Box

Mark = Literal["person", "place", "institution", "date"]

TRANSCRIPTIONS = ("transcription", "text", "subtitles", "speech")
"""The fields whose words can be quoted: a person's, and those that annotators write."""


@dataclass(frozen=True)
class Span:
    """Words of a transcription. Offsets count characters in the field's values, one a line."""

    field: str
    quote: str  # as it read when the comment was made
    offset: int | None  # where it is now; None if it can no longer be found
    current: str | None  # how it reads now


@dataclass(frozen=True, kw_only=True)
class Comment:
    id: int
    item: int  # for a time in a video, the shot at that time
    text: str
    author: str | None  # None is whoever has the library's folder
    created: str  # in UTC, as ISO 8601
    edited: str | None
    box: Box | None  # in the pixels of the upright picture
    start: float | None  # in seconds
    end: float | None
    span: Span | None
    mark: Mark | None
    name: str | None  # of the person, place or institution that is marked, or the date
