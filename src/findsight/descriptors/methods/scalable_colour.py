"""MPEG-7 Scalable Color: the Haar transform of an HSV histogram (Manjunath et al., 2001).

The standard then subtracts a constant from each coefficient and clips it to a number of bits. We
do neither: the constants cancel in every difference, and the clipping only saves space.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Context, Picture
from findsight.descriptors.colour_spaces import to_hsv
from findsight.descriptors.distances import Floats
from findsight.descriptors.histograms import ColourHistogram
from findsight.descriptors.vectors import VectorOptions

_FULL, _POWER = 0.4, 0.4  # a share becomes 15 · (share / _FULL) ^ _POWER, in four bits
_SHARES = (_FULL * (np.arange(16) / 15) ** (1 / _POWER)).astype(np.float32)

# A bin's number is vvsshhhh in binary. Each step of the transform merges away one of these bits.
_MERGED_BITS = (1, 16, 64, 2, 32, 128, 4, 8)
_BINS = np.arange(256)
_COARSE_TO_FINE = np.argsort(
    np.select([_BINS & bit > 0 for bit in _MERGED_BITS[:4]], [4, 3, 2, 1]), kind="stable"
)


@dataclass(frozen=True, kw_only=True)
class ScalableOptions(VectorOptions):
    coefficients: Literal[16, 32, 64, 128, 256] = 256


class ScalableColour(ColourHistogram):
    name = "scalable_colour"
    label = "Scalable colour (MPEG-7)"
    dtype = "<i2"
    shape = (256,)
    Options = ScalableOptions

    def bins_of(self, rgb: NDArray[np.uint8]) -> NDArray[np.intp]:
        levels = (to_hsv(rgb) * np.array([16 / 360, 4, 4], np.float32)).astype(np.intp)
        hue, saturation, value = np.moveaxis(levels, -1, 0)
        return np.asarray(np.minimum(value, 3) * 64 + np.minimum(saturation, 3) * 16 + hue)

    def describe(self, picture: Picture) -> NDArray[Any]:
        shares = np.rint(self.shares_of(picture) * 2047) / 2047
        return haar(np.rint(15 * np.minimum(shares / _FULL, 1) ** _POWER).astype(np.int16))

    def amounts(self, rows: NDArray[Any]) -> Floats:
        shares = _SHARES.take(inverse_haar(rows), mode="clip")
        return np.asarray(shares, np.float32)

    def vectors(self, rows: NDArray[Any], context: Context) -> NDArray[Any]:
        return rows[:, : context.options.coefficients]


def haar(histograms: NDArray[np.int16]) -> NDArray[np.int16]:
    """(..., 256) → (..., 256). The first 16, 32, 64 or 128 describe a histogram of that size."""
    values = histograms.copy()
    for low, high in _pairs():
        first, second = values[..., low], values[..., high]
        values[..., low], values[..., high] = first + second, second - first
    return values[..., _COARSE_TO_FINE]


def inverse_haar(coefficients: NDArray[np.int16]) -> NDArray[np.int16]:
    values = coefficients.T.take(np.argsort(_COARSE_TO_FINE), axis=0)  # bins first is far quicker
    for low, high in reversed(list(_pairs())):
        total, difference = values[low], values[high]
        values[low], values[high] = (total - difference) // 2, (total + difference) // 2
    return values.T


def _pairs() -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """For each step, where the sums go and where the differences go."""
    sums = _BINS
    for bit in _MERGED_BITS:
        sums = sums[sums & bit == 0]
        yield sums, sums + bit
