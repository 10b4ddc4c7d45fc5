"""Points on the Earth, taken as a sphere, which is true to half a percent."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from findsight.core.errors import InputError

EARTH_RADIUS = 6_371_009  # metres

Floats = NDArray[np.float64]

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)"
_DECIMAL = re.compile(rf"({_NUMBER})(?:\s*,\s*|\s+)({_NUMBER})")
_ANGLE = rf"({_NUMBER})\s*°?\s*(?:({_NUMBER})\s*['\u2032]\s*)?(?:({_NUMBER})\s*[\"\u2033]\s*)?"
_BEARINGS = re.compile(rf"{_ANGLE}([NS])[\s,·]*{_ANGLE}([EW])", re.IGNORECASE)
_LONGEST_TEXT = 80


class Position(NamedTuple):
    """Degrees north and east."""

    latitude: float
    longitude: float

    @classmethod
    def of(cls, latitude: float, longitude: float) -> "Position":
        """Checked, and rounded to a centimetre."""
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise InputError(
                "a position is a latitude from -90 to 90, then a longitude from -180 to 180"
            )
        return cls(round(float(latitude), 7), round(float(longitude), 7))


def parse_position(text: str) -> Position | None:
    """Reads `47.56, -7.59` and `47°33'36"N 7°35'24"W`. None for what is no pair of numbers."""
    text = text.strip().replace("−", "-")
    if len(text) > _LONGEST_TEXT:
        return None
    if match := _DECIMAL.fullmatch(text):
        return Position.of(float(match[1]), float(match[2]))
    if match := _BEARINGS.fullmatch(text):
        return Position.of(_degrees(*match.groups("0")[:4]), _degrees(*match.groups("0")[4:]))
    return None


def to_vectors(latitudes: ArrayLike, longitudes: ArrayLike) -> Floats:
    """Unit vectors along a new last axis. They know no poles and no antimeridian."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    ring = np.cos(north)
    return np.stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)], axis=-1)


def to_position(vector: Floats) -> Position:
    """Where a vector of any length points, such as a weighted sum of unit vectors."""
    x, y, z = vector
    return Position.of(np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x)))


def metres_between(a: Floats, b: Floats) -> Floats:
    """Along the surface, between unit vectors."""
    step = a - b
    chords = np.sqrt(np.einsum("...i,...i", step, step))
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1)))


def distance(a: Position, b: Position) -> float:
    """In metres."""
    return float(metres_between(to_vectors(*a), to_vectors(*b)))


def _degrees(whole: str, minutes: str, seconds: str, hemisphere: str) -> float:
    size = abs(float(whole)) + float(minutes) / 60 + float(seconds) / 3600
    return -size if hemisphere in "SsWw" else size
