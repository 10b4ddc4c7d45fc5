"""`library.explore`."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.errors import InputError
from findsight.core.items import Item
from findsight.search.feedback import present
from findsight.search.fusion import GOOD_SCORE
from findsight.search.options import MAX_HITS, Items, SearchOptions, ids_of
from findsight.search.query import Query
from findsight.search.using import uses
from findsight.tasks.exploring import arranging, hubs, network
from findsight.tasks.exploring.atlas import Atlas
from findsight.tasks.exploring.likeness import descriptors_for
from findsight.tasks.exploring.overview import Sheet
from findsight.tasks.exploring.results import (
    Arrangement,
    CellContents,
    Hub,
    Neighbour,
    Overview,
    Spot,
)
from findsight.tasks.workspace import Workspace

MAX_NEIGHBOURS = 200
MAX_JUDGED = 20_000
MAX_LINKED = 200
MAX_ARRANGED = 500


class Explore:
    """Ways to browse that need no query: from picture to picture, and on maps of likeness."""

    def __init__(self, workspace: Workspace) -> None:
        self._catalogue, self._engine = workspace.catalogue, workspace.engine
        self._probes = workspace.engine.probes
        self._atlas = Atlas()

    def neighbours(
        self,
        item: Item | int,
        *,
        k: int = 24,
        where: str | None = None,
        judged: Items = (),
        using: str | Sequence[str] | None = None,
        exact: bool = False,
    ) -> list[Neighbour]:
        """The pictures that are nearest to `item` under some weighting of the descriptors.

        They pass the filter `where`, and are neither `judged` already nor copies of one another.
        `using` names the descriptors; by default, all that are switched on and answer examples.
        """
        require_count("k", k, most=MAX_NEIGHBOURS)
        with self._catalogue.view() as view:
            node = _id(item)
            left_out = present(view, _ids(judged, "judged items", MAX_JUDGED))
            chosen = descriptors_for(view, self._probes, using)
            mask = filter_mask(view, where)
            return network.neighbours(
                view, self._probes, chosen, node, mask, judged=left_out, count=k, exact=exact
            )

    def hubs(self, *, k: int = 36, where: str | None = None) -> list[Hub]:
        """Good places to start: pictures that many others have as a neighbour."""
        require_count("k", k, most=MAX_NEIGHBOURS)
        with self._catalogue.view() as view:
            chosen = descriptors_for(view, self._probes, None)
            return hubs.hubs(view, self._probes, chosen, filter_mask(view, where), k)

    def links(self, items: Items) -> list[tuple[int, int]]:
        """The pairs of ids among `items` of which one is in the first ring of the other."""
        with self._catalogue.view() as view:
            nodes = present(view, _ids(items, "items to link", MAX_LINKED))
            chosen = descriptors_for(view, self._probes, None)
            return network.links(view, self._probes, chosen, nodes)

    def layout(
        self,
        items: Items,
        *,
        aspect: float = 1.5,
        using: str | Sequence[str] | Mapping[str, float] | None = None,
    ) -> Arrangement:
        """Lay `items` out with like ones side by side, on a grid `aspect` times as wide as high.

        `using` names or weighs the descriptors; by default, they are those of an `Example`.
        """
        if not 0.1 <= aspect <= 10:
            raise InputError("aspect must lie between 0.1 and 10")
        with self._catalogue.view() as view:
            nodes = np.array(present(view, _ids(items, "items to lay out", MAX_ARRANGED)), np.int64)
            chosen = uses(self._probes.columns(view), "example", using)
            return arranging.arrange(view, self._probes, chosen, nodes, aspect)

    def overview(
        self,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        level: int = 2,
        **marks: Any,
    ) -> Overview:
        """The whole collection on a grid of like subjects: 3 × 2 cells at level 0, then 6 × 4, ….

        Each cell counts the good matches of `query`, `where` and the `marks` of `Library.search`.
        A library has as many levels as it can fill, and a deeper `level` gives its last.
        """
        with self._catalogue.view() as view:
            return self._sheet(view, level, self._hits(view, query, where, marks)).overview()

    def cell(
        self,
        column: int,
        row: int,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        level: int = 2,
        k: int = 100,
        offset: int = 0,
        **marks: Any,
    ) -> CellContents:
        """The pictures in one cell of the overview."""
        require_count("k", k, most=MAX_HITS)
        require_count("offset", offset)
        with self._catalogue.view() as view:
            sheet = self._sheet(view, level, self._hits(view, query, where, marks))
            return sheet.contents(column, row, slice(offset, offset + k))

    def locate(self, item: Item | int, *, level: int = 2) -> Spot | None:
        """The cell of the overview that holds `item`. None until indexing has described it."""
        with self._catalogue.view() as view:
            node = _id(item)
            return self._sheet(view, level, None).spot_of(node)

    def _sheet(self, view: View, level: int, hits: Ids | None) -> Sheet:
        require_count("level", level)
        embeddings = self._probes.embeddings(view)
        nodes = embeddings.described(np.flatnonzero(filter_mask(view, None)))
        return Sheet(view, self._atlas.place(embeddings, nodes), level, hits)

    def _hits(
        self, view: View, query: str | Query | None, where: str | None, marks: dict[str, Any]
    ) -> Ids | None:
        options = SearchOptions.given(where=where, min_score=GOOD_SCORE, **marks)
        if not (query or where or options.relevant or options.targets):
            return None
        return self._engine.find(view, query, options, whole=True).nodes


def _ids(items: Items, name: str, most: int) -> list[int]:
    ids = ids_of(items)
    if not all(isinstance(id, Integral) for id in ids):
        raise InputError(f"{name} must be hits or their ids")
    require_count(f"the number of {name}", len(ids), most=most)
    return list(map(int, ids))


def _id(item: Item | int) -> int:
    if not isinstance(item, Item | Integral):
        raise InputError(f"a {type(item).__name__} is not an item; pass a hit or its id")
    return item.id if isinstance(item, Item) else int(item)
