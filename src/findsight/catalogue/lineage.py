"""What lies in which collection. A file lies both in its folder and under its unit."""

import json

import numpy as np

from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.subtrees import parents_of
from findsight.catalogue.view import View

_MEMBERS = """
    SELECT source AS node FROM json_each(?) CROSS JOIN links
    ON target = value AND links.type = 'member'
"""


class Lineage:
    """The nodes that hold others are few, so only they are gone through level by level."""

    def __init__(self, view: View) -> None:
        self._parent, self._above = parents_of(view), view.table.above
        holds = view.table.mask_of(self._parent)
        holds[self._above] = True
        self._holders = np.flatnonzero(holds)

    def within(self, view: View, nodes: Ids) -> Mask:
        """`nodes`, the members of those that are albums, and all below them."""
        tops = nodes[(nodes > 0) & (nodes < len(view.table))]
        inside = view.table.mask_of(tops)
        if not len(tops):
            return inside
        loose = tops[self._parent[tops] == 0]  # as every album is
        inside[view.ids(_MEMBERS, [json.dumps(loose.tolist())])] = True
        outside = self._holders
        while (joins := inside[self._parent[outside]] | inside[self._above[outside]]).any():
            inside[outside[joins]] = True
            outside = outside[~joins]
        return inside | inside[self._parent] | inside[self._above]

    def holding(self, nodes: Mask) -> Mask:
        """The nodes that have one of `nodes` among their parts, at any depth."""
        holds = np.zeros(len(nodes), np.bool_)
        above = self._parent[nodes]
        while len(above):
            holds[above] = True
            above = self._parent[self._holders[holds[self._holders]]]
            above = above[~holds[above]]
        return holds
