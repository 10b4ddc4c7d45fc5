"""Who is nearest under each weighting of the descriptors (Heesch and Rüger's NN^k).

Strengths have the shape (descriptors, candidates), and weightings (count, descriptors).
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.distances import Floats
from findsight.descriptors.products import serial_product

_FINEST = 20  # steps from a weight of 0 to one of 1


class Win(NamedTuple):
    candidate: int
    ring: int
    support: float
    centroid: Floats


@cache
def lattice(descriptors: int, most: int = 500) -> Floats:
    """Evenly spaced weightings that add up to 1: up to `most`, but always every pair's half."""
    fitting = (s for s in range(_FINEST, 2, -1) if math.comb(s + descriptors - 1, s) <= most)
    steps = next(fitting, 2)
    shares = combinations_with_replacement(range(descriptors), steps)
    return np.array([np.bincount(s, minlength=descriptors) / steps for s in shares], np.float32)


def leaders(strengths: Floats, weightings: Floats, depth: int) -> NDArray[np.int64]:
    """The candidates that are among the best `depth` under any of the weightings."""
    if depth >= strengths.shape[1]:
        return np.arange(strengths.shape[1])
    leads = np.zeros(strengths.shape[1], np.bool_)
    for weights in weightings:
        fused = np.einsum("d,dc->c", weights, strengths)
        leads |= fused >= np.partition(fused, -depth)[-depth]
    return np.flatnonzero(leads)


def wins(strengths: Floats) -> Iterator[Win]:
    """The winners by falling support, then those who win without them, and so on.

    A few descriptors give only a few winners, which would leave little to browse.
    """
    weightings = lattice(len(strengths))
    fused = serial_product(weightings, strengths)
    ring, left = 0, strengths.shape[1]
    while left:
        best = fused.argmax(axis=1)
        winners, counts = np.unique(best, return_counts=True)
        ring, left = ring + 1, left - len(winners)
        for place in np.argsort(-counts, kind="stable"):
            won = weightings[best == winners[place]]
            yield Win(int(winners[place]), ring, len(won) / len(weightings), won.mean(axis=0))
        fused[:, winners] = -np.inf
