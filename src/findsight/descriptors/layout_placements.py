"""A query laid over the grid of cells in several places and sizes."""

from collections.abc import Iterator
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

_SURE = 0.75  # of a cell's mean size. The sign of a smaller value is mostly noise.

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
    """A row's total at a placement is the offset, less the weighted count of the masked bits in
    which its last words differ from the codes, less its figure times the blank weights."""

    codes: NDArray[np.uint64]  # (placements, words, CELLS)
    masks: NDArray[np.uint64]  # the same: the bits that count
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

    def thinned(self) -> "Placed":
        """Every other placement. In an odd-sided grid of shifts, those left out lie between."""
        return Placed._make(part[::2].copy() for part in self)


def placed(shape: Shape, level: Level, tolerance: Tolerance) -> Placed:
    """`shape` at each shift and zoom of `level` that `tolerance` allows."""
    shifts = np.array(level.shifts if tolerance.position else [0], np.float32)
    zooms = np.array(level.zooms if tolerance.size else [1], np.float32)
    rows, columns = (_borders(shape.weights.sum(axis), shifts, zooms) for axis in (1, 0))
    values = np.concatenate(list(shape.values[: level.words]), axis=-1) * shape.weights[..., None]
    parts = _laid(values, rows, columns, level.side)
    words = np.concatenate([_sure_signs(part) for part in parts], axis=1)
    codes, masks = words.swapaxes(2, 3).reshape(*words.shape[:2], -1, CELLS).copy()
    counts = np.bitwise_count(masks).sum(axis=1, dtype=np.int64)

    # What falls outside the picture counts as unrelated, neither for nor against.
    weights = _laid_map(shape.weights, rows, columns, level.side)
    inside = weights.mean(axis=1) / np.repeat(zooms**2, len(shifts) ** 2) / shape.weights.mean()
    weights = np.tile(np.sqrt(weights), CELLS // level.side**2)
    weights *= (shape.gain * inside / np.maximum(weights.sum(axis=1), 1e-9))[:, None]
    bit_weights = np.rint(2 * _UNIT * weights / np.maximum(counts, 1)).astype(np.uint32)

    blank = _laid_map(shape.blank, rows, columns, SIDE) * _BLANK_COST
    blank_weights = np.rint(blank * _UNIT / (255 * CELLS)).astype(np.int16)

    costs = _costs(shifts, zooms) - _USUAL_FIGURE * blank.mean(axis=1)
    offsets = (counts * bit_weights).sum(axis=1) // 2 - np.rint(_UNIT * costs)
    return Placed(codes, masks, bit_weights, blank_weights, offsets.astype(np.int64))


def _borders(profile: Floats, shifts: Floats, zooms: Floats) -> Floats:
    """Where a query's rows or columns come to lie: (zooms, shifts, n + 1).

    Zooming leaves the centre of `profile` still, so it does not move a thing drawn in a corner.
    """
    borders = np.linspace(0, 1, len(profile) + 1)
    centre = np.average((borders[:-1] + borders[1:]) / 2, weights=profile)
    return np.asarray(centre + (borders - centre + shifts[:, None]) * zooms[:, None, None])


def _laid(values: Floats, rows: Floats, columns: Floats, side: int) -> Iterator[Floats]:
    """(n, n, 64 × words) → (placements, side², words, 64), in parts that fit in the cache."""
    for downs, across in zip(grid.overlaps(rows, side), grid.overlaps(columns, side), strict=True):
        for strips in downs[:, None] @ values.swapaxes(0, 1):
            cells = across[:, None] @ strips.swapaxes(0, 1)
            yield cells.reshape(len(across), side**2, -1, 64)


def _sure_signs(cells: Floats) -> NDArray[np.uint64]:
    """(…, words, 64) → (2, …, words): the signs, and which of them are far enough from 0."""
    sizes = np.abs(cells)
    least = _SURE * np.einsum("...wb->...", sizes) / sizes[0, 0].size
    return np.stack([grid.signs(cells), grid.signs(sizes, above=least[..., None, None])])


def _laid_map(values: Floats, rows: Floats, columns: Floats, side: int) -> Floats:
    """(n, n) → (placements, side²)"""
    downs, across = grid.overlaps(rows, side), grid.overlaps(columns, side)
    return (downs[:, :, None] @ values @ across[:, None].swapaxes(-1, -2)).reshape(-1, side**2)


def _costs(shifts: Floats, zooms: Floats) -> Floats:
    moves = _SHIFT_COST * (shifts[:, None] ** 2 + shifts**2)
    costs = moves + _ZOOM_COST * np.log(zooms[:, None, None] / _LIKELIEST_ZOOM) ** 2
    return np.asarray(_COST_CAP * np.tanh(costs.ravel() / _COST_CAP), np.float32)
