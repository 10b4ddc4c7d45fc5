"""A query made ready to score: its leaves with their probes, under its operators."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.keywords import match_keywords
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.timeline import timeline
from findsight.catalogue.view import View
from findsight.core.boxes import Outline
from findsight.core.errors import InputError, ModelError
from findsight.search import ranking
from findsight.search.comparison import Comparison
from findsight.search.fusion import Strengths, fuse
from findsight.search.leaves import Leaf, RankedLeaf, RegionLeaf
from findsight.search.probes import Probes
from findsight.search.query import Colour, Combination, Drawn, Example, Query, Text, Then, Visual
from findsight.search.sequences import SequenceLeaf

if TYPE_CHECKING:
    from findsight.search.regions import RegionSearch

AnyLeaf = Leaf | RankedLeaf | SequenceLeaf

_UNWANTED_WEIGHT = 0.7
_NUDGE = 2**-10
_RANKS_FUSED = 1000
_RANK_OFFSET = 60  # of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)


class Tree:
    """Leaves are fused before the cut, since separate shortlists would miss `a & b`."""

    def __init__(self, view: View, probes: Probes, query: Query) -> None:
        self.leaves: dict[Query, AnyLeaf] = {}
        self.unwanted: set[Query] = set()  # the leaves that stand for unwanted areas
        self.notice: str | None = None
        self._regions: dict[Query, RegionSearch] = {}
        self._view = view
        self._probes = probes
        self._is_one_leaf = len(query.leaves()) == 1
        self._query = self._prepare(query)

    @property
    def depth(self) -> int | None:
        return max((leaf.depth for leaf in self.leaves.values() if leaf.depth), default=None)

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for leaf in self.leaves.values() for comparison in leaf.comparisons]

    def fused(self, strengths_of: Callable[[AnyLeaf, int], Strengths], side: int = 1) -> Strengths:
        return fuse(self._query, lambda leaf, own: strengths_of(self.leaves[leaf], own), side)

    def scan(self) -> Strengths:
        return self._scanned

    @cached_property
    def _scanned(self) -> Strengths:
        # Estimates have no slack, so beside them a bound would give its leaf too much weight.
        slack = 0 if self.depth else 1
        return fuse(self._query, lambda leaf, side: self.leaves[leaf].scan(side * slack))

    def sift(self, nodes: Ids) -> Strengths:
        return fuse(self._query, lambda leaf, side: self.leaves[leaf].sift(nodes, side))

    def score(self, nodes: Ids) -> Strengths:
        return fuse(self._query, lambda leaf, _: self.leaves[leaf].score(nodes))

    def narrow(self, mask: Mask, *, exact: bool) -> None:
        """Regions are sought in the whole library. Check the rest of `mask`, or say so."""
        for query, search in self._regions.items():
            if exact:
                self.leaves[query] = search.completed(self._view, mask)
            else:
                self.notice = self.notice or search.notice(self._view, mask)

    def influences(self, node: Ids) -> dict[Query, float]:
        """By how much the one `node`'s strength rises with that of each leaf."""
        own = {leaf: np.nan_to_num(scorer.score(node)) for leaf, scorer in self.leaves.items()}

        def nudged(nudged_leaf: Query, step: float) -> float:
            return float(fuse(self._query, lambda q, _: own[q] + step * (q == nudged_leaf))[0])

        return {leaf: (nudged(leaf, _NUDGE) - nudged(leaf, -_NUDGE)) / (2 * _NUDGE) for leaf in own}

    @property
    def texts(self) -> list[str]:
        """The words that are wanted."""
        own = [query.text for query in _wanted(self._query) if isinstance(query, Text)]
        return own + [text for leaf in self._sequences for text in leaf.first.texts]

    @property
    def _sequences(self) -> list[SequenceLeaf]:
        """Those that are wanted."""
        leaves = (self.leaves[query] for query in _wanted(self._query))
        return [leaf for leaf in leaves if isinstance(leaf, SequenceLeaf)]

    def best_picture(self, node: int) -> int:
        """The one that `node` shows, or another keyframe of it that matches better."""
        table = self._view.table
        pictures = np.append(table.picture[node], table.keyframes.of(np.array([node]))[0])
        plain = {query: leaf for query, leaf in self.leaves.items() if isinstance(leaf, Leaf)}
        if len(pictures) == 1 or len(plain) < len(self.leaves):  # a region is found in the cover
            return int(pictures[0])
        strengths = fuse(self._query, lambda query, _: plain[query].looks(pictures))
        return int(pictures[np.nan_to_num(strengths, nan=-np.inf).argmax()])

    def outlines(self, node: int) -> tuple[Outline, ...]:
        """Where `node` holds the regions that are wanted."""
        picture = self._view.table.picture[node]
        return tuple(
            outline
            for query in _wanted(self._query)
            if isinstance(leaf := self.leaves[query], RegionLeaf)
            for outline in leaf.outlines.get(picture, ())
        ) + tuple(outline for leaf in self._sequences for outline in leaf.first.outlines(node))

    def last_shot(self, node: int) -> int:
        """Where the sequences that start at `node` end. Without any, `node` itself."""
        followers = ((leaf, leaf.follower(node)) for leaf in self._sequences)
        lasts = [leaf.second.last_shot(follower) for leaf, follower in followers if follower]
        return max(lasts, key=lambda last: timeline(self._view).end_of(last), default=node)

    def _prepare(self, query: Query) -> Query:
        """Make the leaves of `query`, and return it with drawings' unwanted parts subtracted."""
        view, probes = self._view, self._probes
        match query:
            case Combination(operator, parts):
                prepared = [(weight, self._prepare(part)) for weight, part in parts]
                return Combination(
                    operator, _lifted(prepared) if operator == "sum" else (*prepared,)
                )
            case Text(text):
                encoding, keywords = probes.for_text(view, text), match_keywords(view, text)
                comparisons = self._if_the_model_works(encoding)
                self.leaves[query] = Leaf(view.table, comparisons, keywords, self._is_one_leaf)
            case Example() if query.box or query.verify:
                probes.load_ahead(view, query)
                from findsight.search.regions import region_search

                self._regions[query] = search = region_search(view, probes, query)
                self.leaves[query] = search.leaf
                self.notice = self.notice or search.leaf.notice
            case Example():
                self.leaves[query] = self._fused(query, probes.for_example(view, query))
            case Then(first, second, within):
                halves = Tree(view, probes, first), Tree(view, probes, second)
                self.leaves[query] = SequenceLeaf(shots := timeline(view), *halves, within)
                lack = None if len(shots.nodes) else "a sequence needs videos, and there are none"
                self.notice = self.notice or lack or halves[0].notice or halves[1].notice
            case Colour():
                self.leaves[query] = self._fused(query, probes.for_colour(view, query))
            case Drawn():
                return self._prepare_drawn(query)
            case _:
                raise InputError(f"a {type(query).__name__} cannot be searched for")
        return query

    def _prepare_drawn(self, query: Drawn) -> Query:
        from findsight.search.drawn import drawings_of

        drawings = drawings_of(query)  # first, so that a refusal waits for no model
        self._probes.load_ahead(self._view, query)
        parts = []
        for weight, drawing in zip((1, -_UNWANTED_WEIGHT), drawings, strict=True):
            if drawing is not None:
                part = query if weight > 0 else replace(query)
                comparisons = self._probes.for_drawing(self._view, query, drawing)
                self.leaves[part] = self._fused(query, comparisons)
                self.unwanted |= {part} if weight < 0 else set()
                parts.append((weight, part))
        return query if parts == [(1, query)] else Combination("sum", tuple(parts))

    def _if_the_model_works(self, encoding: Callable[[], list[Comparison]]) -> list[Comparison]:
        try:
            return encoding()
        except ModelError as error:
            self.notice = f"Only names, captions and tags were searched: {error}"
            return []

    def _fused(self, query: Visual, comparisons: list[Comparison]) -> Leaf | RankedLeaf:
        table = self._view.table
        if query.fuse == "score":
            return Leaf(table, comparisons)
        # Ranks are taken in the whole library, so that a filter changes no score.
        everything = filter_mask(self._view, None)
        votes = np.zeros(len(table))
        for comparison in comparisons:
            nodes = ranking.best(Leaf(table, [comparison]), everything, _RANKS_FUSED).nodes
            votes[nodes] += comparison.weight / (_RANK_OFFSET + np.arange(len(nodes)))
        nodes = np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]
        # Something always ranks first, so ranks give the order, and scores how good its places are.
        falling = -np.sort(-np.nan_to_num(Leaf(table, comparisons).score(nodes)))
        strengths = np.full(len(table), falling.min(initial=0) - 0.01, np.float32)
        strengths[nodes] = falling
        return RankedLeaf(strengths, comparisons)


def _wanted(query: Query) -> list[Query]:
    if not isinstance(query, Combination):
        return [query]
    return [leaf for weight, part in query.parts if weight > 0 for leaf in _wanted(part)]


def _lifted(terms: list[tuple[float, Query]]) -> tuple[tuple[float, Query], ...]:
    """A term that is wholly unwanted is subtracted from the others, not averaged in with them."""
    lifted: list[tuple[float, Query]] = []
    for weight, term in terms:
        inner = term.parts if isinstance(term, Combination) and term.operator == "sum" else ()
        if weight > 0 and inner and all(own < 0 for own, _ in inner):
            lifted += [(weight * own, part) for own, part in inner]
        else:
            lifted.append((weight, term))
    return tuple(lifted)
