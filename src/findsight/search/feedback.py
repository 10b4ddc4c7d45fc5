"""A query together with what the searcher has said of its hits."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import NotFoundError
from findsight.core.items import Weights
from findsight.search import corrections
from findsight.search.fusion import Strengths, to_strength
from findsight.search.leaves import Leaf
from findsight.search.options import Marks
from findsight.search.probes import Probes
from findsight.search.query import Example, Query
from findsight.search.tree import Tree
from findsight.store.database import scalar

_PINNED = 4.0  # above every strength that a query gives
_MOST_EXAMPLES = 32  # that expansion adds, since each costs a scan
_DEPTH_OF_A_LEADER = 600


@dataclass(frozen=True)
class Taught:
    """Scores as `trust` × the query + the `correction`, with the `pinned` nodes on top."""

    tree: Tree | None
    pinned: Ids  # ascending
    trust: float = 1
    correction: Leaf | None = None
    weights: Weights = field(default_factory=dict)  # of descriptors, where they were refitted

    @property
    def depth(self) -> int | None:
        depth = self.tree.depth if self.tree else None
        return _DEPTH_OF_A_LEADER if depth and self._correction_leads else depth

    def scan(self) -> Strengths:
        side = 0 if self.depth else 1
        if self.correction and self.depth and self._correction_leads:
            strengths = self.correction.scan(side)  # which spares the scan of a drawing
        else:
            strengths = self._sum(Tree.scan, lambda correction: correction.scan(side))
        if len(self.pinned):
            strengths = strengths.copy()
            strengths[self.pinned] = _PINNED
        return strengths

    def sift(self, nodes: Ids) -> Strengths:
        return self._pin(nodes, self._sum(lambda t: t.sift(nodes), lambda c: c.sift(nodes)))

    def score(self, nodes: Ids) -> Strengths:
        return self._pin(nodes, self._sum(lambda t: t.score(nodes), lambda c: c.score(nodes)))

    @property
    def _correction_leads(self) -> bool:
        return self.trust < 0.5

    def _sum(
        self, of_tree: Callable[[Tree], Strengths], of_correction: Callable[[Leaf], Strengths]
    ) -> Strengths:
        if self.tree is None:
            assert self.correction is not None
            return of_correction(self.correction)
        strengths = of_tree(self.tree)
        if self.correction:
            # A picture that is not yet described can still be found by its words.
            strengths = self.trust * strengths + np.nan_to_num(of_correction(self.correction))
        return strengths

    def _pin(self, nodes: Ids, strengths: Strengths) -> Strengths:
        if len(self.pinned):
            strengths[np.isin(nodes, self.pinned)] = _PINNED
        return strengths


def teach(view: View, probes: Probes, query: Query | None, marks: Marks) -> Taught | None:
    """None if there is nothing to rank by. Leaving out the irrelevant is up to the mask."""
    relevant, irrelevant = present(view, marks.relevant), present(view, marks.irrelevant)
    targets = dict.fromkeys(relevant, corrections.RELEVANT)
    targets |= dict.fromkeys(irrelevant, corrections.IRRELEVANT)
    for node in present(view, marks.targets):
        targets[node] = float(np.clip(to_strength(marks.targets[node]), 0, corrections.RELEVANT))
    pinned = np.unique(np.array(relevant, np.int64))

    weights: Weights = {}
    if marks.feedback == "expand":
        examples = [Example(node) for node in relevant[-_MOST_EXAMPLES:]]
        parts = [query, *examples] if query else examples
        query = reduce(Query.__or__, parts) if parts else None
    elif marks.feedback == "reweigh" and query and targets:
        from findsight.search.reweighing import reweigh

        query, weights = reweigh(view, probes, query, targets)
    tree = Tree(view, probes, query) if query else None

    correction = None
    if marks.feedback == "learn" and (relevant or marks.targets):
        correction = corrections.by_regression(
            view, probes, tree, targets, are_exact=bool(marks.targets)
        )
    elif marks.feedback == "learn" and irrelevant and tree:
        correction = corrections.from_negatives(view, probes, tree, irrelevant)
    elif marks.feedback == "move" and (relevant or irrelevant):
        correction = corrections.by_movement(view, probes, tree, relevant, irrelevant)
    if correction:
        return Taught(tree, pinned, *correction)
    return Taught(tree, pinned, weights=weights) if tree else None


def present(view: View, nodes: Collection[int]) -> list[int]:
    """Marks outlive their items, in links and saved searches. An id that never was is a mistake."""
    for node in nodes:
        if not view.sees(node) and not 0 < node <= _last_id(view):
            raise NotFoundError(f"there is no item {node}")
    return [node for node in dict.fromkeys(nodes) if view.sees(node) and view.table.picture[node]]


def _last_id(view: View) -> int:
    return int(
        scalar(view.db, "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'nodes'")
    )
