"""Counting and ordering nodes by the values of a field."""

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.filter_syntax import quote
from findsight.catalogue.filters import field_names, not_among
from findsight.catalogue.node_table import Ids, Mask, parse_ids
from findsight.catalogue.view import View
from findsight.core.dates import DateRange
from findsight.core.errors import InputError
from findsight.core.fields import canonical, field_named
from findsight.core.items import FacetCount

MOST_VALUES = 200  # of a facet; a date's years are all given

_RANDOM = re.compile(r"random(?::([0-9]{1,40}))?")
_VALUES = "FROM fields WHERE wins AND name = ? AND value NOT NULL"


def count_facet(view: View, name: str, mask: Mask) -> list[FacetCount]:
    """How many nodes of `mask` have each value: the commonest first, or for a date, by year."""
    field = _field(view, name)
    if ("facet", field) not in view.table.memo:
        view.table.memo["facet", field] = _group(view, field)
    values, groups, nodes = view.table.memo["facet", field]
    counts = np.bincount(groups[mask[nodes]], minlength=len(values))
    is_date = field_named(field).type == "date"
    order = range(len(values)) if is_date else np.argsort(-counts, kind="stable")[:MOST_VALUES]
    comparison = ":=" if field_named(field).type == "text" else ":"
    return [
        FacetCount(values[index], int(counts[index]), f"{field}{comparison}{quote(values[index])}")
        for index in order
        if counts[index]
    ]


def sorted_nodes(view: View, sort: str, mask: Mask) -> Ids:
    """The nodes of `mask` by a date or number, falling after a "-". Unknown values come last.

    "random" shuffles them, and "random:7" does so by the seed 7.
    """
    order = _shuffled(view, sort) if sort.partition(":")[0] == "random" else _by_field(view, sort)
    return order[mask[order]]


def sort_keys(view: View, name: str) -> NDArray[np.float64]:
    """Each node's number or first second, or NaN."""
    field = _field(view, name)
    if field_named(field).type == "text":
        raise InputError(f"results can be sorted by a date or a number, and {field} is neither")
    if ("keys", field) not in view.table.memo:
        owners, values = view.db.execute(
            "SELECT group_concat(node), group_concat(low) FROM fields"
            " WHERE wins AND name = ? AND low NOT NULL",
            [field],
        ).fetchone()
        nodes, origins = view.with_heirs(parse_ids(owners), field)
        by_node = np.full(len(view.table), np.nan)
        by_node[nodes] = np.fromstring(values or "", sep=",")[origins]
        view.table.memo["keys", field] = by_node
    keys: NDArray[np.float64] = view.table.memo["keys", field]
    return keys


def _by_field(view: View, sort: str) -> Ids:
    if ("order", sort) not in view.table.memo:
        keys = sort_keys(view, sort.removeprefix("-"))
        falling = sort.startswith("-")
        view.table.memo["order", sort] = np.argsort(-keys if falling else keys, kind="stable")
    order: Ids = view.table.memo["order", sort]
    return order


def _shuffled(view: View, sort: str) -> Ids:
    """Node n gets the nth number of the seed's stream, so new items disturb no others' order."""
    if not (match := _RANDOM.fullmatch(sort)):
        raise InputError("a random order's seed is a whole number from 0 up, as in random:7")
    latest: tuple[str, Ids] | None = view.table.memo.get("shuffled")
    if latest is None or latest[0] != sort:
        keys = np.random.PCG64(int(match[1] or 0)).random_raw(len(view.table))
        latest = view.table.memo["shuffled"] = sort, np.argsort(keys)
    return latest[1]


def _field(view: View, name: str) -> str:
    field = canonical(name)
    if field not in (names := field_names(view)):
        raise InputError(not_among(field, names, "field"))
    return field


def _group(view: View, field: str) -> tuple[list[str], Ids, Ids]:
    """A field's values, and pairs of a value's index and a node that has it."""
    joined: defaultdict[str, list[str]] = defaultdict(list)
    if field_named(field).type == "date":
        for low, high, nodes in view.db.execute(
            f"SELECT min(low), max(high), group_concat(node) {_VALUES} AND low NOT NULL"
            " GROUP BY CAST(low AS INTEGER) / 86400, CAST(high AS INTEGER) / 86400",
            [field],
        ):
            # Like the filter, a vague date counts for every year that it may lie in.
            for year in DateRange(int(low), int(high) + 1).years:
                joined[f"{year:04}"].append(nodes)
    else:
        for value, nodes in view.db.execute(
            f"SELECT min(value), group_concat(node) {_VALUES}"
            " GROUP BY ifnull(nullif(folded, ''), value)",
            [field],
        ):
            text = np.format_float_positional(value) if isinstance(value, float) else str(value)
            joined[text].append(nodes)
    values = sorted(joined)
    members = [np.unique(parse_ids(",".join(joined[value]))) for value in values]
    groups = np.repeat(np.arange(len(values)), [len(nodes) for nodes in members])
    nodes, origins = view.with_heirs(np.concatenate([np.empty(0, np.int64), *members]), field)
    return values, groups[origins], nodes
