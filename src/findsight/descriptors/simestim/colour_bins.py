"""The 125 colours that regions count their pixels in, and how alike they are."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.colour_spaces import Colours, to_luv

BINS = 125
LARGEST_GAP = 274.6  # in CIELUV, between any two colours of sRGB

_ROUNDS = 10


class ColourBins(NamedTuple):
    table: NDArray[np.intp]  # (32, 32, 32): the bin for the top five bits of red, green and blue
    affinity: NDArray[np.float64]  # (BINS, BINS): 1 − distance / LARGEST_GAP


@cache
def colour_bins() -> ColourBins:
    """By k-means in CIELUV over evenly spaced colours."""
    colours, centres = _evenly_spaced(32), _evenly_spaced(5)
    nearest = _nearest(colours, centres)
    for _ in range(_ROUNDS):
        sums = np.array([np.bincount(nearest, channel, BINS) for channel in colours.T]).T
        centres = (sums / np.bincount(nearest, minlength=BINS)[:, None]).astype(np.float32)
        nearest = _nearest(colours, centres)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2).astype(np.float64)
    return ColourBins(nearest.reshape(32, 32, 32), 1 - gaps / LARGEST_GAP)


def _evenly_spaced(steps: int) -> Colours:
    return to_luv((np.indices((steps,) * 3).reshape(3, -1).T + 0.5) * 256 / steps)


def _nearest(colours: Colours, centres: Colours) -> NDArray[np.intp]:
    # In float64, so that every processor's rounding gives the same bins.
    closeness = colours @ centres.T.astype(np.float64)
    closeness -= np.square(centres, dtype=np.float64).sum(axis=1) / 2
    return np.asarray(closeness.argmax(axis=1))
