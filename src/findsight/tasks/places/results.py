"""What geotagging returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from findsight.core.items import Item
from findsight.core.reports import Skipped

Method = Literal["picture", "time", "track"]


@dataclass(frozen=True, kw_only=True)
class Evidence(Item):
    """A geotagged picture that speaks for a position."""

    matches: int | None = None  # keypoints that it shares with the picture, if it was compared


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """Where a picture may have been taken. From a confidence of 0.5 up, it is probably near."""

    latitude: float
    longitude: float
    confidence: float
    evidence: list[Evidence] = field(default_factory=list)  # best first; a track leaves none


@dataclass(frozen=True, kw_only=True)
class Guess(Suggestion):
    """A suggestion that is kept with an item until someone confirms or rejects it."""

    id: int
    path: Path
    method: Method


@dataclass(frozen=True)
class GuessReport:
    guesses: list[Guess]
    unplaced: int  # pictures without a position for which there is no guess
    notice: str | None = None  # what was assumed, and what to try


@dataclass
class WriteReport:
    written: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)  # they held the position already
    skipped: list[Skipped] = field(default_factory=list)
