"""The filters `near:`, `within:` and `along:`."""

import math
import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from findsight.catalogue.filter_syntax import Operand
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.positions import Positions, positions
from findsight.catalogue.view import View
from findsight.core.errors import FilterError, InputError
from findsight.core.geography import (
    EARTH_RADIUS,
    Floats,
    Position,
    metres_between,
    parse_position,
    to_position,
    to_vectors,
)

MAX_PATH_POINTS = 200

_METRES = {"m": 1, "km": 1000, "mi": 1609.344, "ft": 0.3048}
_DISTANCE = re.compile(r"[,; ](\d{1,9}(?:\.\d{1,9})?) ?(m|km|mi|ft)$", re.IGNORECASE)
_AROUND_A_POINT, _AROUND_A_TOWN = 1_000, 10_000  # metres, where no distance is given


def _within(known: Positions, text: str) -> Ids:
    """South, west, north, east. A west side that is east of the other spans the antimeridian."""
    try:
        south, west, north, east = map(float, text.replace(";", ",").split(","))
    except ValueError:
        raise InputError("write within:SOUTH,WEST,NORTH,EAST, like within:47,7,48,8") from None
    (south, west), (north, east) = Position.of(south, west), Position.of(north, east)
    if south > north:
        raise InputError("the south side of this rectangle lies north of the other")
    rows = known.band(south, north)
    past_west, before_east = known.longitudes[rows] >= west, known.longitudes[rows] <= east
    return known.nodes[rows][past_west & before_east if west <= east else past_west | before_east]


def _near(known: Positions, text: str) -> Ids:
    points, reach = _points_and_reach(text)
    if len(points) != 1:
        raise InputError("write near:47.56,7.59,500m or near:Basel,5km")
    return _corridor(known, [*points, *points], reach)


def _along(known: Positions, text: str) -> Ids:
    points, reach = _points_and_reach(text)
    if len(points) < 2:
        raise InputError("a path needs two points or more, like along:47.5,7.6;47.4,8.5;500m")
    return _corridor(known, points, reach)


def _points_and_reach(text: str) -> tuple[list[Floats], float]:
    """From coordinates or names with semicolons between them, and perhaps a distance after."""
    distance = _DISTANCE.search(text := text.strip())
    places = text[: distance and distance.start()].strip(",; ").split(";")
    if len(places) > MAX_PATH_POINTS:
        raise InputError(f"a path can have at most {MAX_PATH_POINTS} points")
    points, reach = [], float(_AROUND_A_POINT)
    for place in places:
        if (position := parse_position(place)) is None:
            if not any(letter.isalpha() for letter in place):
                raise InputError(
                    "write a position like 47.56,7.59, and a distance like 500m or 2km"
                )
            from findsight.catalogue.gazetteer import gazetteer

            position, reach = gazetteer().position_of(place), _AROUND_A_TOWN
        points.append(to_vectors(*position))
    return points, float(distance[1]) * _METRES[distance[2].lower()] if distance else reach


def _corridor(known: Positions, points: list[Floats], reach: float) -> Ids:
    inside = np.zeros(len(known.nodes), np.bool_)
    for start, end in pairwise(points):
        middle = to_position(start + end).latitude
        span = math.degrees((metres_between(start, end) / 2 + reach + 1) / EARTH_RADIUS)
        rows = known.band(middle - span, middle + span)
        inside[rows] |= _near_arc(known.vectors[rows], start, end, reach)
    return known.nodes[inside]


def _near_arc(vectors: Floats, start: Floats, end: Floats, reach: float) -> Mask:
    """Which `vectors` lie within `reach` metres of the shortest way from `start` to `end`."""
    angle = min(reach / EARTH_RADIUS, np.pi)
    near: Mask = np.maximum(vectors @ start, vectors @ end) >= np.cos(angle) - 1e-15
    normal = np.cross(start, end)
    if (length := np.linalg.norm(normal)) < 1e-12:
        return near
    normal /= length
    is_abreast = (vectors @ np.cross(normal, start) >= 0) & (vectors @ np.cross(end, normal) >= 0)
    near |= is_abreast & (np.abs(vectors @ normal) <= np.sin(min(angle, np.pi / 2)))
    return near


def _term(select: Callable[[Positions, str], Ids]) -> Callable[[View, Operand], Ids]:
    def matches(view: View, value: Operand) -> Ids:
        try:
            return select(positions(view), value.text)
        except InputError as error:
            raise FilterError(str(error), value.position) from None

    return matches


TERMS = {"within": _term(_within), "near": _term(_near), "along": _term(_along)}
