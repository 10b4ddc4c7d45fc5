"""One thing and then another: each shot is as strong as the weaker of it and its best follower."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.timeline import Timeline
from findsight.search.comparison import Comparison
from findsight.search.fusion import Strengths

if TYPE_CHECKING:
    from findsight.search.tree import Tree


@dataclass(frozen=True)
class SequenceLeaf:
    """Minimum and maximum keep bounds as bounds, so both halves are fused before any cut."""

    timeline: Timeline
    first: Tree
    second: Tree
    within: float

    @property
    def comparisons(self) -> list[Comparison]:
        return self.first.comparisons + self.second.comparisons

    @property
    def depth(self) -> int | None:
        return max(filter(None, (self.first.depth, self.second.depth)), default=None)

    def scan(self, side: int = 1) -> Strengths:
        return self._joined(
            np.arange(len(self.timeline.places)),
            lambda half, nodes: half.fused(lambda leaf, own: leaf.scan(own), side)[nodes],
        )

    def sift(self, nodes: Ids, side: int = 1) -> Strengths:
        return self._joined(
            nodes, lambda half, some: half.fused(lambda leaf, own: leaf.sift(some, own), side)
        )

    def score(self, nodes: Ids) -> Strengths:
        return self._joined(nodes, lambda half, some: half.score(some))

    def follower(self, node: int) -> int | None:
        """The shot after `node` that matches the second half best."""
        places = self.timeline.places[[node]]
        [low], [high] = self.timeline.following(places, self.within)
        nodes = self.timeline.nodes[low:high] if places[0] >= 0 else places[:0]
        strengths = self.second.score(nodes) if len(nodes) else np.full(1, np.nan)
        return None if np.isnan(strengths).all() else int(nodes[np.nanargmax(strengths)])

    def _joined(self, nodes: Ids, of_half: Callable[[Tree, Ids], Strengths]) -> Strengths:
        strengths = np.full(len(nodes), np.nan, np.float32)
        shots = np.flatnonzero(self.timeline.places[nodes] >= 0)
        low, high = self.timeline.following(self.timeline.places[nodes[shots]], self.within)
        shots, low, high = shots[low < high], low[low < high], high[low < high]
        if len(shots):
            size = int(high.max()) + 1
            ranges_open = np.cumsum(np.bincount(low, None, size) - np.bincount(high, None, size))
            needed = np.flatnonzero(ranges_open)
            later = of_half(self.second, self.timeline.nodes[needed])
            best = range_maxima(later, np.searchsorted(needed, low), np.searchsorted(needed, high))
            strengths[shots] = np.minimum(of_half(self.first, nodes[shots]), best)
        return strengths


def range_maxima(values: Strengths, low: Ids, high: Ids) -> Strengths:
    """The largest known value in each range. Two windows of some width 2ⁿ cover any range."""
    maxima = np.full(len(low), np.nan, np.float32)
    lengths, width = high - low, 1
    while width <= lengths.max(initial=0):
        due = np.flatnonzero((width <= lengths) & (lengths < 2 * width))
        maxima[due] = np.fmax(values[low[due]], values[high[due] - width])
        values, width = np.fmax(values[:-width], values[width:]), 2 * width
    return maxima
