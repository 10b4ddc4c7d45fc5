"""One generation of a descriptor column, mapped for reading."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.layout import Layout
from findsight.core.threads import in_parallel
from findsight.store import bit_matrix
from findsight.store.segments import CAPACITY, Arrays

Scorer = Callable[[NDArray[Any]], NDArray[np.float32]]

_BATCH_BYTES = 1 << 20  # of rows scored at once: they stay in the processor's cache


class _Route(NamedTuple):
    """Lets the scan write straight into the order of `pictures`, which many queries share."""

    pictures: NDArray[np.int64]
    slots: NDArray[np.uint32]  # for each row; a spare one past the end if nobody wants it
    unwritten: NDArray[np.int64]  # further uses of one picture, and pictures that have no row
    stand_ins: NDArray[np.uint32]  # the slots that those are copied from


class Column:
    """Descriptor rows by picture id. A picture without a row scores NaN."""

    def __init__(self, layout: Layout, segments: list[Arrays]) -> None:
        self.layout = layout
        self.segments = segments
        self._route: _Route | None = None
        self._batch = max(1, _BATCH_BYTES // self._no_rows(1).nbytes)

    def __len__(self) -> int:
        return sum(len(segment.keys) for segment in self.segments)

    def holds(self, pictures: NDArray[np.int64]) -> NDArray[np.bool_]:
        return self._locate(pictures) >= 0

    def rows(self, pictures: NDArray[np.int64]) -> NDArray[Any]:
        """The rows of pictures that the column holds."""
        numbers, offsets = np.divmod(self._locate(pictures), CAPACITY)
        rows = self._no_rows(len(pictures))
        for number in np.unique(numbers):
            here = numbers == number
            rows[here] = self.segments[number].rows[offsets[here]]
        return rows

    def score(self, scorer: Scorer, pictures: NDArray[np.int64]) -> NDArray[np.float32]:
        """`scorer` applied to the rows of `pictures`."""
        places = self._locate(pictures)
        order = np.argsort(places)
        places = places[order]
        scores = np.full(len(pictures), np.nan, np.float32)
        bounds = np.searchsorted(places, CAPACITY * np.arange(len(self.segments) + 1)).tolist()

        def score_batch(batch: tuple[Arrays, slice]) -> None:
            segment, span = batch
            scores[order[span]] = scorer(segment.rows.take(places[span] % CAPACITY, axis=0))

        in_parallel(
            score_batch,
            [
                (segment, slice(start, min(start + self._batch, end)))
                for segment, first, end in zip(self.segments, bounds, bounds[1:], strict=False)
                for start in range(first, end, self._batch)
            ],
        )
        return scores

    def estimate_products(
        self, direction: NDArray[np.float32], offset: float, pictures: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """Roughly `row @ direction + offset` for `pictures`, from a scan of the bit matrix."""
        route = self._route
        if route is None or route.pictures is not pictures:
            route = self._route = self._route_to(pictures)
        query = bit_matrix.Query(direction, offset)
        estimates = np.empty(len(pictures) + 1, np.float32)

        def scan(number: int) -> None:
            _, rows, codes = self.segments[number]
            query.scan(route.slots[number * CAPACITY :], rows, codes, estimates)

        in_parallel(scan, range(len(self.segments)))
        estimates[-1] = np.nan
        estimates[route.unwritten] = estimates[route.stand_ins]
        return estimates[:-1]

    def _route_to(self, pictures: NDArray[np.int64]) -> _Route:
        places, spare = self._locate(pictures), len(pictures)
        slots = np.full(len(self.segments) * CAPACITY + 1, spare, np.uint32)
        slots[places] = np.arange(len(pictures))
        slots[-1] = spare
        unwritten = np.flatnonzero(slots[places] != np.arange(len(pictures)))
        return _Route(pictures, slots, unwritten, slots[places[unwritten]])

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        """By picture id: segment × CAPACITY + row, or -1. The last cell is for all later ids."""
        highest = max((int(segment.keys.max(initial=0)) for segment in self.segments), default=0)
        places = np.full(highest + 2, -1)
        for number, segment in enumerate(self.segments):
            places[segment.keys] = number * CAPACITY + np.arange(len(segment.keys))
        return places

    def _locate(self, pictures: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._places.take(pictures, mode="clip")

    def _no_rows(self, count: int) -> NDArray[Any]:
        return np.empty((count, *self.layout.shape), self.layout.dtype)
