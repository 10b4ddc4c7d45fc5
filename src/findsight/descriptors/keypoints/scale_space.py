"""Where SIFT's keypoints lie: the extrema of differences of Gaussians (Lowe, 2004)."""

import math
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel

Floats = NDArray[np.float32]

_LEVELS = 3  # of blur, to an octave
_FIRST_BLUR = 1.2  # pixels; Lowe's 1.6 takes twice as many pixels, and pairs no more pictures
_OWN_BLUR = 0.5  # that any picture has
_BORDER = 4
_LEAST_CONTRAST = 255 * 0.02 / _LEVELS  # half the usual, so that haze and shade still get some
_MOST_ELONGATION = 10  # of one curvature against the other; along an edge, no place is distinct


def octaves(grey: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each is half as wide as the last, and comes as its ever more blurred levels and its spots.

    A spot has x, y, level and blur, all between the samples, and a contrast that is above 0 if it
    is darker than its surroundings.
    """
    blurs = _blur_at(np.arange(_LEVELS + 3, dtype=np.float32))
    grey = _blurred(grey, _OWN_BLUR, _FIRST_BLUR)
    while min(grey.shape) > 2 * _BORDER:
        levels = np.empty((len(blurs), *grey.shape), np.float32)
        levels[0] = grey
        for level, (present, wanted) in enumerate(pairwise(blurs)):
            _blurred(levels[level], present, wanted, out=levels[level + 1])
        x, y, depths, contrasts = _extrema(np.diff(levels, axis=0)).T
        yield levels, np.column_stack([x, y, depths, _blur_at(depths), contrasts])
        grey = levels[_LEVELS, ::2, ::2]


def _blur_at(levels: Floats) -> Floats:
    return np.asarray(_FIRST_BLUR * 2 ** (levels / _LEVELS), np.float32)


def _blurred(grey: Floats, present: float, wanted: float, out: Floats | None = None) -> Floats:
    sigma = math.sqrt(wanted**2 - present**2)
    side = 2 * math.ceil(3 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(grey, (side, side), sigma, out), np.float32)


@kernel()
def _extrema(differences: Floats) -> Floats:
    _, height, width = differences.shape
    found = np.empty((_LEVELS * height * width, 4), np.float32)
    is_extreme = np.empty(width - 2, np.bool_)
    count = 0
    for level in range(1, _LEVELS + 1):
        for y in range(_BORDER, height - _BORDER):
            _mark_extremes(differences, level, y, is_extreme)
            for x in range(_BORDER, width - _BORDER):
                if is_extreme[np.uint64(x - 1)]:
                    count += _refine(differences, level, y, x, found[count])
    return found[:count]


@kernel(fastmath=True)
def _mark_extremes(d: Floats, level: int, y: int, is_extreme: NDArray[np.bool_]) -> None:
    """Of one row, from its second pixel on. Without a branch, the loop is vectorised."""
    for x in range(len(is_extreme)):
        most, least = np.float32(_LEAST_CONTRAST / 2), np.float32(-_LEAST_CONTRAST / 2)
        for i in range(3):
            for j in range(3):
                z, row = np.uint64(level + i - 1), np.uint64(y + j - 1)
                a, b, c = d[z, row, x], d[z, row, x + 1], d[z, row, x + 2]
                most, least = max(most, a, b, c), min(least, a, b, c)
        own = d[np.uint64(level), np.uint64(y), x + 1]
        is_extreme[x] = (own >= most) | (own <= least)


@kernel(error_model="numpy")
def _refine(d: Floats, z: int, y: int, x: int, out: Floats) -> bool:
    """Note the peak of the parabola through a sample's neighbours. False unless it is distinct."""
    own = d[z, y, x]
    dx, dxx = _derivatives(d[z, y, x - 1], own, d[z, y, x + 1])
    dy, dyy = _derivatives(d[z, y - 1, x], own, d[z, y + 1, x])
    dz, dzz = _derivatives(d[z - 1, y, x], own, d[z + 1, y, x])
    dxy = (d[z, y + 1, x + 1] - d[z, y + 1, x - 1] - d[z, y - 1, x + 1] + d[z, y - 1, x - 1]) / 4
    area = dxx * dyy - dxy * dxy
    if _MOST_ELONGATION * (dxx + dyy) ** 2 >= (_MOST_ELONGATION + 1) ** 2 * area:
        return False
    right, down, up = (dxy * dy - dyy * dx) / area, (dxy * dx - dxx * dy) / area, -dz / dzz
    contrast = own + (dx * right + dy * down + dz * up) / 2
    out[0], out[1], out[2], out[3] = x + right, y + down, z + up, contrast
    # Rounding can leave no curvature between the levels, and a peak that lies on none of them.
    return bool(abs(contrast) >= _LEAST_CONTRAST and max(abs(right), abs(down), abs(up)) < 1)


@kernel()
def _derivatives(before: float, own: float, after: float) -> tuple[float, float]:
    return (after - before) / 2, after + before - 2 * own
