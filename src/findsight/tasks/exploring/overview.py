"""The map of the collection at one level of zoom, with the hits of a search on it."""

import numpy as np

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import NotFoundError
from findsight.tasks.exploring.atlas import COLUMNS, ROWS, Placement
from findsight.tasks.exploring.results import Cell, CellContents, Overview, Spot


class Sheet:
    """`hits` are best first, or None without a search. A `level` past the deepest is that one."""

    def __init__(self, view: View, placement: Placement, level: int, hits: Ids | None) -> None:
        self._view, self._is_searched = view, hits is not None
        self._levels, self._nodes, finest, misfits = placement
        self._level = min(level, self._levels - 1)
        self._columns, self._rows = COLUMNS << self._level, ROWS << self._level
        rows, columns = np.divmod(finest, COLUMNS << self._levels - 1)
        merged = self._levels - 1 - self._level
        self._cells = (rows >> merged) * self._columns + (columns >> merged)

        # Lower comes first. A cell's cover is that of its fullest part, and so stays on zooming in.
        self._order = misfits.astype(np.float64) / 5 - np.bincount(finest)[finest]
        ranks = np.full(len(view.table), -1)
        if hits is not None:
            ranks[hits] = np.arange(len(hits))
        ranks = ranks[self._nodes]
        self._is_hit = ranks >= 0
        self._order[self._is_hit] = ranks[self._is_hit] - 3 * len(view.table)

    def overview(self) -> Overview:
        size = self._columns * self._rows
        counts = np.bincount(self._cells, minlength=size)
        hits = np.bincount(self._cells[self._is_hit], minlength=size)
        lowest = np.full(size, np.inf)
        np.minimum.at(lowest, self._cells, self._order)
        leading = np.flatnonzero(self._order == lowest[self._cells])
        filled, first = np.unique(self._cells[leading], return_index=True)
        covers = load_items(self._view, self._nodes[leading[first]].tolist())
        return Overview(
            level=self._level,
            levels=self._levels,
            columns=self._columns,
            rows=self._rows,
            total=len(self._nodes),
            hits=int(hits.sum()) if self._is_searched else None,
            cells=[
                Cell(c % self._columns, c // self._columns, int(counts[c]), int(hits[c]), cover)
                for c, cover in zip(filled.tolist(), covers, strict=True)
            ],
        )

    def contents(self, column: int, row: int, page: slice) -> CellContents:
        if not (0 <= column < self._columns and 0 <= row < self._rows):
            raise NotFoundError(
                f"level {self._level} has columns 0 to {self._columns - 1} "
                f"and rows 0 to {self._rows - 1}"
            )
        inside = np.flatnonzero(self._cells == row * self._columns + column)
        nodes = self._nodes[inside[np.argsort(self._order[inside], kind="stable")]]
        items = load_items(self._view, nodes[page].tolist())
        return CellContents(items, len(nodes), int(self._is_hit[inside].sum()))

    def spot_of(self, node: int) -> Spot | None:
        self._view.require(node)
        for cell in self._cells[self._nodes == node].tolist():
            return Spot(node, cell % self._columns, cell // self._columns)
        return None
