"""The one search path: filter, bound, fuse, score."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.albums import in_album_order
from findsight.catalogue.facets import count_facet, sorted_nodes
from findsight.catalogue.filters import filter_mask, not_among
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.spelling import respell
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.items import Hits, Reason, Tracing
from findsight.encoders.models import Encoders
from findsight.search import diversity, grouping, ranking, recorded
from findsight.search.coverage import backlog, open_columns
from findsight.search.feedback import Taught, present, teach
from findsight.search.found import Found
from findsight.search.fusion import GOOD_SCORE, to_scores
from findsight.search.options import Marks, SearchOptions
from findsight.search.probes import Probes
from findsight.search.query import Example, Query, Text
from findsight.search.tree import Tree
from findsight.store.folder import Store

if TYPE_CHECKING:
    from findsight.search.verification import Verifier


class Engine:
    def __init__(self, store: Store, encoders: Encoders) -> None:
        self._store = store
        self._encoders = encoders
        self.probes = Probes(store, encoders)
        self.spread: Callable[[Taught], ranking.Scorer] = lambda taught: taught  # over a cluster

    @cached_property
    def verifier(self) -> Verifier:
        from findsight.search.verification import Verifier

        return Verifier(self._store)

    def search(self, view: View, query: str | Query | None, options: SearchOptions) -> Hits:
        query = _as_query(query)
        found = self.find(view, query, options)
        hits = Hits(found.hits(view, options))
        hits.total, hits.weights = found.total, found.taught.weights if found.taught else {}
        hits.facets = {name: count_facet(view, name, found.counted) for name in options.facets}
        hits.notice = self._notice(view, found)
        if found.tree and isinstance(query, Text):
            hits.suggestion = self._respelt(view, found.tree, query)
        return hits

    def find(
        self, view: View, query: str | Query | None, options: SearchOptions, *, whole: bool = False
    ) -> Found:
        """A search without the cost of loading its items. With `whole`, `k` sets no end."""
        options.check()
        if whole:
            options = replace(options, k=len(view.table))
        mask = filter_mask(view, options.where)
        taught = self.scorer(view, _as_query(query), options)
        if taught and taught.tree:
            mask = recorded.with_sound_files(view, taught.tree.comparisons, options.where, mask)
        if options.irrelevant:
            mask = mask & ~view.table.mask_of(np.array(present(view, options.irrelevant), np.int64))
        page = slice(options.offset, options.offset + options.k)
        if taught is None:
            nodes = None if options.sort else in_album_order(view, options.where, mask)
            nodes = sorted_nodes(view, options.sort or "-date", mask) if nodes is None else nodes
            nodes = grouping.firsts(view, nodes) if options.group else nodes
            return Found(nodes[page], np.ones(len(nodes[page])), len(nodes), mask, None)
        if taught.tree and (options.exact or options.where):
            taught.tree.narrow(mask, exact=options.exact)
        ranked, mask = _rank(view, self.spread(taught), mask, options)
        if options.diverse:
            ranked = diversity.diversified(ranked, self.probes.embeddings(view), page.stop)
        nodes, strengths, total = ranked
        return Found(nodes[page], to_scores(strengths[page]), total, mask, taught)

    def matches(
        self, view: View, query: str | Query | None, where: str | None, marks: dict[str, Any]
    ) -> Mask:
        """What passes `where` and is a good match. `marks` are as in `Library.search`."""
        options = SearchOptions.given(where=where, k=0, min_score=GOOD_SCORE, **marks)
        return self.find(view, query, options).counted

    def scorer(self, view: View, query: Query | None, marks: Marks | None = None) -> Taught | None:
        """What `ranking` works with. None if neither the query nor the marks ask for anything."""
        return teach(view, self.probes, query, marks or Marks())

    def vectors(self, view: View, name: str) -> tuple[Ids, NDArray[Any]]:
        descriptors = {d.name: (d, column) for d, column in open_columns(self._store, view).items()}
        if name not in descriptors:
            raise InputError(not_among(name, descriptors, "descriptor"))
        descriptor, column = descriptors[name]
        nodes = np.flatnonzero(filter_mask(view, None) & column.holds(view.table.picture))
        return nodes, descriptor.export(column.rows(view.table.picture[nodes]))

    def explain(
        self, view: View, query: str | Query | None, node: int, marks: Marks
    ) -> list[Reason]:
        from findsight.search.explaining import explain

        marks.check()
        if (taught := self.scorer(view, _as_query(query), marks)) is None:
            raise InputError("there is nothing to explain without a query")
        return explain(self._store, view, taught, node)

    def trace(self, view: View, example: Example, detail: float) -> Tracing:
        from findsight.descriptors.tracing import trace

        return trace(self.probes.image_of(view, example), detail)

    def _notice(self, view: View, found: Found) -> str | None:
        """Why the result may be incomplete."""
        if not (found.total or view.visible.any()) and view.table.withheld is None:
            return f"The library {self._store.folder} is empty; add a folder to it."
        if found.taught is None:
            return None
        comparisons = found.tree.comparisons if found.tree else ()
        return (
            (found.tree.notice if found.tree else None)
            or backlog(self._store, view, (c.descriptor for c in comparisons))
            or recorded.backlog(view, comparisons)
        )

    def _respelt(self, view: View, tree: Tree, query: Text) -> str | None:
        """A word that the model knows is no misspelling, though the catalogue may lack it."""
        models = [comparison.descriptor.model for comparison in tree.leaves[query].comparisons]
        is_word = self._encoders.for_text(models[0]).is_word if models else lambda _: False
        return respell(view, query.text, is_word)


def _as_query(query: object) -> Query | None:
    if isinstance(query, str):
        return Text(query) if query.strip() else None
    if query is None or isinstance(query, Query):
        return query
    raise InputError(f"a {type(query).__name__} is not a query; for a picture, use Example(…)")


def _rank(
    view: View, scorer: ranking.Scorer, mask: Mask, options: SearchOptions
) -> tuple[ranking.Ranking, Mask]:
    """The ranking as far as it is needed, and the matches that facets count."""
    only_good = options.sort is not None or options.min_score is not None
    good_mask = mask
    if only_good or options.facets:
        min_score = GOOD_SCORE if options.min_score is None else options.min_score
        good = ranking.all_from(scorer, mask, min_score, exact=options.exact)
        good_mask = view.table.mask_of(good.nodes)
    if not only_good:
        count = max(options.offset + options.k, diversity.POOL * options.diverse)
        best = partial(grouping.best_of_each, view) if options.group else ranking.best
        return best(scorer, mask, count, exact=options.exact), good_mask
    if options.group:
        good = grouping.leaders(view, good)
    if options.sort is None:
        return good, good_mask
    strengths = np.empty(len(mask), np.float32)
    strengths[good.nodes] = good.strengths
    nodes = sorted_nodes(view, options.sort, view.table.mask_of(good.nodes))
    return ranking.Ranking(nodes, strengths[nodes], good.total), good_mask
