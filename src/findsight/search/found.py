"""What a search has found: bare nodes at first, and hits for those who want them."""

from itertools import chain
from typing import Any, NamedTuple

from numpy.typing import NDArray

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.timeline import timeline
from findsight.catalogue.view import View
from findsight.core.boxes import Box
from findsight.core.items import Hit, Item
from findsight.search import grouping
from findsight.search.feedback import Taught
from findsight.search.options import SearchOptions
from findsight.search.pointing import Pointer
from findsight.search.tree import Tree


class Found(NamedTuple):
    nodes: Ids
    scores: NDArray[Any]
    total: int
    counted: Mask  # the matches that facets count
    taught: Taught | None  # None for a mere listing

    @property
    def tree(self) -> Tree | None:
        """None without a query, even where marks rank the nodes."""
        return self.taught.tree if self.taught else None

    def end_of(self, view: View, node: int) -> float | None:
        """Where a hit ends, if it spans a sequence of shots."""
        last = self.tree.last_shot(node) if self.tree else node
        return None if last == node else timeline(view).end_of(last)

    def hits(self, view: View, options: SearchOptions) -> list[Hit]:
        """Each with the place and the time at which it matches."""
        more = {}
        if options.group:
            more = grouping.others(view, self.taught, self.counted, self.nodes, options.min_score)
        pointer = Pointer(view, self.tree.texts if self.tree else [], options.where)
        return [
            pointer.point(self._hit(view, item, float(score), more.get(item.id, ())))
            for item, score in zip(load_items(view, self.nodes.tolist()), self.scores, strict=True)
        ]

    def _hit(self, view: View, item: Item, score: float, more: tuple[int, ...]) -> Hit:
        own = dict(vars(item))
        if self.tree and item.kind == "shot":
            own["moment"] = view.moment_of(self.tree.best_picture(item.id))
            own["end"] = self.end_of(view, item.id) or item.end
        outlines = self.tree.outlines(item.id) if self.tree else ()
        box = Box.around(chain(*outlines)).rounded() if outlines else None
        more = more if item.kind in ("shot", "page") else ()
        return Hit(**own, score=score, box=box, outlines=outlines, more=more)
