"""The one search path: filter, bound, fuse, score."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.albums import in_album_order
from findsight.catalogue.facets import count_facet, sorted_nodes
from findsight.catalogue.filters import filter_mask, not_among
from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.spelling import respell
from findsight.catalogue.timeline import timeline
from findsight.catalogue.view import View
from findsight.core.boxes import Box
from findsight.core.errors import InputError
from findsight.core.items import Hit, Hits, Item, Reason, Tracing
from findsight.encoders.models import Encoders
from findsight.search import diversity, grouping, ranking, recorded
from findsight.search.coverage import backlog, open_columns
from findsight.search.feedback import Taught, present, teach
from findsight.search.fusion import GOOD_SCORE, to_scores
from findsight.search.options import Marks, SearchOptions, ids_of
from findsight.search.pointing import Pointer
from findsight.search.probes import Probes
from findsight.search.query import Example, Query, Text
from findsight.store.folder import Store

if TYPE_CHECKING:
    from findsight.search.verification import Verifier


class Found(NamedTuple):
    nodes: Ids
    scores: NDArray[Any]
    total: int
    counted: Mask  # the matches that facets count
    taught: Taught | None  # None for a mere listing

    def end_of(self, view: View, node: int) -> float | None:
        """Where a hit ends, if it spans a sequence of shots."""
        last = self.taught.tree.last_shot(node) if self.taught and self.taught.tree else node
        return None if last == node else timeline(view).end_of(last)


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
        nodes, scores, total, mask, taught = found = self.find(view, query, options)
        hits = Hits()
        hits.total, hits.weights = total, taught.weights if taught else {}
        if taught:
            tree = taught.tree
            comparisons = tree.comparisons if tree else ()
            hits.notice = (
                (tree and tree.notice)
                or backlog(self._store, view, (c.descriptor for c in comparisons))
                or recorded.backlog(view, comparisons)
            )
            if tree and isinstance(query, Text):
                seeing = [c.descriptor.model for c in tree.leaves[query].comparisons]
                is_word = self._encoders.for_text(seeing[0]).is_word if seeing else lambda _: False
                hits.suggestion = respell(view, query.text, is_word)
        if not (hits.total or view.visible.any()) and view.table.withheld is None:
            hits.notice = f"The library {self._store.folder} is empty; add a folder to it."
        items = load_items(view, nodes.tolist())
        hits += (_hit(view, item, score, taught) for item, score in zip(items, scores, strict=True))
        more = (
            grouping.others(view, taught, mask, nodes, options.min_score) if options.group else {}
        )
        for place, hit in enumerate(hits):
            if hit.kind in ("shot", "page"):
                end = found.end_of(view, hit.id) or hit.end
                hits[place] = replace(hit, end=end, more=more.get(hit.id, ()))
        pointer = Pointer(view, taught.tree.texts if taught and taught.tree else [], options.where)
        hits[:] = map(pointer.point, hits)
        hits.facets = {name: count_facet(view, name, mask) for name in options.facets}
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
        ranked, mask = _rank(view, self.spread(taught), mask, options)
        if options.diverse:
            ranked = diversity.diversified(ranked, self.probes.embeddings(view), page.stop)
        nodes, strengths, total = ranked
        return Found(nodes[page], to_scores(strengths[page]), total, mask, taught)

    def matches(
        self, view: View, query: str | Query | None, where: str | None, marks: dict[str, Any]
    ) -> Mask:
        """What passes `where` and is a good match. `marks` are as in `Library.search`."""
        ids: dict[str, Any] = {
            name: ids_of(marks.get(name, ())) for name in ("relevant", "irrelevant")
        }
        options = SearchOptions(where=where, k=0, min_score=GOOD_SCORE, **marks | ids)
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

        if not 0 <= detail <= 1:
            raise InputError("detail must lie between 0 and 1")
        return trace(self.probes.image_of(view, example), detail)


def _hit(view: View, item: Item, score: float, taught: Taught | None) -> Hit:
    outlines = taught.tree.outlines(item.id) if taught and taught.tree else ()
    if item.kind == "shot" and taught and taught.tree:
        item = replace(item, moment=view.moment_of(taught.tree.best_picture(item.id)))
    box = Box.around(chain(*outlines)).rounded() if outlines else None
    return Hit(**vars(item), score=float(score), box=box, outlines=outlines)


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
