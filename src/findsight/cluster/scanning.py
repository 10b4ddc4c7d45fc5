"""`serve --cluster`: workers scan, and this process merges, scores and ranks.

Each bound is the very number that one machine finds, and ranking does the same with it. So the
hits are the same too.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids, Mask
from findsight.cluster.connection import connected
from findsight.cluster.shard import Answer, Cut, Question
from findsight.cluster.shards import Shards
from findsight.search import ranking
from findsight.search.comparison import Comparison
from findsight.search.engine import Engine
from findsight.search.feedback import Taught
from findsight.search.fusion import Strengths
from findsight.search.leaves import Leaf
from findsight.store.column import Column
from findsight.store.folder import Store

_SHORTLIST = 1024  # rows of each segment, and more for each hit that is wanted
_MORE_FOR_A_HIT = 8


@contextmanager
def sharded(address: str, store: Store, engine: Engine) -> Iterator[Shards]:
    with connected(address) as cluster, closing(Shards(cluster, store)) as shards:
        before, engine.spread = engine.spread, partial(_spread, shards)
        try:
            yield shards
        finally:
            engine.spread = before


@dataclass(frozen=True)
class _Delegated(Comparison):
    """One whose scan is done in another way."""

    scanner: Callable[[Ids, int], Strengths]

    @classmethod
    def of(cls, plain: Comparison, scanner: Callable[[Ids, int], Strengths]) -> Comparison:
        return cls(plain.descriptor, plain.column, plain.probes, plain.weight, scanner)

    def scan(self, pictures: Ids, side: int) -> Strengths:
        return self.scanner(pictures, side)


def _spread(shards: Shards, taught: Taught) -> ranking.Scorer:
    """Parts are fused before any cut, so a query of several needs every bound of each."""
    leaves = [*(taught.tree.leaves.values() if taught.tree else ()), taught.correction]
    for leaf in leaves:
        if isinstance(leaf, Leaf):
            leaf.comparisons[:] = [
                _Delegated.of(c, partial(_scan_whole, shards, c)) for c in leaf.comparisons
            ]
    sole = _sole_leaf(taught)
    return _Shortlists(shards, taught, sole) if sole else taught


def _sole_leaf(taught: Taught) -> Leaf | None:
    """The leaf whose one bounded comparison decides the ranking, if there is such a thing."""
    tree = taught.tree
    if tree is None or len(tree.leaves) > 1 or taught.correction or len(taught.pinned):
        return None
    [leaf] = tree.leaves.values()
    samples = np.array([-1, 0.5, 2], np.float32)
    is_as_it_stands = np.array_equal(tree.fused(lambda *_: samples), samples)  # not subtracted
    is_bounded = isinstance(leaf, Leaf) and len(leaf.comparisons) == 1 and leaf.depth is None
    return leaf if isinstance(leaf, Leaf) and is_bounded and is_as_it_stands else None


def _scan_whole(shards: Shards, comparison: Comparison, pictures: Ids, side: int) -> Strengths:
    column, question = comparison.column, _question(comparison, side)
    if not shards.hold_some_of(column, question):
        return comparison.scan(pictures, side)
    return _merged(column, shards.ask(column, question, [None] * len(column.segments)), pictures)


class _Shortlists(ranking.Shortlister):
    """The filter goes to the workers, and only their best rows come back."""

    depth = None

    def __init__(self, shards: Shards, taught: Taught, leaf: Leaf) -> None:
        self._shards, self._taught, self._leaf = shards, taught, leaf
        [self._comparison] = leaf.comparisons
        self._question = _question(self._comparison, side=1)

    def scan(self) -> Strengths:
        return self._taught.scan()

    def sift(self, nodes: Ids) -> Strengths:
        return self._taught.sift(nodes)

    def score(self, nodes: Ids) -> Strengths:
        return self._taught.score(nodes)

    def scan_for_best(self, mask: Mask, count: int) -> Strengths:
        bounds, ceiling = self._shortlists(mask, _SHORTLIST + _MORE_FOR_A_HIT * count, -np.inf)
        if ceiling == -np.inf:
            return bounds
        nodes = np.flatnonzero(mask & (bounds > -np.inf))
        scored = ranking.Scored(self, count)
        scored.contenders(nodes, bounds[nodes])
        # Under the ceiling, a row that was left out may still be a hit.
        return bounds if scored.floor >= ceiling else self.scan_from(mask, scored.floor)

    def scan_from(self, mask: Mask, floor: float) -> Strengths:
        return self._shortlists(mask, None, floor)[0]

    def _shortlists(self, mask: Mask, most: int | None, floor: float) -> tuple[Strengths, float]:
        """Bounds by node, and a ceiling for those that no shard has listed."""
        leaf, column = self._leaf, self._comparison.column
        if not self._shards.hold_some_of(column, self._question):
            return self.scan(), -np.inf
        # Words lift a node, so how low its bound is says nothing.
        worded = leaf.keywords.found > 0 if leaf.keywords else np.zeros_like(mask)
        allowed, required = self._by_picture(mask), self._by_picture(mask & worded)
        cuts = [
            Cut(_bits(allowed, segment.keys), _bits(required, segment.keys), most, floor)
            for segment in column.segments
        ]
        answers = self._shards.ask(column, self._question, cuts)
        merged = _Delegated.of(self._comparison, lambda ids, _: _merged(column, answers, ids))
        return replace(leaf, comparisons=[merged]).scan(), max(a.ceiling for a in answers)

    def _by_picture(self, mask: Mask) -> Mask:
        """Which pictures these nodes show. The last cell is for all later ids."""
        table = self._leaf.table
        pictures = table.every_picture[np.append(mask, mask[table.keyframes.shots])]
        shown = np.zeros(pictures.max(initial=0) + 2, np.bool_)
        shown[pictures] = True
        return shown


def _question(comparison: Comparison, side: int) -> Question:
    return Question(comparison.descriptor, list(comparison.probes), side)


def _bits(by_picture: Mask, keys: Ids) -> NDArray[np.uint8]:
    return np.packbits(by_picture.take(keys, mode="clip"))


def _merged(column: Column, answers: list[Answer], pictures: Ids) -> Strengths:
    """As from `Column.scan`, with -inf for the rows that were left out."""
    highest = max(int(segment.keys.max()) for segment in column.segments)
    by_picture = np.full(highest + 2, np.nan, np.float32)
    for segment, answer in zip(column.segments, answers, strict=True):
        if len(answer.bounds) < len(segment.keys):
            by_picture[segment.keys] = -np.inf
        by_picture[segment.keys[answer.rows]] = answer.bounds
    return by_picture.take(pictures, mode="clip")
