"""Bound every candidate from compact codes, and score exactly only those that may be hits."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Protocol

import numpy as np

from findsight.catalogue.node_table import Ids, Mask
from findsight.search.fusion import Strengths, to_scores, to_strength

# Up to this many nodes, scoring all takes a few milliseconds and spares loading the scan.
SMALL_LIBRARY = 30_000
_FEW_CANDIDATES = 4_000
_SIFTED_FOR_A_SCAN = 50  # a scan costs as much as sifting one node in so many
_POOL = 3_000  # of the highest bounds, set aside after the scan
_STRIDE = 251  # of the sample from which the pool's cut-off is judged
_NOT_WORTH_SIFTING = 600
_PROMISING = 24  # scored to find a floor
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


class Scored:
    """The nodes that are scored so far. `count` of them, and so all hits, reach `floor`."""

    def __init__(self, scorer: Scorer, count: int) -> None:
        self._scorer, self._count = scorer, count
        self.nodes: Ids = np.empty(0, np.int64)
        self.strengths: Strengths = np.empty(0, np.float32)
        self.floor = -np.inf

    def add(self, nodes: Ids) -> None:
        new = np.setdiff1d(nodes, self.nodes, assume_unique=True) if len(self.nodes) else nodes
        if len(new):
            self.nodes = np.append(self.nodes, new)
            self.strengths = np.append(self.strengths, self._scorer.score(new))

    def contenders(self, nodes: Ids, bounds: Strengths) -> Ids:
        """Those that may be hits, after the most promising have raised the floor."""
        self.add(nodes[bounds >= _nth_largest(bounds, _PROMISING + 2 * self._count)])
        self.floor = _nth_largest(self.strengths, max(self._count, 1)) - _ROUNDING
        return nodes[bounds >= self.floor]


def best(scorer: Scorer, mask: Mask, count: int, *, exact: bool = False) -> Ranking:
    """The `count` strongest nodes of `mask`."""
    passing = int(np.count_nonzero(mask))
    if exact or scorer.depth or _is_small(mask, passing):
        nodes, unscored = _shortlist(scorer, mask, count, exact)
        strengths = scorer.score(nodes)
        return _strongest(
            nodes, strengths, count, unscored + np.count_nonzero(~np.isnan(strengths))
        )
    scored = Scored(scorer, count)
    if passing < len(mask) // _SIFTED_FOR_A_SCAN:
        bounds = scorer.sift(nodes := np.flatnonzero(mask))
        scored.add(scored.contenders(nodes, bounds))
    else:
        scanned = (
            scorer.scan_for_best(mask, count) if isinstance(scorer, Shortlister) else scorer.scan()
        )
        # Passes over all nodes are the costly ones. This one usually finds all that matter.
        cut_off = _nth_largest(scanned[::_STRIDE][mask[::_STRIDE]], (_POOL + 8 * count) // _STRIDE)
        bounds = scanned[nodes := _not_below(scanned, cut_off, mask)]
        nodes = scored.contenders(nodes, bounds)
        if scored.floor < cut_off:
            nodes = _not_below(scanned, scored.floor, mask)
        if len(nodes) > _NOT_WORTH_SIFTING:
            nodes = scored.contenders(nodes, scorer.sift(nodes))
        scored.add(nodes)
    total = passing - np.count_nonzero(np.isnan(bounds))
    return _strongest(scored.nodes, scored.strengths, count, total)


def all_from(scorer: Scorer, mask: Mask, min_score: float, *, exact: bool = False) -> Ranking:
    """Every node of `mask` that scores at least `min_score`."""
    if exact or scorer.depth or _is_small(mask, int(np.count_nonzero(mask))):
        nodes, _ = _shortlist(scorer, mask, 0, exact)
    else:
        floor = to_strength(min_score) - _ROUNDING
        scanned = (
            scorer.scan_from(mask, floor) if isinstance(scorer, Shortlister) else scorer.scan()
        )
        nodes = _not_below(scanned, floor, mask)
        if len(nodes) > _NOT_WORTH_SIFTING:
            nodes = nodes[scorer.sift(nodes) >= floor]
    strengths = scorer.score(nodes)
    passed = to_scores(strengths) >= min_score
    return _strongest(nodes[passed], strengths[passed], len(nodes), total=passed.sum())


def _is_small(mask: Mask, passing: int) -> bool:
    return len(mask) <= SMALL_LIBRARY or passing <= _FEW_CANDIDATES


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


def _not_below(bounds: Strengths, floor: float, mask: Mask) -> Ids:
    """That includes the nodes of which nothing is known, since NaN is not below anything."""
    from findsight.store.scan_kernel import list_not_below  # Numba is slow to import

    nodes, bounds = np.empty(len(mask), np.int64), np.ascontiguousarray(bounds, np.float32)
    return nodes[: list_not_below(bounds, np.float32(floor), mask, nodes)]


def _strongest(nodes: Ids, strengths: Strengths, count: int, total: np.integer | int) -> Ranking:
    """Equal strengths come in the order of their ids."""
    leading = np.flatnonzero(strengths >= _nth_largest(strengths, count))
    order = leading[np.lexsort((nodes[leading], -strengths[leading]))][:count]
    return Ranking(nodes[order], strengths[order], int(total))


def _nth_largest(values: Strengths, n: int) -> float:
    values = values[~np.isnan(values)]
    return float(np.partition(values, -n)[-n]) if 0 < n <= len(values) else -np.inf
