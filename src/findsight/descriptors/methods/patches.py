"""The parts of a picture, wherever they lie: a binary code for each of DINOv2's patches.

Each patch of one picture takes its best match in the other, and the mean counts (chamfer
similarity). The better of the two directions wins, so either may be a small part of the other.
"""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.core.encoding import DINOV2, MOST_PATCHES, grid_for
from findsight.descriptors.base import Descriptor, Picture
from findsight.descriptors.dinov2_statistics import Floats, statistics, unit
from findsight.descriptors.products import serial_product

if TYPE_CHECKING:
    from PIL import Image

BITS = 256

_WORDS = BITS // 64
_STARTS = (0, 0.25, 0.5)  # of windows that are half as wide and half as high as the picture
_WINDOWS = 1 + len(_STARTS) ** 2  # the whole picture comes first
_ROW = np.dtype(
    [
        ("windows", "<u8", (_WINDOWS, _WORDS)),  # the signs of each one's mean patch
        ("sure", "<u8", (_WINDOWS, _WORDS)),  # the half of those bits that lie furthest from 0
        ("patches", "<u8", (_WORDS, MOST_PATCHES)),  # they repeat where there are fewer
    ]
)

# The similarities, from -1 to 1, that have the strengths 0 and 1.
_PATCH_SCALE = 0.2, 0.55
_WINDOW_SCALE = 0.15, 0.85
_SHOWN_CELL = 28  # pixels


class Patches(Descriptor):
    name = "patches"
    label = "Details"
    dtype = "|u1"
    shape = (_ROW.itemsize,)
    needs_encoder = True
    model = DINOV2
    answers: ClassVar = {"example": 0}
    compact_size = _ROW["windows"].itemsize

    def describe(self, picture: Picture) -> NDArray[np.uint8]:
        assert picture.encoding is not None
        [grid], fitted = picture.encoding.layers.values(), statistics()
        centred = unit(grid).reshape(-1, grid.shape[2]) - fitted.mean_patch
        values = unit(serial_product(centred, fitted.projection))
        means = _window_means(values.reshape(*grid.shape[:2], BITS))
        row = np.zeros(1, _ROW)
        row["windows"] = _packed(means > 0)
        row["sure"] = _packed(np.abs(means).argsort().argsort() >= BITS // 2)
        row["patches"] = np.resize(_packed(values > 0), (MOST_PATCHES, _WORDS)).T
        return row.view(np.uint8)

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        return rows[:, : self.compact_size]

    def estimate(self, probe: NDArray[np.uint8], codes: NDArray[Any]) -> Floats:
        from findsight.descriptors.patch_kernels import closest_windows

        query = probe.view(_ROW)[0]
        windows = np.ascontiguousarray(codes).view("<u8").reshape(-1, _WINDOWS, _WORDS)
        differing = closest_windows(query["windows"].copy(), query["sure"].copy(), windows)
        return _strengths(differing / (BITS // 2), *_WINDOW_SCALE)

    def score(self, probe: NDArray[np.uint8], rows: NDArray[Any]) -> Floats:
        return _strengths(_closest(probe, rows).mean(axis=2).min(axis=1) / BITS, *_PATCH_SCALE)

    def illustrate(
        self, probe: NDArray[np.uint8], row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        from findsight.descriptors.overlays import cell_layer

        rows, columns = grid_for(image.size)
        agreement = _strengths(_closest(probe, row[None])[0, 1] / BITS, *_PATCH_SCALE)
        cells = np.where(agreement > 0.5, np.arange(MOST_PATCHES), -1)[: rows * columns]
        pixels = cells.reshape(rows, columns).repeat(_SHOWN_CELL, 0).repeat(_SHOWN_CELL, 1)
        return {"Matching patches": cell_layer(pixels, agreement)}


def _closest(probe: NDArray[np.uint8], rows: NDArray[Any]) -> NDArray[np.int32]:
    from findsight.descriptors.patch_kernels import closest_patches

    patches = np.ascontiguousarray(rows).view(_ROW)["patches"][:, 0]
    return closest_patches(probe.view(_ROW)["patches"][0].copy(), patches.copy())


def _window_means(grid: Floats) -> Floats:
    def half(start: float, length: int) -> slice:
        return slice(round(start * length), round((start + 0.5) * length))

    rows, columns = grid.shape[:2]
    windows = [grid[half(y, rows), half(x, columns)] for y, x in product(_STARTS, repeat=2)]
    return np.array([window.mean(axis=(0, 1)) for window in (grid, *windows)])


def _packed(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(bits, axis=-1).view("<u8")


def _strengths(differing: NDArray[np.floating], unrelated: float, matching: float) -> Floats:
    """From the share of bits that differ."""
    return np.asarray((1 - 2 * differing - unrelated) / (matching - unrelated), np.float32)
