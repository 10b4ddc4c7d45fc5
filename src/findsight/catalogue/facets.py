"""Counting and ordering nodes by the values of a field."""

import re
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.field_arrays import intervals_of, numbers_of, values_of
from findsight.catalogue.filter_syntax import quote
from findsight.catalogue.filters import field_names, not_among
from findsight.catalogue.memo import once
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.fields import canonical, field_named
from findsight.core.items import FacetCount

MOST_VALUES = 200  # of a facet; a date's years are all given

_RANDOM = re.compile(r"random(?::([0-9]{1,40}))?")
_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()  # NumPy's, in the catalogue's days


def count_facet(view: View, name: str, mask: Mask) -> list[FacetCount]:
    """How many nodes of `mask` have each value: the commonest first, or for a date, by year."""
    field = _field(view, name)
    values, groups, nodes = once(view.table, ("facet", field), lambda: _group(view, field))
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

    def by_node() -> NDArray[np.float64]:
        is_date = field_named(field).type == "date"
        owners, numbers, *_ = (intervals_of if is_date else numbers_of)(view, field)
        nodes, origins = view.with_heirs(owners, field)
        keys = np.full(len(view.table), np.nan)
        np.fmax.at(keys, nodes, numbers[origins].astype(np.float64))
        return keys

    return once(view.table, ("keys", field), by_node)


def _by_field(view: View, sort: str) -> Ids:
    keys = sort_keys(view, field := canonical(sort.removeprefix("-")))
    sign = -1 if sort.startswith("-") else 1
    return once(view.table, ("order", field, sign), lambda: np.argsort(sign * keys, kind="stable"))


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
    grouped = _years if field_named(field).type == "date" else _spellings
    values, groups, owners = grouped(view, field)
    if np.count_nonzero(view.table.mask_of(owners)) < len(owners):  # one may have a value twice
        pairs = np.sort(groups * len(view.table) + owners)
        groups, owners = np.divmod(pairs[np.append(True, pairs[1:] != pairs[:-1])], len(view.table))
    nodes, origins = view.with_heirs(owners, field)
    return values, groups[origins], nodes


def _years(view: View, field: str) -> tuple[list[str], Ids, Ids]:
    """Like the filter, a vague date counts for every year that it may lie in."""
    owners, *seconds = intervals_of(view, field)
    days = (np.array(seconds) // _DAY - _EPOCH).astype("datetime64[D]")
    first, last = days.astype("datetime64[Y]").astype(np.int64) + 1970
    lengths = last - first + 1
    dates = np.repeat(np.arange(len(owners)), lengths)
    years = np.arange(len(dates)) + (last + 1 - np.cumsum(lengths))[dates]
    return [f"{year:04}" for year in range(last.max(initial=0) + 1)], years, owners[dates]


def _spellings(view: View, field: str) -> tuple[list[str], Ids, Ids]:
    """Values that fold alike are one, in the spelling that sorts first."""
    owners, numbers, known = values_of(view, field)
    used = np.flatnonzero(np.bincount(numbers)).tolist()
    spellings: dict[Any, str] = {}
    for value, folded in (known[number] for number in used):
        text = np.format_float_positional(value) if isinstance(value, float) else str(value)
        spellings[folded or value] = min(text, spellings.get(folded or value, text))
    places = {text: place for place, text in enumerate(sorted(set(spellings.values())))}
    groups = np.zeros(len(known), np.int64)
    groups[used] = [places[spellings[known[number][1] or known[number][0]]] for number in used]
    return list(places), groups[numbers], owners
