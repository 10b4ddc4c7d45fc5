"""A query made ready to score: its leaves with their probes, under its operators."""

from dataclasses import replace

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.keywords import match_keywords
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import InputError, ModelError
from findsight.search import ranking
from findsight.search.comparison import Comparison
from findsight.search.fusion import Strengths, fuse
from findsight.search.leaves import Leaf, RankedLeaf
from findsight.search.probes import Probes
from findsight.search.query import Colour, Combination, Drawn, Example, Query, Text, Visual

_UNWANTED_WEIGHT = 0.7
_RANKS_FUSED = 1000
_RANK_OFFSET = 60  # of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)
_FIRST_RANK_STRENGTH = 1.5


class Tree:
    """Leaves are fused before the cut, since separate shortlists would miss `a & b`."""

    def __init__(self, view: View, probes: Probes, query: Query) -> None:
        self.leaves: dict[Query, Leaf | RankedLeaf] = {}
        self.notice: str | None = None
        self._view = view
        self._probes = probes
        self._is_one_leaf = len(query.leaves()) == 1
        self._query = self._prepare(query)

    @property
    def depth(self) -> int | None:
        return max((leaf.depth for leaf in self.leaves.values() if leaf.depth), default=None)

    def scan(self) -> Strengths:
        # Estimates have no slack, so beside them a bound would give its leaf too much weight.
        slack = 0 if self.depth else 1
        return fuse(self._query, lambda leaf, side: self.leaves[leaf].scan(side * slack))

    def sift(self, nodes: Ids) -> Strengths:
        return fuse(self._query, lambda leaf, side: self.leaves[leaf].sift(nodes, side))

    def score(self, nodes: Ids) -> Strengths:
        return fuse(self._query, lambda leaf, _: self.leaves[leaf].score(nodes))

    def _prepare(self, query: Query) -> Query:
        """Make the leaves of `query`, and return it with drawings' unwanted parts subtracted."""
        view, probes = self._view, self._probes
        match query:
            case Combination(operator, parts):
                return Combination(operator, tuple((w, self._prepare(part)) for w, part in parts))
            case Text(text):
                comparisons, keywords = self._for_text(text), match_keywords(view, text)
                self.leaves[query] = Leaf(view.table, comparisons, keywords, self._is_one_leaf)
            case Example():
                self.leaves[query] = self._fused(query, probes.for_example(view, query))
            case Colour():
                self.leaves[query] = self._fused(query, probes.for_colour(view, query))
            case Drawn():
                return self._prepare_drawn(query)
            case _:
                raise InputError(f"a {type(query).__name__} cannot be searched for")
        return query

    def _prepare_drawn(self, query: Drawn) -> Query:
        from findsight.search.drawn import drawings_of

        parts = []
        for weight, drawing in zip((1, -_UNWANTED_WEIGHT), drawings_of(query), strict=True):
            if drawing is not None:
                part = query if weight > 0 else replace(query)
                comparisons = self._probes.for_drawing(self._view, query, drawing)
                self.leaves[part] = self._fused(query, comparisons)
                parts.append((weight, part))
        return query if parts == [(1, query)] else Combination("sum", tuple(parts))

    def _for_text(self, text: str) -> list[Comparison]:
        try:
            return self._probes.for_text(self._view, text)
        except ModelError as error:
            self.notice = f"Only names, captions and tags were searched: {error}"
            return []

    def _fused(self, query: Visual, comparisons: list[Comparison]) -> Leaf | RankedLeaf:
        table = self._view.table
        if query.fuse == "score":
            return Leaf(table, comparisons)
        # Ranks are taken in the whole library, so that a filter changes no score.
        everything = filter_mask(self._view, None)
        strengths = np.zeros(len(table), np.float32)
        whole = sum(comparison.weight for comparison in comparisons)
        for comparison in comparisons:
            nodes = ranking.best(Leaf(table, [comparison]), everything, _RANKS_FUSED).nodes
            reciprocals = _RANK_OFFSET / (_RANK_OFFSET + np.arange(len(nodes)))
            strengths[nodes] += comparison.weight / whole * _FIRST_RANK_STRENGTH * reciprocals
        return RankedLeaf(strengths, comparisons)
