"""The cheapest one-to-one assignment of a query's regions to those of one level of a picture.

The penalty of an unmatched region depends on which regions the others leave free, so this is no
linear assignment problem. It is solved by branch and bound.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel
from findsight.descriptors.distances import Floats

UNMATCHED = -1
UNASSIGNED, NEAREST, CONSTANT = range(3)  # what an unmatched region's penalty is taken from

_MOST_STEPS = 20_000  # for one level; the best found by then stands
_UNTRIED = -2


class Rules(NamedTuple):
    threshold: float  # τ: only regions nearer than this may be matched
    penalty_weight: float
    penalty: float  # P: the largest distance that a penalty is taken from
    penalty_from: int


@kernel()
def match_pictures(
    distances: Floats, in_level: NDArray[np.bool_], shares: Floats, rules: Rules
) -> tuple[Floats, NDArray[np.intp]]:
    """Each picture's cost in its best level, and the partners (pictures, wanted) in that level.

    `distances` is (pictures, wanted, regions), and `in_level` (pictures, levels, regions). The
    search is quickest if the `shares` of the wanted regions descend.
    """
    costs = np.empty(len(distances), np.float32)
    partners = np.full(distances.shape[:2], UNMATCHED, np.intp)
    for picture in range(len(distances)):
        least = np.inf
        for members in in_level[picture]:
            if members.any():
                least = _improve(
                    distances[picture], members, shares, rules, least, partners[picture]
                )
        costs[picture] = least
    return costs, partners


@kernel()
def _improve(
    distances: Floats,
    members: NDArray[np.bool_],
    shares: Floats,
    rules: Rules,
    least: float,
    best: NDArray[np.intp],
) -> float:
    """The lower of `least` and this level's cost. A cheaper assignment is written to `best`."""
    free = members.copy()
    partners = np.full(len(shares), _UNTRIED, np.intp)
    if _bound(distances, members, free, shares, rules, partners) >= least:
        return least
    depth = 0
    for _ in range(_MOST_STEPS):
        tried = partners[depth]
        if tried == UNMATCHED:  # which is tried last
            partners[depth] = _UNTRIED
            depth -= 1
            if depth < 0:
                break
            continue
        partners[depth] = _next_partner(distances[depth], free, tried, rules.threshold)
        if tried >= 0:
            free[tried] = True
        if partners[depth] >= 0:
            free[partners[depth]] = False
        cost = _bound(distances, members, free, shares, rules, partners)
        if cost < least and depth + 1 < len(shares):
            depth += 1
        elif cost < least:
            least = cost
            for wanted in range(len(shares)):
                best[wanted] = partners[wanted]
    return least


@kernel()
def _next_partner(distances: Floats, free: NDArray[np.bool_], tried: int, threshold: float) -> int:
    """The nearest free region that comes after `tried`, by distance and then by number."""
    passed = (distances[tried], tried) if tried >= 0 else (np.float32(-1), tried)
    partner, least = UNMATCHED, threshold
    for region in range(len(free)):
        if free[region] and distances[region] < least and (distances[region], region) > passed:
            partner, least = region, distances[region]
    return partner


@kernel()
def _bound(
    distances: Floats,
    members: NDArray[np.bool_],
    free: NDArray[np.bool_],
    shares: Floats,
    rules: Rules,
    partners: NDArray[np.intp],
) -> float:
    """The least that any completion of `partners` costs, which is exact once all are decided."""
    total = 0.0
    for wanted, partner in enumerate(partners):
        if partner >= 0:
            total += shares[wanted] * distances[wanted, partner]
            continue
        nearest_free = _least(distances[wanted], free)
        if rules.penalty_from == UNASSIGNED:
            cost = rules.penalty_weight * min(rules.penalty, nearest_free)
        elif rules.penalty_from == NEAREST:
            cost = rules.penalty_weight * _least(distances[wanted], members)
        else:
            cost = rules.penalty
        if partner == _UNTRIED and nearest_free < rules.threshold:
            cost = min(cost, nearest_free)
        total += shares[wanted] * cost
    return total


@kernel(inline="always")
def _least(distances: Floats, among: NDArray[np.bool_]) -> float:
    least = np.inf
    for region in range(len(among)):
        if among[region]:
            least = min(least, distances[region])
    return least
