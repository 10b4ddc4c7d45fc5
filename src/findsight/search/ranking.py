"""Estimate every candidate, then score the most promising exactly."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from findsight.catalogue.node_table import Ids, Mask
from findsight.search.fusion import Strengths, to_scores

# Up to this many nodes, scoring all takes a few milliseconds and spares loading the scan.
_SMALL_LIBRARY = 30_000
# A shortlist grows with the root of the candidates, and with the hits that are wanted.
_SHORTLIST_PER_ROOT = 4
_SHORTLIST_PER_HIT = 50
_SHORTEST_LIST = 1_000
_SAMPLE_SIZE = 200  # of the shortlist's members, from which its cut-off is judged


class Scorer(Protocol):
    def estimate(self) -> Strengths:
        """Rough strengths, by node id."""

    def score(self, nodes: Ids) -> Strengths:
        """Exact strengths of `nodes`."""


class Ranking(NamedTuple):
    nodes: Ids  # best first
    strengths: Strengths
    total: int  # of candidates that have a place in the whole ranking


def best(scorer: Scorer, mask: Mask, count: int, *, exact: bool = False) -> Ranking:
    """The `count` strongest nodes of `mask`."""
    shortlists = _Shortlists(scorer, mask, exact)
    nodes = shortlists.for_hits(count)
    strengths = scorer.score(nodes)
    unknown = int(np.isnan(strengths).sum())
    return Ranking(*_strongest(nodes, strengths, count), shortlists.candidates - unknown)


def all_from(scorer: Scorer, mask: Mask, min_score: float, *, exact: bool = False) -> Ranking:
    """Every node of `mask` that scores at least `min_score`."""
    shortlists = _Shortlists(scorer, mask, exact)
    expected = 0
    while True:
        nodes = shortlists.for_hits(expected)
        strengths = scorer.score(nodes)
        passed = to_scores(strengths) >= min_score
        found = int(passed.sum())
        if shortlists.length_for(found) <= shortlists.length_for(expected):
            return Ranking(*_strongest(nodes[passed], strengths[passed], found), found)
        expected = found


class _Shortlists:
    def __init__(self, scorer: Scorer, mask: Mask, exact: bool) -> None:
        self._scorer = scorer
        self._mask = mask
        self._everything = exact or len(mask) <= _SMALL_LIBRARY
        self._estimates: Strengths | None = None
        self.candidates = int(np.count_nonzero(mask))

    def length_for(self, hits: int) -> int:
        """It grows in large steps, so that neighbouring pages come from the same shortlist."""
        length = max(_SHORTEST_LIST, _SHORTLIST_PER_ROOT * math.isqrt(self.candidates))
        while length < min(hits * _SHORTLIST_PER_HIT, self.candidates):
            length *= 4
        return self.candidates if self._everything else min(length, self.candidates)

    def for_hits(self, hits: int) -> Ids:
        length = self.length_for(hits)
        if length == self.candidates:
            return np.flatnonzero(self._mask)
        if self._estimates is None:
            self._estimates = self._scorer.estimate()
            self._mask = self._mask & ~np.isnan(self._estimates)
            self.candidates = int(np.count_nonzero(self._mask))
        # A cut-off taken from a sample saves partitioning all the estimates.
        for stride in (max(1, length // _SAMPLE_SIZE), 1):
            sample = self._estimates[::stride][self._mask[::stride]]
            cut_off = _nth_largest(sample, length // stride)
            nodes = np.flatnonzero((self._estimates >= cut_off) & self._mask)
            if len(nodes) >= 0.8 * length:
                break
        return nodes


def _strongest(nodes: Ids, strengths: Strengths, count: int) -> tuple[Ids, Strengths]:
    """`nodes` ascend, so equal strengths come in the order of their ids."""
    leading = np.flatnonzero(strengths >= _nth_largest(strengths[~np.isnan(strengths)], count))
    order = leading[np.argsort(-strengths[leading], kind="stable")][:count]
    return nodes[order], strengths[order]


def _nth_largest(values: Strengths, n: int) -> float:
    return float(np.partition(values, -n)[-n]) if 0 < n <= len(values) else -np.inf
