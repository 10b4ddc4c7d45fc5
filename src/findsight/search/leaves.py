"""The strengths of one leaf of a query."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from findsight.catalogue.keyframes import best_of
from findsight.catalogue.keywords import KeywordMatches
from findsight.catalogue.node_table import Ids, NodeTable
from findsight.core.boxes import Outline
from findsight.search.comparison import Comparison
from findsight.search.fusion import Strengths

# Holding every word makes an item a good match whatever it shows, but a weaker one than a picture
# that plainly shows the words. Being named by them beats everything.
# By prominence: words buried in a long page only just make a good match, and scattered ones do not.
_ALL_WORDS_STRENGTH = np.array([0.8, 0.71, 0.5], np.float32)
_WEIGHT_OF_LOOKS = np.array([0.5, 0.1, 0.1], np.float32)
_NAMED_STRENGTH = 3.0
_NAMED_STRENGTH_OF_A_PART = 1.5  # so that it does not drown the other parts and their weights
# A scan lifts the many nodes with less than this share of the words all alike, by a bound.
_STRAY_SHARE = 0.2
_STRAY_LIFT = 2 * _STRAY_SHARE**3


@dataclass(frozen=True)
class Leaf:
    table: NodeTable
    comparisons: list[Comparison]
    keywords: KeywordMatches | None = None
    is_whole_query: bool = True

    @property
    def depth(self) -> int | None:
        return max((c.depth for c in self.comparisons if c.depth), default=None)

    def scan(self, side: int = 1) -> Strengths:
        """`side` is 1 for upper bounds, and -1 for the lower bounds that an unwanted leaf needs."""
        pictures = self.table.every_picture
        strengths = self._blend(len(pictures), (c.scan(pictures, side) for c in self.comparisons))
        strengths = best_of(strengths, self.table.keyframes.shots)
        if (matches := self.keywords) is not None and matches.found.any():
            telling = matches.found > int(_STRAY_SHARE * matches.length)
            nodes = np.flatnonzero(telling | np.isnan(strengths))
            lifted = self._with_words(strengths[nodes], nodes)
            if side > 0:
                strengths += _STRAY_LIFT
            strengths[nodes] = lifted
        return strengths

    def sift(self, nodes: Ids, side: int = 1) -> Strengths:
        return self._worded(nodes, lambda comparison, pictures: comparison.sift(pictures, side))

    def score(self, nodes: Ids) -> Strengths:
        return self._worded(nodes, Comparison.score)

    def looks(self, pictures: Ids) -> Strengths:
        """The strengths of `pictures`, with no regard to words."""
        return self._blend(len(pictures), (c.score(pictures) for c in self.comparisons))

    def _worded(self, nodes: Ids, compare: Callable[[Comparison, Ids], Strengths]) -> Strengths:
        others, owners = self.table.keyframes.of(nodes)
        pictures = np.append(self.table.picture[nodes], others)
        parts = (compare(comparison, pictures) for comparison in self.comparisons)
        strengths = best_of(self._blend(len(pictures), parts), owners)
        return strengths if self.keywords is None else self._with_words(strengths, nodes)

    def _with_words(self, visual: Strengths, nodes: Ids) -> Strengths:
        matches = self.keywords
        assert matches is not None
        # Cubed, a stray "the" or "with" counts for next to nothing.
        coverage = matches.found[nodes].astype(np.float32) / matches.length
        share = coverage * coverage * coverage
        seen = np.where(np.isnan(visual) & (coverage > 0), 0, visual)
        # Words close only part of the gap to a strong match, so looks still order equal words.
        level = matches.prominence[nodes]
        strong = _ALL_WORDS_STRENGTH[level] + _WEIGHT_OF_LOOKS[level] * np.maximum(seen, 0)
        lifted: Strengths = seen + share * np.maximum(0, strong - seen)
        named = _NAMED_STRENGTH if self.is_whole_query else _NAMED_STRENGTH_OF_A_PART
        is_named = matches.is_named[nodes]
        lifted[is_named] = named + seen[is_named] / 10
        return lifted

    def _blend(self, count: int, parts: Iterable[Strengths]) -> Strengths:
        weights = [comparison.weight for comparison in self.comparisons]
        if len(weights) == 1:
            return next(iter(parts))
        blend = np.full(count, 0 if weights else np.nan, np.float32)
        for weight, part in zip(weights, parts, strict=True):
            blend += weight / sum(weights) * part
        return blend


@dataclass(frozen=True)
class RankedLeaf:
    """A leaf whose strengths are all known beforehand, such as one that is fused by rank."""

    strengths: Strengths
    comparisons: list[Comparison]
    depth = None

    def scan(self, side: int = 1) -> Strengths:
        return self.strengths

    def sift(self, nodes: Ids, side: int = 1) -> Strengths:
        return self.strengths[nodes]

    score = sift


@dataclass(frozen=True)
class RegionLeaf(RankedLeaf):
    outlines: dict[int, tuple[Outline, ...]]  # by picture id
    notice: str | None
