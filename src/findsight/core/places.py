"""What geotagging returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from findsight.core.items import Item
from findsight.core.reports import Skipped

Method = Literal["picture", "time", "track"]
Target = Literal["sidecar", "file"]
Bounds = tuple[float, float, float, float]
"""South, west, north, east. As on a map that repeats, longitudes may lie past 180°."""

WORLD: Bounds = (-90, -180, 90, 180)
MAX_SERIES = 100_000
USUAL_GAP = 1800  # seconds


@dataclass(frozen=True, kw_only=True)
class Evidence(Item):
    """A geotagged picture that speaks for a position."""

    matches: int | None = None  # shared keypoints; None if it is only close in time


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


@dataclass(frozen=True)
class Town:
    name: str
    region: str | None  # only the states of the USA are known
    country: str
    latitude: float
    longitude: float
    population: int
    zone: str  # such as "Europe/Zurich"


@dataclass(frozen=True)
class Cluster:
    latitude: float
    longitude: float
    count: int
    bounds: Bounds
    cover: Item


@dataclass(frozen=True)
class Map:
    clusters: list[Cluster]  # the largest first
    located: int  # matches that have a position, in view or not
    unlocated: int
    extent: Bounds | None  # of all those
