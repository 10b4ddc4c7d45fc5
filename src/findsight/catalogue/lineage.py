"""What lies in which collection, as arrays. A file lies both in its folder and under its unit."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from findsight.catalogue.node_table import Ids, Mask, NodeTable, parse_ids
from findsight.store.database import scalar

_MEMBERS = """
    SELECT group_concat(source) FROM json_each(?) CROSS JOIN links
    ON target = value AND links.type = 'member'
"""


@dataclass(frozen=True)
class Lineage:
    """Arrays indexed by node id, with 0 for none. Like a `NodeTable`, it never changes."""

    removals: int = -1
    revision: int = 0
    parent: Ids = field(default_factory=lambda: np.zeros(1, np.int64))
    unit: Ids = field(default_factory=lambda: np.zeros(1, np.int64))

    def refreshed(self, db: sqlite3.Connection, table: NodeTable) -> "Lineage":
        """In step with `table`, which is that of the snapshot `db`."""
        if (self.removals, self.revision) == (table.removals, table.revision):
            return self
        is_earlier = self.removals == table.removals and self.revision < table.revision
        base = self if is_earlier else Lineage()
        ids, parents, units = map(
            parse_ids,
            db.execute(
                "SELECT group_concat(id), group_concat(ifnull(parent, 0)),"
                " group_concat(ifnull(unit, 0)) FROM nodes"
                + (f" WHERE revision > {base.revision}" if base.revision else "")
            ).fetchone(),
        )
        growth = (0, len(table) - len(base.parent))
        parent, unit = np.pad(base.parent, growth), np.pad(base.unit, growth)
        parent[ids], unit[ids] = parents, units
        return Lineage(table.removals, table.revision, parent, unit)

    def within(self, db: sqlite3.Connection, nodes: Iterable[int] | Ids) -> Mask:
        """`nodes`, the members of those that are albums, and all below them."""
        tops = np.fromiter(nodes, np.int64)
        inside = np.zeros(len(self.parent), np.bool_)
        if not len(tops := tops[(tops > 0) & (tops < len(inside))]):
            return inside
        inside[tops] = True
        loose = tops[self.parent[tops] == 0]  # as every album is
        inside[parse_ids(scalar(db, _MEMBERS, [json.dumps(loose.tolist())]))] = True
        # Holders are few, so they are settled first. One pass then does for all other nodes.
        outside = self._holders
        while (joins := inside[self.parent[outside]] | inside[self.unit[outside]]).any():
            inside[outside[joins]] = True
            outside = outside[~joins]
        return inside | inside[self.parent] | inside[self.unit]

    def holding(self, nodes: Mask) -> Mask:
        """The nodes that have one of `nodes` among their parts, at any depth."""
        holds = np.zeros(len(self.parent), np.bool_)
        above = self.parent[nodes]
        while len(above):
            holds[above] = True
            above = self.parent[self._holders[holds[self._holders]]]
            above = above[~holds[above]]
        return holds

    @cached_property
    def _holders(self) -> Ids:
        holds = np.zeros(len(self.parent), np.bool_)
        holds[self.parent] = holds[self.unit] = True
        return np.flatnonzero(holds)
