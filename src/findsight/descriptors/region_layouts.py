"""Fixed ways of dividing a picture into regions, as each pixel's weight in each region.

A layout has the shape (regions, height, width), with weights from 0 to 1. It is cached, and so
read-only. Layouts stretch with the picture, which lets pictures of any shape be compared.
"""

from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Regions = NDArray[np.float32]
LayoutName = Literal["global", "grid", "overlapping", "fuzzy"]

REGION_COUNTS: dict[LayoutName, int] = {"global": 1, "grid": 9, "overlapping": 9, "fuzzy": 5}

_FUZZY_RADIUS = 0.7  # of the central ellipse, where 1 touches the sides
_FUZZY_BORDER = 0.3  # the width over which one region fades into the next


def layout_named(name: LayoutName, height: int, width: int) -> Regions:
    """The layouts that moments are taken over. "grid" is 3×3."""
    if name in ("global", "grid"):
        return grid(height, width, 1 if name == "global" else 3)
    return overlapping(height, width) if name == "overlapping" else five_fuzzy(height, width)


@lru_cache(maxsize=8)
def grid(height: int, width: int, side: int) -> Regions:
    """side × side equal cells, row by row. A pixel on a border is shared by its area."""
    return _rectangles(height, width, np.arange(side) / side, 1 / side)


@lru_cache(maxsize=8)
def overlapping(height: int, width: int) -> Regions:
    """3×3 rectangles, row by row, each half as wide and half as high as the picture."""
    return _rectangles(height, width, np.arange(3) / 4, 1 / 2)


@lru_cache(maxsize=8)
def five_fuzzy(height: int, width: int) -> Regions:
    """A central ellipse, then the corners row by row (Stricker and Dimai, 1996).

    Borders fade along half a cosine, and a pixel's five weights add up to 1.
    """
    down, across = _centred(height, width)
    outside = _fade(np.hypot(down, across) - _FUZZY_RADIUS)
    lower, right = _fade(down), _fade(across)
    corners = [outside * y * x for y in (1 - lower, lower) for x in (1 - right, right)]
    return _frozen(np.array([1 - outside, *corners], np.float32))


@lru_cache(maxsize=8)
def angular_radial(height: int, width: int, angles: int = 8, rings: int = 4) -> Regions:
    """The cells of `angular_radial_cells`, as a layout of rings × angles regions."""
    cells = angular_radial_cells(height, width, angles, rings)
    return _frozen((cells == np.arange(rings * angles)[:, None, None]).astype(np.float32))


@lru_cache(maxsize=32)
def angular_radial_cells(
    height: int, width: int, angles: int = 8, rings: int = 4
) -> NDArray[np.intp]:
    """Each pixel's cell, ring × angles + sector, for `np.bincount` (Chalechale et al., 2004).

    The rings are equally wide, and the last reaches the corners. Sectors run clockwise from three
    o'clock, so turning a square picture clockwise by one sector rolls each ring by one.
    """
    down, across = _centred(height, width)
    ring = (np.hypot(down, across) / np.sqrt(2) * rings).astype(np.intp)
    # The nudge sends pixels that lie on a border to the same side in every quadrant.
    sector = np.floor(np.arctan2(down, across) / (2 * np.pi) * angles + 1e-9).astype(np.intp)
    return _frozen(ring * angles + sector % angles)


def region_means(regions: Regions, values: NDArray[Any]) -> NDArray[Any]:
    """Of `values` (height, width, channels), shape (regions, channels). 0 in an empty region."""
    weights = regions.reshape(len(regions), -1).astype(np.result_type(regions, values), copy=False)
    sums = weights @ values.reshape(weights.shape[1], -1)
    return np.asarray(sums / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9))


def _rectangles(height: int, width: int, starts: NDArray[Any], length: float) -> Regions:
    def covered(size: int) -> NDArray[Any]:
        first, pixels = starts[:, None] * size, np.arange(size)
        overlaps = np.minimum(first + length * size, pixels + 1) - np.maximum(first, pixels)
        return np.asarray(overlaps.clip(0, 1))

    weights = np.einsum("iy,jx->ijyx", covered(height), covered(width))
    return _frozen(weights.reshape(-1, height, width).astype(np.float32))


def _centred(height: int, width: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The centres of the pixels, where the sides of the picture are at −1 and 1."""
    down, across = ((2 * np.arange(size) + 1 - size) / size for size in (height, width))
    return down[:, None], across[None, :]


def _fade(offsets: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(0.5 + np.sin(np.pi * np.clip(offsets / _FUZZY_BORDER, -0.5, 0.5)) / 2)


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
