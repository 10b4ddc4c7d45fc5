"""A query laid over the grid of cells in several places and sizes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.tolerance import Tolerance
from findsight.descriptors.layout_grid import CELLS, Floats, overlaps, signs

UNIT = 2**22  # the total that stands for a similarity of 1

_SHIFTS = (-0.16, -0.08, 0, 0.08, 0.16)  # of the canvas
_ZOOMS = (0.87, 1, 1.18, 1.42)

# What it costs, as similarity, to move or zoom: quadratic at first, then no more than the cap, so
# that a vague likeness must lie where it was drawn and a close one may lie anywhere.
_SHIFT_COST = 1.5
_ZOOM_COST = 0.3
_COST_CAP = 0.03

_FIGURE_GAIN = 0.15
_FIGURE_COST = 0.15
_BLANK_COST = 0.15


class Shape(NamedTuple):
    """What a query holds, on a square grid of any side."""

    values: Floats  # (words, side, side, 64), whose signs compare with those of a row
    weights: Floats  # (side, side): how much each place counts
    figure: Floats  # (side, side): how much of it the drawn thing covers
    blank: Floats  # (side, side): how much of it should hold nothing


class Placed(NamedTuple):
    """A row's total at a placement is its offset, plus the weighted figure, less the weighted
    count of differing bits, less `figure_cost` times the squared figure over 255."""

    codes: NDArray[np.uint64]  # (placements, words, CELLS)
    bit_weights: NDArray[np.uint32]  # (placements, CELLS)
    figure_weights: NDArray[np.int16]  # (placements, CELLS)
    offsets: NDArray[np.int64]  # (placements,)
    figure_cost: int

    def best_for(self, rows: NDArray[np.uint8]) -> tuple[Floats, NDArray[np.int64]]:
        """Each row's similarity at its best placement, and the number of that placement."""
        from findsight.descriptors.layout_kernel import best_placements  # Numba is slow to import

        readable = np.ascontiguousarray(rows).view()
        readable.flags.writeable = False  # so that one compiled kernel serves all callers
        totals, chosen = best_placements(readable, *self)
        return totals.astype(np.float32) / np.float32(UNIT), chosen


def placed(shape: Shape, tolerance: Tolerance, *, words: int) -> Placed:
    """`shape` at each shift and zoom that `tolerance` allows, with its first `words` words."""
    shifts = np.array(_SHIFTS if tolerance.position else [0])
    zooms = np.array(_ZOOMS if tolerance.size else [1])
    down, across = (_shares(shape.weights.sum(axis), shifts, zooms) for axis in (1, 0))

    def spread(grids: Floats) -> Floats:
        """(count, side, side, depth) → (placements, count, CELLS, depth)"""
        count, side, _, depth = grids.shape
        strips = down[:, :, None] @ grids.reshape(count, side, -1)
        strips = strips.reshape(len(zooms), len(shifts), 1, count, -1, side, depth)
        return (across[:, None, :, None, None] @ strips).reshape(-1, count, CELLS, depth)

    codes = signs(spread(shape.values[:words] * shape.weights[..., None]))
    maps = np.stack([shape.weights, shape.figure, shape.blank], axis=-1)
    weights, figure, blank = spread(maps[None])[:, 0].transpose(2, 0, 1)

    # What falls outside the picture counts as unrelated, neither for nor against.
    areas = np.repeat(zooms**2, len(shifts) ** 2)
    inside = weights.sum(axis=1) / (areas * CELLS * shape.weights.mean())
    weights = np.sqrt(weights)
    weights *= (inside / np.maximum(weights.sum(axis=1), 1e-9))[:, None]
    bit_weights = np.rint(weights * UNIT / (32 * words)).astype(np.uint32)

    level = UNIT / (255 * CELLS)
    figure_weights = np.rint(level * (2 * _FIGURE_GAIN * figure - _BLANK_COST * blank))
    costs = _costs(shifts, zooms) + _FIGURE_GAIN * (figure**2).mean(axis=1)
    offsets = 32 * words * bit_weights.sum(axis=1, dtype=np.int64) - (UNIT * costs).astype(np.int64)
    figure_cost = round(level * _FIGURE_COST) if shape.figure.any() else 0
    return Placed(codes, bit_weights, figure_weights.astype(np.int16), offsets, figure_cost)


def _shares(profile: Floats, shifts: Floats, zooms: Floats) -> Floats:
    """Along one axis, (zooms, shifts, cells, side). Zooming leaves the profile's centre still."""
    borders = np.linspace(0, 1, len(profile) + 1)
    centre = np.average((borders[:-1] + borders[1:]) / 2, weights=profile)
    return overlaps(centre + (borders - centre) * zooms[:, None, None] + shifts[:, None])


def _costs(shifts: Floats, zooms: Floats) -> Floats:
    moves = _SHIFT_COST * (shifts[:, None] ** 2 + shifts**2)
    costs = moves + _ZOOM_COST * np.log(zooms[:, None, None]) ** 2
    return np.asarray(_COST_CAP * np.tanh(costs.ravel() / _COST_CAP), np.float32)
