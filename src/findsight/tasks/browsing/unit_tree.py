"""The tree of description units, with the matches counted in each."""

from collections.abc import Collection

import numpy as np

from findsight.catalogue import unit_names
from findsight.catalogue.items import load_item
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.subtrees import Hierarchy
from findsight.catalogue.view import View
from findsight.tasks.browsing.tree import Branch, CountedTree


def unit_hierarchy(view: View) -> Hierarchy:
    """Pages and shots lie in the unit of their file. A unit in none that is visible is on top."""
    table, units = view.table, view.table.units & view.visible
    holders = np.where(table.picture[table.above] > 0, table.above[table.above], table.above)
    return Hierarchy(np.where(units[holders], holders, 0), np.flatnonzero(units))


class UnitTree(CountedTree):
    """A unit that matches counts too. With `is_whole` all are, even those without media."""

    def __init__(
        self, view: View, matches: Mask, kept: Collection[int] = (), *, is_whole: bool = False
    ) -> None:
        super().__init__(view, unit_hierarchy(view), matches, kept)
        self._counts += matches
        self._is_listed |= view.visible if is_whole else matches

    def branch(self, node: int, depth: int) -> Branch:
        unit = load_item(self._view, node)
        return Branch(
            id=node,
            kind=unit.kind,
            name=unit.name,
            path=None,
            depth=depth,
            count=int(self._counts[node]),
            branches=self._count_inside(node),
            where=unit_names.filter_for(node, unit.name),
            level=str(unit.fields.get("level", "")) or None,
        )

    def _in_order(self, node: int) -> Ids:
        units = self.hierarchy.branches_of(node).tolist()
        return np.array(unit_names.in_order(self._view, units), np.int64)

    def _with_name_holding(self, text: str) -> list[int]:
        return unit_names.in_order(self._view, unit_names.units_with(self._view, text))
