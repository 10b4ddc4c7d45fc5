"""The pictures that a verb works on."""

import json
from numbers import Integral

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.positions import positions
from findsight.catalogue.subtrees import as_files
from findsight.catalogue.values import Source
from findsight.catalogue.view import View
from findsight.core.errors import InputError, LimitError
from findsight.core.places import MAX_SERIES
from findsight.search.options import Items, ids_of


def series_of(view: View, items: Items | None, where: str | None) -> list[int]:
    has_filter = bool(where and where.strip())
    if items is None and not has_filter:
        raise InputError("say which pictures: give their ids or a filter, such as folder:trip")
    # A folder has no identity but its path, so nothing is written about one.
    passing = filter_mask(view, where) if has_filter else view.visible
    passing = passing & (view.table.picture > 0)
    if items is None:
        nodes: list[int] = np.flatnonzero(passing).tolist()
    else:
        ids = ids_of(items)
        if not all(isinstance(id, Integral) for id in ids):
            raise InputError("pictures are given as hits or ids; for a filter, use where=")
        for id in ids:
            view.picture_of(id)
        nodes = [int(id) for id in dict.fromkeys(ids) if passing[id]]
    if len(nodes) > MAX_SERIES:
        raise LimitError(f"a series can have at most {MAX_SERIES:,} pictures; narrow the filter")
    return nodes


def captures_of(view: View, items: Items | None, where: str | None) -> list[int]:
    """A series with videos in place of their shots, since only the file has a time."""
    nodes = np.array(series_of(view, items, where), np.int64)
    return list(dict.fromkeys(as_files(view, nodes).tolist()))


def unlocated(view: View, nodes: list[int]) -> list[int]:
    located = view.table.mask_of(positions(view).nodes)
    return [node for node in nodes if not located[node]]


def entered(view: View, nodes: list[int]) -> list[int]:
    """Those whose position did not come from their files."""
    found: list[int] = view.ids(
        "SELECT node FROM json_each(?) AS listed CROSS JOIN fields ON node = listed.value"
        " WHERE name = 'latitude' AND +wins AND source > ? AND fields.value NOT NULL",
        [json.dumps(nodes), Source.FILE],
    ).tolist()
    return found
