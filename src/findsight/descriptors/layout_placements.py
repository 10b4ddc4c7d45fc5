"""A query laid over the grid of cells in several places and sizes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.tolerance import Tolerance
from findsight.descriptors import layout_grid as grid
from findsight.descriptors.layout_grid import CELLS, SIDE, Floats

_UNIT = 2**22  # the total that stands for a similarity of 1

# What it costs, as similarity, to move or zoom: quadratic at first, then no more than the cap, so
# that a vague likeness must lie where it was drawn and a close one may lie anywhere.
_SHIFT_COST = 3
_ZOOM_COST = 0.4
_COST_CAP = 0.03
_LIKELIEST_ZOOM = 1.08  # people draw things a little too small

_BLANK_COST = 0.8  # if all of a canvas that should be empty were figure
_USUAL_FIGURE = 0.15  # which costs nothing


class Level(NamedTuple):
    """One of the grids of a row, and the placements that it takes to cover it."""

    side: int
    words: int
    shifts: tuple[float, ...]  # as shares of the canvas
    zooms: tuple[float, ...]


FINE = Level(SIDE, grid.WORDS, (-0.14, -0.07, 0, 0.07, 0.14), (0.87, 1, 1.18, 1.42))
COARSE = Level(grid.COARSE_SIDE, grid.COARSE_WORDS, (-0.11, 0, 0.11), (1, 1.3))


class Shape(NamedTuple):
    """What a query holds, on a square grid of any side."""

    values: Floats  # (words, side, side, 64), whose signs compare with those of a row
    weights: Floats  # (side, side): how much each place counts
    blank: Floats  # (side, side): how much of it should hold nothing
    gain: float = 1  # the similarity of a picture that agrees in every bit


class Placed(NamedTuple):
    """A row's total at a placement is the offset, less the weighted count of the bits in which
    the row's last words differ from the codes, less the row's figure times the blank weights."""

    codes: NDArray[np.uint64]  # (placements, words, CELLS)
    bit_weights: NDArray[np.uint32]  # (placements, CELLS)
    blank_weights: NDArray[np.int16]  # (placements, CELLS)
    offsets: NDArray[np.int64]  # (placements,)

    def best_for(self, rows: NDArray[np.uint8]) -> tuple[Floats, NDArray[np.int64]]:
        """Each row's similarity at its best placement, and the number of that placement."""
        from findsight.descriptors.layout_kernel import best_placements  # Numba is slow to import

        readable = np.ascontiguousarray(rows).view()
        readable.flags.writeable = False  # so that one compiled kernel serves all callers
        totals, chosen = best_placements(readable, *self)
        return totals.astype(np.float32) / np.float32(_UNIT), chosen


def placed(shape: Shape, level: Level, tolerance: Tolerance) -> Placed:
    """`shape` at each shift and zoom of `level` that `tolerance` allows."""
    shifts = np.array(level.shifts if tolerance.position else [0], np.float32)
    zooms = np.array(level.zooms if tolerance.size else [1], np.float32)
    borders = [_borders(shape.weights.sum(axis), shifts, zooms) for axis in (1, 0)]
    weighted = shape.values[: level.words] * shape.weights[..., None]
    codes = grid.signs(_laid(weighted, *borders, level.side))
    codes = codes.reshape(len(codes), -1, CELLS)

    # What falls outside the picture counts as unrelated, neither for nor against.
    weights = _laid(shape.weights[None, ..., None], *borders, level.side).reshape(len(codes), -1)
    inside = weights.mean(axis=1) / np.repeat(zooms**2, len(shifts) ** 2) / shape.weights.mean()
    weights = np.tile(np.sqrt(weights), CELLS // level.side**2)
    weights *= (shape.gain * inside / np.maximum(weights.sum(axis=1), 1e-9))[:, None]
    half_the_bits = 32 * codes.shape[1]
    bit_weights = np.rint(weights * _UNIT / half_the_bits).astype(np.uint32)

    blank = _laid(shape.blank[None, ..., None], *borders, SIDE).reshape(-1, CELLS) * _BLANK_COST
    blank_weights = np.rint(blank * _UNIT / (255 * CELLS)).astype(np.int16)

    costs = _costs(shifts, zooms) - _USUAL_FIGURE * blank.mean(axis=1)
    offsets = half_the_bits * bit_weights.sum(axis=1) - np.rint(_UNIT * costs)
    return Placed(codes, bit_weights, blank_weights, offsets.astype(np.int64))


def _borders(profile: Floats, shifts: Floats, zooms: Floats) -> Floats:
    """Where a query's rows or columns come to lie: (zooms, shifts, n + 1).

    Zooming leaves the centre of `profile` still, so it does not move a thing drawn in a corner.
    """
    borders = np.linspace(0, 1, len(profile) + 1)
    centre = np.average((borders[:-1] + borders[1:]) / 2, weights=profile)
    return np.asarray(centre + (borders - centre + shifts[:, None]) * zooms[:, None, None])


def _laid(grids: Floats, rows: Floats, columns: Floats, side: int) -> Floats:
    """(count, n, n, depth) → (placements, count, side², depth)"""
    count, n, _, depth = grids.shape
    strips = grid.overlaps(rows, side)[:, :, None] @ grids.reshape(count, n, -1)
    strips = strips.reshape(*rows.shape[:2], 1, count, side, n, depth)
    cells = grid.overlaps(columns, side)[:, None, :, None, None] @ strips
    return cells.reshape(-1, count, side**2, depth)


def _costs(shifts: Floats, zooms: Floats) -> Floats:
    moves = _SHIFT_COST * (shifts[:, None] ** 2 + shifts**2)
    costs = moves + _ZOOM_COST * np.log(zooms[:, None, None] / _LIKELIEST_ZOOM) ** 2
    return np.asarray(_COST_CAP * np.tanh(costs.ravel() / _COST_CAP), np.float32)
