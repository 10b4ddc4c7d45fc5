"""Bound every candidate from compact codes, and score exactly only those that may be hits."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Protocol

import numpy as np

from findsight.catalogue.node_table import Ids, Mask
from findsight.search.fusion import Strengths, to_scores, to_strength

# Up to this many nodes, scoring all takes a few milliseconds and spares loading the scan.
SMALL_LIBRARY = 30_000
_FEW_CANDIDATES = 4_000
_POOL = 3_000  # of the highest bounds, set aside after the scan
_STRIDE = 251  # of the sample from which the pool's cut-off is judged
_NOT_WORTH_SIFTING = 1500
_PROMISING = 40  # scored to find a floor
_ROUNDING = 1e-4  # by which a bound that should be exact may be too low


class Scorer(Protocol):
    """Three steps, each closer and costlier. A bound is rarely below the true strength."""

    @property
    def depth(self) -> int | None:
        """If set, the scan only estimates, and this many of its best go straight to be scored."""

    def scan(self) -> Strengths:
        """A bound for every node, by id."""

    def sift(self, nodes: Ids) -> Strengths:
        """Tighter bounds for `nodes`."""

    def score(self, nodes: Ids) -> Strengths:
        """The strengths of `nodes`."""


class Shortlister(ABC):
    """A scorer whose scan is done elsewhere, so that it pays to bring back only what matters.

    These give what `scan` gives, or less for a node that cannot be a hit.
    """

    @abstractmethod
    def scan_for_best(self, mask: Mask, count: int) -> Strengths: ...

    @abstractmethod
    def scan_from(self, mask: Mask, floor: float) -> Strengths: ...


class Ranking(NamedTuple):
    nodes: Ids  # best first
    strengths: Strengths
    total: int  # of candidates that have a place in the whole ranking


def best(scorer: Scorer, mask: Mask, count: int, *, exact: bool = False) -> Ranking:
    """The `count` strongest nodes of `mask`."""
    if exact or scorer.depth or _is_small(mask):
        nodes, unscored = _shortlist(scorer, mask, count, exact)
        strengths = scorer.score(nodes)
        return _strongest(
            nodes, strengths, count, unscored + np.count_nonzero(~np.isnan(strengths))
        )
    scanned = (
        scorer.scan_for_best(mask, count) if isinstance(scorer, Shortlister) else scorer.scan()
    )
    # Passes over all nodes are the costly ones. This one usually finds all that matter, and also
    # those of which nothing is known, since NaN is not below anything.
    cut_off = _nth_largest(scanned[::_STRIDE][mask[::_STRIDE]], (_POOL + 8 * count) // _STRIDE)
    nodes = np.flatnonzero(mask > (scanned < cut_off))
    bounds = scanned[nodes]
    total = np.count_nonzero(mask) - np.count_nonzero(np.isnan(bounds))

    first, floor = find_floor(scorer, nodes, bounds, count)
    nodes = nodes[bounds >= floor] if floor >= cut_off else _reaching(scanned, floor, mask)
    # Those that set the floor stay in, so that a failed bound cannot leave too few hits.
    nodes = np.sort(np.append(first, _sifted(scorer, nodes, floor)))
    nodes = nodes[np.append(True, nodes[1:] != nodes[:-1])[: len(nodes)]]
    return _strongest(nodes, scorer.score(nodes), count, total)


def all_from(scorer: Scorer, mask: Mask, min_score: float, *, exact: bool = False) -> Ranking:
    """Every node of `mask` that scores at least `min_score`."""
    if exact or scorer.depth or _is_small(mask):
        nodes, _ = _shortlist(scorer, mask, 0, exact)
    else:
        floor = to_strength(min_score) - _ROUNDING
        scanned = (
            scorer.scan_from(mask, floor) if isinstance(scorer, Shortlister) else scorer.scan()
        )
        nodes = _sifted(scorer, _reaching(scanned, floor, mask), floor)
    strengths = scorer.score(nodes)
    passed = to_scores(strengths) >= min_score
    return _strongest(nodes[passed], strengths[passed], len(nodes), total=passed.sum())


def _is_small(mask: Mask) -> bool:
    return len(mask) <= SMALL_LIBRARY or bool(np.count_nonzero(mask) <= _FEW_CANDIDATES)


def _shortlist(scorer: Scorer, mask: Mask, count: int, exact: bool) -> tuple[Ids, int]:
    """All nodes of `mask`, or the best estimates where there is a depth; and how many are left."""
    nodes = np.flatnonzero(mask)
    depth = scorer.depth if scorer.depth and not exact else len(nodes)
    while depth < min(2 * count, len(nodes)):  # in steps, so that near pages share a shortlist
        depth *= 4
    if depth >= len(nodes):
        return nodes, 0
    estimates = scorer.scan()[nodes]
    leading = nodes[estimates >= _nth_largest(estimates, depth)]
    return leading, int(np.count_nonzero(~np.isnan(estimates))) - len(leading)


def find_floor(scorer: Scorer, nodes: Ids, bounds: Strengths, count: int) -> tuple[Ids, float]:
    """`count` strong nodes, and the strength that they and therefore all hits reach."""
    promising = nodes[bounds >= _nth_largest(bounds, _PROMISING + 2 * count)]
    strengths = scorer.score(promising)
    floor = _nth_largest(strengths, max(count, 1))
    return promising[strengths >= floor], floor - _ROUNDING


def _sifted(scorer: Scorer, nodes: Ids, floor: float) -> Ids:
    return nodes if len(nodes) <= _NOT_WORTH_SIFTING else nodes[scorer.sift(nodes) >= floor]


def _reaching(bounds: Strengths, floor: float, mask: Mask) -> Ids:
    reaches = bounds >= floor
    reaches &= mask
    return np.flatnonzero(reaches)


def _strongest(nodes: Ids, strengths: Strengths, count: int, total: np.integer | int) -> Ranking:
    """Equal strengths come in the order of their ids."""
    leading = np.flatnonzero(strengths >= _nth_largest(strengths, count))
    order = leading[np.lexsort((nodes[leading], -strengths[leading]))][:count]
    return Ranking(nodes[order], strengths[order], int(total))


def _nth_largest(values: Strengths, n: int) -> float:
    values = values[~np.isnan(values)]
    return float(np.partition(values, -n)[-n]) if 0 < n <= len(values) else -np.inf
