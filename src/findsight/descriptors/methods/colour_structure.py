"""MPEG-7 Color Structure: in how many 8×8 windows each colour occurs (Messing et al., 2001).

A scattered colour thus counts for more than the same amount of it in one patch.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Context, Picture
from findsight.descriptors.colour_spaces import to_hmmd
from findsight.descriptors.distances import Floats
from findsight.descriptors.histograms import ColourHistogram
from findsight.descriptors.samples import picture_sample
from findsight.descriptors.vectors import VectorOptions

# HMMD is cut into five subspaces by Diff, listed from vivid to grey. For each number of bins, these
# are their levels of hue and of Sum. With 32 bins, the third and fourth subspace are one.
_LEAST_DIFFS = np.array([110, 60, 20, 6, 0])
_LEVELS = {
    256: ((16, 4), (16, 4), (16, 4), (4, 8), (1, 32)),
    128: ((8, 4), (8, 4), (8, 4), (4, 4), (1, 16)),
    64: ((8, 1), (8, 2), (4, 4), (4, 4), (1, 8)),
    32: ((4, 1), (4, 1), (4, 4), (4, 4), (1, 8)),
}
_HUES, _SUMS = np.array(_LEVELS[256]).T
_FIRST_BINS = np.cumsum(_HUES * _SUMS) - _HUES * _SUMS

# Shares are coded in a byte, most finely where they are small. 0 is for a colour that is absent.
_CODED_SHARES, _CODES = (0, 0.037, 0.08, 0.195, 0.32, 1), (1, 26, 46, 81, 116, 256)
_SHARES = np.interp(np.arange(256) + 0.5, _CODES, _CODED_SHARES).astype(np.float32)


@dataclass(frozen=True, kw_only=True)
class StructureOptions(VectorOptions):
    bins: Literal[32, 64, 128, 256] = 256


class ColourStructure(ColourHistogram):
    name = "colour_structure"
    label = "Colour structure (MPEG-7)"
    dtype = "|u1"
    shape = (256,)
    Options = StructureOptions

    def bins_of(self, rgb: NDArray[np.uint8]) -> NDArray[np.intp]:
        hue, diff, total = np.moveaxis(to_hmmd(rgb), -1, 0)
        space = sum(diff < least for least in _LEAST_DIFFS.tolist())
        least, hues, sums = _LEAST_DIFFS[space], _HUES[space], _SUMS[space]
        sector = (np.floor(hue + 0.5) % 360 * hues / 360).astype(np.intp)
        level = ((np.ceil(total) - least / 2) * sums / (255 - least)).astype(np.intp)
        return np.asarray(_FIRST_BINS[space] + sector * sums + np.minimum(level, sums - 1))

    def describe(self, picture: Picture) -> NDArray[Any]:
        rgb = picture_sample(picture.image).rgb
        # The window covers about the same part of a picture at any resolution.
        step = 2 ** max(0, int(np.log2(rgb.size / 3) / 2 - 7.5))
        return _coded(window_shares(self.bins_of(rgb[::step, ::step])))

    def amounts(self, rows: NDArray[Any]) -> Floats:
        return np.asarray(_SHARES.take(rows), np.float32)

    def vectors(self, rows: NDArray[Any], context: Context) -> NDArray[Any]:
        if context.options.bins == 256:
            return rows
        order, starts = _unification(context.options.bins)
        return _coded(np.add.reduceat(self.amounts(rows[:, order]), starts, axis=1))


def window_shares(bins: NDArray[np.intp]) -> NDArray[np.float64]:
    """For each of 256 bins, the share of windows that hold it."""
    # Each pixel is a set of 256 bits. Three doublings along each axis unite a window's sets.
    sets = np.packbits(np.eye(256, dtype=np.bool_), axis=1).view(np.uint64)
    windows = sets[bins]
    for _ in range(2):
        for reach in (1, 2, 4):
            overlap = min(reach, len(windows) - 1)
            windows = windows[overlap:] | windows[: len(windows) - overlap]
        windows = windows.swapaxes(0, 1)
    words = windows.reshape(-1, 4)
    tallies = [np.bincount(column, minlength=256) for column in words.copy().view(np.uint8).T]
    counts = np.array(tallies) @ np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    return np.asarray(counts.ravel() / len(words))


def _coded(shares: NDArray[Any]) -> NDArray[np.uint8]:
    codes = np.minimum(np.interp(shares, _CODED_SHARES, _CODES), 255)
    return np.where(shares > 0, codes, 0).astype(np.uint8)


@cache
def _unification(bins: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The 256 bins, ordered by the coarser bins that they join, and where each of those starts."""
    joined: list[int] = []
    for space, (hues, sums) in enumerate(_LEVELS[bins]):
        if (bins, space) != (32, 3):
            first = max(joined, default=-1) + 1
        hue, level = np.divmod(np.arange(_HUES[space] * _SUMS[space]), _SUMS[space])
        joined += list(first + hue * hues // _HUES[space] * sums + level * sums // _SUMS[space])
    order = np.argsort(joined, kind="stable")
    return order, np.searchsorted(np.sort(joined), np.arange(bins))
