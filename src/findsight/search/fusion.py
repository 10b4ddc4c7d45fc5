"""How the strengths of a query's parts become one, and how a strength becomes a score."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from findsight.search.query import Combination, Query

Strengths = NDArray[np.float32]
"""See `descriptors.base`. NaN means that nothing is known of an item, and keeps it out."""

GOOD_SCORE = 0.5
_GOOD_STRENGTH = 0.7
_STEEPNESS = 5
_VETO = 1e6  # an unwanted part's weight, beyond which the sum would only overflow


def fuse(query: Query, strengths_of: Callable[[Query, int], Strengths], side: int = 1) -> Strengths:
    """The strengths of `query`, from those of its leaves.

    A leaf is told its side: -1 where it is subtracted, so that its lower bound is the one needed.
    """
    if not isinstance(query, Combination):
        return strengths_of(query, side)
    if query.operator != "sum":
        combine = np.minimum if query.operator == "all" else np.fmax
        return reduce(combine, (fuse(part, strengths_of, side) for _, part in query.parts))
    # The wanted parts are averaged. With only unwanted ones, everything starts as a match.
    wanted = sum(weight for weight, _ in query.parts if weight > 0)
    total = np.array(not wanted and any(weight for weight, _ in query.parts), np.float32)
    for weight, part in query.parts:
        strengths = fuse(part, strengths_of, -side if weight < 0 else side)
        if weight < 0:
            # Being unlike an unwanted thing does not make a picture a better match.
            strengths = np.maximum(strengths, 0)
        total = total + max(weight / (wanted or 1), -_VETO) * strengths
    return total


def to_scores(strengths: Strengths) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(_STEEPNESS / 2 * (strengths.astype(np.float64) - _GOOD_STRENGTH))


def to_strength(score: float) -> float:
    odds = min(max(2 * score - 1, -1 + 1e-16), 1 - 1e-15)
    return _GOOD_STRENGTH + 2 / _STEEPNESS * math.atanh(odds) if score else -math.inf
