"""A histogram of dates, in the finest periods of which few enough cover them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from findsight.catalogue.field_arrays import intervals_of
from findsight.catalogue.filter_syntax import Filter, Term, parse_filter
from findsight.catalogue.filters import bounds_of
from findsight.catalogue.memo import once
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View

Unit: TypeAlias = Literal["hour", "day", "month", "year", "decade", "century"]

_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal() * _DAY  # NumPy's, in the catalogue's seconds


@dataclass(frozen=True)
class Period:
    value: str  # as a filter writes it, such as "1890s" or "2019-05"
    count: int  # of the matches that may lie in it
    vague: int  # of these, how many may as well lie outside it
    where: str


@dataclass(frozen=True)
class Timeline:
    unit: Unit
    periods: list[Period]  # without gaps
    undated: int


def _years(first: str, count: int) -> str:
    """There is no year 0, so the first decade and century start at 1."""
    return f"{max(int(first), 1):04}-{int(first) + count - 1:04}"


class _Scale(NamedTuple):
    code: Literal["h", "D", "M", "Y"]  # NumPy's unit
    step: int
    longest: int  # of its periods, in seconds
    name: Callable[[str], str] = str  # of the period with this start


_SCALES: dict[Unit, _Scale] = {
    "hour": _Scale("h", 1, 3600),
    "day": _Scale("D", 1, _DAY),
    "month": _Scale("M", 1, 31 * _DAY),
    "year": _Scale("Y", 1, 366 * _DAY),
    "decade": _Scale("Y", 10, 3653 * _DAY, lambda y: f"{y}s" if int(y) else _years(y, 10)),
    "century": _Scale("Y", 100, 36525 * _DAY, lambda y: _years(y, 100)),
}


def timeline_of(view: View, matches: Mask, where: str | None, most_periods: int) -> Timeline:
    nodes, lows, highs = once(view.table, "dates", lambda: _dates(view))
    undated = int(np.count_nonzero(matches & ~view.table.mask_of(nodes)))
    # Vague dates reach past the filter, and would keep the histogram from closing in on it.
    start, end = _window(parse_filter(where)) if where and where.strip() else (-math.inf, math.inf)
    if start > end:  # only a vague date can lie in two ranges that do not meet
        start, end = end, start
    chosen = matches[nodes] & (highs >= start) & (lows <= end)
    nodes, lows, highs = nodes[chosen], lows[chosen], highs[chosen]
    if not len(nodes):
        return Timeline("year", [], undated)
    first, last = math.ceil(max(start, lows.min())), math.floor(min(end, highs.max()))
    # Dates that are known only by their year are never spread over months.
    precision = min(int((highs - lows).min()), 365 * _DAY)
    fitting = (
        unit
        for unit, scale in _SCALES.items()
        if precision < scale.longest and len(_period_numbers(scale, first, last)) <= most_periods
    )
    unit: Unit = next(fitting, "century")
    scale = _SCALES[unit]
    numbers = _period_numbers(scale, first, last)
    starts = np.array([*numbers, numbers[-1] + scale.step]).astype(f"datetime64[{scale.code}]")
    edges = starts.astype("datetime64[s]").astype(np.int64) + _EPOCH
    counts, sure = _count(nodes, lows, highs, edges)
    names = map(scale.name, np.datetime_as_string(starts[:-1]).tolist())
    periods = [
        Period(name, count, count - certain, f"date:{name}")
        for name, count, certain in zip(names, counts.tolist(), sure.tolist(), strict=True)
    ]
    return Timeline(unit, periods, undated)


def _dates(view: View) -> tuple[Ids, Ids, Ids]:
    """Each date's node, first second and last second, in the order of those."""
    owners, lows, highs = intervals_of(view, "date")
    nodes, origins = view.with_heirs(owners, "date")
    has_several = np.count_nonzero(view.table.mask_of(nodes)) < len(nodes)
    order = np.lexsort((lows[origins], nodes)) if has_several else np.argsort(nodes, kind="stable")
    return nodes[order], lows[origins[order]], highs[origins[order]]


def _window(tree: Filter) -> tuple[float, float]:
    """The seconds that the filter confines dates to."""
    if isinstance(tree, Term):
        return bounds_of(tree) if tree.field == "date" else (-math.inf, math.inf)
    if tree.operator == "not":
        return -math.inf, math.inf
    starts, ends = zip(*map(_window, tree.parts), strict=True)
    start, end = (max(starts), min(ends)) if tree.operator == "all" else (min(starts), max(ends))
    return start, end


def _period_numbers(scale: _Scale, first: int, last: int) -> range:
    """In NumPy's count of the scale's unit."""
    moments = (np.array([first, last]) - _EPOCH).astype("datetime64[s]")
    low, high = moments.astype(f"datetime64[{scale.code}]").astype(np.int64).tolist()
    return range(low - (low + 1970) % scale.step, high + 1, scale.step)


def _count(nodes: Ids, lows: Ids, highs: Ids, edges: Ids) -> tuple[Ids, Ids]:
    """How many nodes have a date that touches each period, and how many have one inside it."""
    size = len(edges) - 1
    firsts, lasts = (edges.searchsorted(seconds, "right") - 1 for seconds in (lows, highs))
    is_inside = (firsts == lasts) & (firsts >= 0) & (firsts < size)
    starts, ends = firsts.clip(0, size), (lasts + 1).clip(0, size)
    counts, sure = (
        _covered(nodes[part], starts[part], ends[part], size) for part in (slice(None), is_inside)
    )
    return counts, sure


def _covered(nodes: Ids, starts: Ids, ends: Ids, size: int) -> Ids:
    """How many nodes cover each period. A node's later dates count from where its earlier end."""
    offsets = nodes * (size + 1)  # which keep one running maximum from passing between nodes
    reached = np.maximum.accumulate(offsets + ends)
    starts = np.maximum(starts, np.append(0, reached)[:-1] - offsets)
    steps = np.bincount(starts, minlength=size + 1)
    steps -= np.bincount(np.maximum(starts, ends), minlength=size + 1)
    return steps.cumsum()[:size]
