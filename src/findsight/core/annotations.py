"""What is said, written or seen in an item, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from findsight.core.boxes import Box


@dataclass(frozen=True)
class Cue:
    """A line of a transcript. Times are in seconds."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Annotation:
    """A line that is spoken or written, or a face, which has no text.

    `boxes` are in the pixels of the upright picture: one for each word, or one for the face.
    """

    text: str = ""
    boxes: tuple[Box, ...] = ()
    start: float | None = None
    end: float | None = None
    track: str | None = None  # which of a file's subtitles it belongs to

    @classmethod
    def written(cls, words: Sequence[tuple[str, Box]]) -> Self:
        return cls(" ".join(word for word, _ in words), tuple(box.rounded() for _, box in words))
