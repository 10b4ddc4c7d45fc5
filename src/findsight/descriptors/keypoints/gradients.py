"""SIFT's angles and descriptors: histograms of the gradients around a spot (Lowe, 2004).

They are taken on a grid that grows with the spot, so a large one costs no more than a small one.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel
from findsight.descriptors.keypoints.detection import DIMENSIONS, UNIT

Floats = NDArray[np.float32]

_ANGLES = 36
_RUNNER_UP = 0.8  # of the strongest direction, from which another gives a keypoint too
_MOST_ANGLES = 3
_NEAR, _WIDE = 8, 16  # gradients along a side of the grid: for the angle, and for the descriptor
_CELLS, _DIRECTIONS = 4, 8
_MOST_OF_ONE_BIN = 0.2  # of the length, since glare changes strengths more than directions
_STEP = 0.9  # of the grid, in blurs, of which a cell is three wide


def _bell(side: int, sigma: float) -> Floats:
    offsets = (np.arange(side) - (side - 1) / 2) / sigma
    return np.asarray(np.exp(-(offsets**2) / 2), np.float32)


_NEARNESS = _bell(_NEAR, 1.5 / _STEP)
# (cell, place along a side): each gradient is shared between the two nearest cells.
_PLACES = (np.arange(_WIDE) - (_WIDE - 1) / 2) * _STEP / 3 + (_CELLS - 1) / 2
_SHARES = np.maximum(1 - np.abs(_PLACES - np.arange(_CELLS)[:, None]), 0) * _bell(_WIDE, 6 / _STEP)
_SHARES = _SHARES.astype(np.float32)


@kernel()
def describe(levels: Floats, spots: Floats) -> tuple[NDArray[np.int64], Floats, NDArray[np.uint8]]:
    """The keypoints of one of `scale_space.octaves`: each one's spot, angle and descriptor."""
    most = _MOST_ANGLES * len(spots)
    owners, angles = np.empty(most, np.int64), np.empty(most, np.float32)
    descriptors = np.empty((most, DIMENSIONS), np.uint8)
    near = np.empty((3, _NEAR + 1, _NEAR + 1), np.float32)
    wide = np.empty((3, _WIDE + 1, _WIDE + 1), np.float32)
    votes = np.empty((2, _ANGLES), np.float32)
    rows = np.empty((_WIDE, _DIRECTIONS * _WIDE), np.float32)
    bands = np.empty((_CELLS, _DIRECTIONS * _WIDE), np.float32)
    bins = np.empty(DIMENSIONS, np.float32)
    count = 0
    for spot in range(len(spots)):
        x, y, step = spots[spot, 0], spots[spot, 1], np.float32(_STEP) * spots[spot, 3]
        grey = levels[round(spots[spot, 2])]
        _sample(grey, x, y, step, np.float32(0), near)
        first = count
        count += _find_angles(near[0], votes, angles[count : count + _MOST_ANGLES])
        for keypoint in range(first, count):
            owners[keypoint], angle = spot, angles[keypoint]
            _sample(grey, x, y, step * math.cos(angle), step * math.sin(angle), wide)
            _histogram(wide[0], rows, bands, bins)
            _root(bins, descriptors[keypoint])
    return owners[:count], angles[:count], descriptors[:count]


@kernel(fastmath=True)
def _sample(grey: Floats, x: Any, y: Any, dx: Any, dy: Any, out: Floats) -> None:
    """Fill `out` with the greys, xs and ys of a grid whose rows run along `dx`, `dy`."""
    height, width = grey.shape
    side = out.shape[1]
    half, zero, one = np.float32((side - 1) / 2), np.float32(0), np.uint64(1)
    last_x, last_y = np.float32(width - 1.01), np.float32(height - 1.01)
    for i in range(side):
        for j in range(side):
            along, down = np.float32(j) - half, np.float32(i) - half
            out[1, i, j] = min(max(x + along * dx - down * dy, zero), last_x)
            out[2, i, j] = min(max(y + along * dy + down * dx, zero), last_y)
    for i in range(side):
        for j in range(side):
            u, v = out[1, i, j], out[2, i, j]
            left, top = np.uint64(np.int32(u)), np.uint64(np.int32(v))
            u, v = u - np.floor(u), v - np.floor(v)
            upper = grey[top, left] + u * (grey[top, left + one] - grey[top, left])
            lower = grey[top + one, left] + u * (
                grey[top + one, left + one] - grey[top + one, left]
            )
            out[0, i, j] = upper + v * (lower - upper)


@kernel(fastmath=True)
def _gradient(grid: Floats, i: int, j: int) -> tuple[Any, Any]:
    """In the middle of four samples."""
    falling, rising = grid[i + 1, j + 1] - grid[i, j], grid[i, j + 1] - grid[i + 1, j]
    return falling + rising, falling - rising


@kernel(fastmath=True, error_model="numpy")
def _find_angles(grid: Floats, votes: Floats, angles: Floats) -> int:
    """Note the directions that prevail in `grid`, and return their number."""
    votes[:] = 0
    for i in range(_NEAR):
        for j in range(_NEAR):
            across, down = _gradient(grid, i, j)
            weight = _NEARNESS[i] * _NEARNESS[j] * math.sqrt(across * across + down * down)
            place = (_turns(across, down) + 1) * _ANGLES
            share = place - int(place)
            votes[0, np.uint64(place) % np.uint64(_ANGLES)] += weight * (1 - share)
            votes[0, np.uint64(place + 1) % np.uint64(_ANGLES)] += weight * share
    count, least = 0, 0.0
    for k in range(_ANGLES):
        near = votes[0, k - 1] + votes[0, k + 1 - _ANGLES]
        votes[1, k] = 6 * votes[0, k] + 4 * near + votes[0, k - 2] + votes[0, k + 2 - _ANGLES]
        least = max(least, _RUNNER_UP * votes[1, k])
    for k in range(_ANGLES):
        before, own, after = votes[1, k - 1], votes[1, k], votes[1, k + 1 - _ANGLES]
        if own >= least and own > before and own >= after and count < len(angles):
            peak = k + (before - after) / (2 * (before + after - 2 * own))
            angles[count] = peak % _ANGLES * (2 * math.pi / _ANGLES)
            count += 1
    return count


@kernel(fastmath=True, error_model="numpy")
def _turns(x: float, y: float) -> float:
    """The angle of a vector, from -0.5 to 0.5. It is within 0.25°, and much quicker than atan2."""
    slope = (abs(x) - abs(y)) / (abs(x) + abs(y) + 1e-9)
    quarter = 0.125 - slope * (0.125 + 0.0434 * (1 - abs(slope)))
    return math.copysign(0.25 - math.copysign(0.25 - quarter, x), y)


@kernel(fastmath=True)
def _histogram(grid: Floats, rows: Floats, bands: Floats, bins: Floats) -> None:
    """Each gradient is split into its parts along the two nearest of eight directions."""
    zero, diagonal = np.float32(0), np.float32(math.sqrt(2))
    for i in range(_WIDE):
        for j in range(_WIDE):
            x, y = _gradient(grid, i, j)
            for quarter in range(4):
                rows[i, 2 * quarter * _WIDE + j] = max(x - abs(y), zero)
                rows[i, (2 * quarter + 1) * _WIDE + j] = diagonal * max(min(x, y), zero)
                x, y = y, -x
    bands[:] = 0
    for cell in range(_CELLS):
        for i in range(_WIDE):
            share = _SHARES[cell, i]
            if share > 0:
                for k in range(_DIRECTIONS * _WIDE):
                    bands[cell, k] += share * rows[i, k]
    for band in range(_CELLS):
        for cell in range(_CELLS):
            for direction in range(_DIRECTIONS):
                total = zero
                for j in range(_WIDE):
                    total += _SHARES[cell, j] * bands[band, direction * _WIDE + j]
                bins[(band * _CELLS + cell) * _DIRECTIONS + direction] = total


@kernel(fastmath=True, error_model="numpy")
def _root(bins: Floats, descriptor: NDArray[np.uint8]) -> None:
    """RootSIFT (Arandjelović and Zisserman, 2012)."""
    squares = total = np.float32(1e-9)
    for k in range(DIMENSIONS):
        squares += bins[k] * bins[k]
    most = np.float32(_MOST_OF_ONE_BIN) * math.sqrt(squares)
    for k in range(DIMENSIONS):
        bins[k] = min(bins[k], most)
        total += bins[k]
    for k in range(DIMENSIONS):
        value = np.float32(UNIT) * math.sqrt(bins[k] / total) + np.float32(0.5)
        descriptor[k] = np.int32(min(value, np.float32(255)))
