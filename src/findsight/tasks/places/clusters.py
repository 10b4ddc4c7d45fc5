"""What a map shows: a marker for each group of pictures, however many pictures there are."""

import numpy as np

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.positions import Positions, positions
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.geography import Floats
from findsight.core.places import Bounds, Cluster, Map

MAX_ZOOM = 22

_CELLS_A_TILE = 3  # a tile has 256 pixels, and a marker needs 85
_MOST_CELLS = 4_096  # more than a 5K screen holds
_MERCATOR_LIMIT = 85.0511


def map_of(view: View, matches: Mask, bounds: Bounds, zoom: int) -> Map:
    known = positions(view)
    chosen = matches[known.nodes]
    located = int(np.count_nonzero(chosen))
    clusters = _clusters(view, known, chosen, unwrapped(bounds), zoom)
    extent = _extent(known.latitudes[chosen], known.longitudes[chosen]) if located else None
    return Map(clusters, located, int(np.count_nonzero(matches)) - located, extent)


def unwrapped(bounds: Bounds) -> Bounds:
    """Checked, with the east side up to one turn east of the west side."""
    south, west, north, east = bounds
    if not (-90 <= south <= north <= 90 and abs(west) < 1e4 and abs(east) < 1e4):
        raise InputError("a map's bounds are its south, west, north and east sides, in degrees")
    if east - west > 360:
        west, east = (west + east) / 2 - 180, (west + east) / 2 + 180
    return south, west, north, east if west <= east else west + (east - west) % 360


def _clusters(
    view: View, known: Positions, chosen: Mask, bounds: Bounds, zoom: int
) -> list[Cluster]:
    if not 0 <= zoom <= MAX_ZOOM:
        raise InputError(f"zoom must lie between 0 and {MAX_ZOOM}")
    south, west, north, east = bounds
    # The grid is fixed to the world, so that markers stay as they are while the map is dragged.
    side = 360 / _CELLS_A_TILE / 2 ** int(zoom)
    height = _mercator(north) - _mercator(south)
    while (height / side + 2) * ((east - west) / side + 2) > _MOST_CELLS:
        side *= 2
    bottom, top = _mercator(south) // side, _mercator(north) // side
    left, columns = west // side, int(east // side - west // side) + 1
    band = known.band(_latitude(bottom * side), _latitude((top + 1) * side))
    longitudes = known.longitudes[band]
    longitudes = longitudes - 360 * np.floor((longitudes - left * side) / 360)
    inside = np.flatnonzero(chosen[band] & (longitudes < (left + columns) * side))
    if not len(inside):
        return []
    nodes, latitudes, longitudes = (
        known.nodes[band][inside],
        known.latitudes[band][inside],
        longitudes[inside],
    )
    # The points are sorted by latitude, so the rows of the grid are runs of them.
    starts = latitudes.searchsorted(
        [_latitude(n * side) for n in range(int(bottom) + 1, int(top) + 1)]
    )
    rows = np.repeat(np.arange(len(starts) + 1), np.diff([0, *starts, len(nodes)]))
    cells = rows * columns + (longitudes / side - left).astype(np.int64)
    groups = _merged(cells, latitudes, longitudes, side)[cells]

    counts = np.bincount(groups)
    middles = [np.bincount(groups, degrees) / counts for degrees in (latitudes, longitudes)]
    sides = [
        _each(pick, groups, d) for pick in (np.minimum, np.maximum) for d in (latitudes, longitudes)
    ]
    covers = load_items(view, _each(np.maximum, groups, nodes).tolist())
    table = np.round(np.transpose([*middles, *sides]), 7).tolist()
    clusters = [
        Cluster(latitude, longitude, int(count), tuple(box), cover)
        for (latitude, longitude, *box), count, cover in zip(table, counts, covers, strict=True)
    ]
    return sorted(clusters, key=lambda cluster: -cluster.count)


def _merged(cells: Ids, latitudes: Floats, longitudes: Floats, side: float) -> Ids:
    """A group for each cell. Where two markers would overlap, the fuller takes in the other."""
    counts = np.bincount(cells)
    filled = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    y, x = (np.bincount(cells, d)[filled] / counts[filled] for d in (latitudes, longitudes))
    y = _mercator(y)
    groups, number = np.full(len(counts), -1), 0
    for index, cell in enumerate(filled):
        if groups[cell] < 0:
            overlapping = filled[np.maximum(abs(x - x[index]), abs(y - y[index])) < 0.85 * side]
            groups[overlapping[groups[overlapping] < 0]] = number
            number += 1
    return groups


def _each(pick: np.ufunc, groups: Ids, values: Floats | Ids) -> Floats | Ids:
    """The least or greatest of the values in each group."""
    picked = np.empty(groups.max() + 1, values.dtype)
    picked[groups] = values
    pick.at(picked, groups, values)
    return picked


def _extent(latitudes: Floats, longitudes: Floats) -> Bounds:
    """It spans the antimeridian only if that makes it much narrower."""
    turned = longitudes + 360 * (longitudes < 0)
    degrees = turned if 2 * np.ptp(turned) < np.ptp(longitudes) else longitudes
    west, east = float(degrees.min()), float(degrees.max())
    return float(latitudes[0]), west, float(latitudes[-1]), east


def _mercator(latitudes: Floats | float) -> Floats:
    """In units like those of longitude."""
    within = np.clip(latitudes, -_MERCATOR_LIMIT, _MERCATOR_LIMIT)
    return np.asarray(np.degrees(np.arcsinh(np.tan(np.radians(within)))))


def _latitude(mercator: float) -> float:
    """The poles belong to the outermost rows."""
    beyond = abs(mercator) >= 180
    return float(
        np.sign(mercator) * 90 if beyond else np.degrees(np.arctan(np.sinh(np.radians(mercator))))
    )
