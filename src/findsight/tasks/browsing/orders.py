"""What comes before and after an item: in its document, in its folder, or in time."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias, get_args

import numpy as np

from findsight.catalogue.facets import sort_keys, sorted_nodes
from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids
from findsight.catalogue.subtrees import outline_of
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.items import Item

Order: TypeAlias = Literal["page", "date", "file"]
ORDERS: tuple[Order, ...] = get_args(Order)

_DIGITS = re.compile(r"[0-9]+")
_PLACES = """
    SELECT nodes.id, folders.path, name, ifnull(position, 0) FROM json_each(?)
    JOIN nodes ON nodes.id = value
    JOIN files ON files.node = iif(position IS NULL, nodes.id, nodes.parent)
    JOIN folders ON folders.node = folder
"""


@dataclass(frozen=True)
class Strip:
    items: list[Item]
    centre: int  # the index in `items` of the one that was asked about
    offset: int  # how many come before the first of `items`
    total: int
    order: Order
    orders: list[Order]  # that this item has, the most telling first


def natural(name: str) -> str:
    """A key that ignores case, and puts "scan 9" before "scan 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold())


def strip_around(view: View, node: int, order: Order | None, reach: int) -> Strip:
    """An item without the wanted `order`, such as a picture with no date, gets its first."""
    if (
        view.sees(node) and view.table.units[node]
    ):  # which has siblings, but no place among pictures
        return Strip([], 0, 0, 0, "file", [])
    leaves = view.visible & view.table.leaves
    node = _first_leaf(view, node)
    outline = outline_of(view)
    holder = int(outline.parent[node])
    is_part = bool(view.table.picture[holder])
    has: dict[Order, bool] = {
        "page": is_part,
        "date": not np.isnan(sort_keys(view, "date")[node]),
        "file": True,
    }
    orders = [name for name in has if has[name]]
    order = order if order in orders else orders[0]
    if order == "date":
        line, before, total = _in_time(view, node, reach)
    else:
        holders = [holder]
        if order == "file":
            folder = int(outline.parent[holder]) if is_part else holder
            inner = outline.branches_of(folder)
            holders = [folder, *inner[view.table.picture[inner] > 0]]
        members = np.flatnonzero(leaves & view.table.mask_of(np.array(holders))[outline.parent])
        line, before, total = by_file(view, members), 0, len(members)
    place = int(np.flatnonzero(line == node)[0])
    first = max(0, place - reach)
    items = load_items(view, line[first : place + reach + 1].tolist())
    return Strip(items, place - first, before + first, total, order, orders)


def _first_leaf(view: View, node: int) -> int:
    """A document stands for its first page, and a video for its first shot."""
    view.require(node)
    if view.table.leaves[node]:
        return node
    parts = view.ids("SELECT id AS node FROM nodes WHERE parent = ? ORDER BY position", [node])
    if not (view.table.picture[node] and view.visible[parts].any()):
        raise InputError(f"item {node} is not a picture, a page or a document, nor a video or shot")
    return int(parts[view.visible[parts]][0])


def _in_time(view: View, node: int, reach: int) -> tuple[Ids, int, int]:
    """The dated items near `node`, how many come before those, and how many there are in all."""
    keys = sort_keys(view, "date")
    line = sorted_nodes(view, "date", view.visible & view.table.leaves & ~np.isnan(keys))
    moments = keys[line]

    def span(index: int) -> tuple[int, int]:
        moment = moments[np.clip(index, 0, len(line) - 1)]
        return int(moments.searchsorted(moment)), int(moments.searchsorted(moment, "right"))

    # A burst within one second, or a box of prints that are all "1890s", goes by file name.
    # So the window widens to whole runs of equal dates, and only those are sorted by name.
    first, end = span(int(moments.searchsorted(keys[node])))
    first, end = span(first - reach)[0], span(end - 1 + reach)[1]
    near = by_file(view, line[first:end])
    return near[np.argsort(keys[near], kind="stable")], first, len(line)


def by_file(view: View, nodes: Ids) -> Ids:
    """By folder, name and page. The last result is kept, as a walk asks for it at every step."""
    known: tuple[Ids, Ids] | None = view.table.memo.get("by file")
    if known is None or not np.array_equal(known[0], nodes):
        folder_key: Callable[[bytes], str] = cache(lambda path: natural(os.fsdecode(path)))
        places = sorted(
            (folder_key(path), path, natural(os.fsdecode(name)), name, position, node)
            for node, path, name, position in view.db.execute(_PLACES, [str(nodes.tolist())])
        )
        known = view.table.memo["by file"] = nodes, np.array([place[-1] for place in places])
    return known[1]
