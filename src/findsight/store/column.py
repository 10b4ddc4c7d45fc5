"""One generation of a descriptor column, mapped for reading."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.layout import Layout
from findsight.core.threads import WORKERS, in_parallel
from findsight.store import bit_matrix
from findsight.store.row_file import RowFile, read
from findsight.store.segments import CAPACITY, Arrays

Scorer = Callable[[NDArray[Any]], NDArray[np.float32]]

_BATCH_BYTES = 1 << 20  # of rows scored at once: they stay in the processor's cache
_WORTH_A_THREAD = 200  # rows


class _Route(NamedTuple):
    """Lets the scan write straight into the order of `pictures`, which many queries share."""

    pictures: NDArray[np.int64]
    slots: NDArray[np.uint32]  # for each row; a spare one past the end if nobody wants it
    unwritten: NDArray[np.int64]  # further uses of one picture, and pictures that have no row
    stand_ins: NDArray[np.uint32]  # the slots that those are copied from


class Column:
    """Descriptor rows by picture id. A picture without a row scores NaN."""

    def __init__(
        self,
        layout: Layout,
        segments: list[Arrays],
        files: Mapping[str, Sequence[RowFile]] | None = None,
    ) -> None:
        """`files` has each segment's "rows" or "codes", if these are too many to stay resident."""
        self.layout = layout
        self.segments = segments
        self.files = files or {}
        self._route: _Route | None = None
        self._batch = max(1, _BATCH_BYTES // self._no_rows(1).nbytes)

    def __len__(self) -> int:
        return sum(len(segment.keys) for segment in self.segments)

    def holds(self, pictures: NDArray[np.int64]) -> NDArray[np.bool_]:
        return self._locate(pictures) >= 0

    def rows(self, pictures: NDArray[np.int64]) -> NDArray[Any]:
        """The rows of pictures that the column holds."""
        order, places = self._in_file_order(pictures)
        rows, targets = self._no_rows(len(order)), np.argsort(np.argsort(order))
        for start in range(0, len(order), self._batch):  # or all would be held twice
            batch = slice(start, start + self._batch)
            rows[targets[batch]] = self._gather(places[batch])
        return rows

    def score(self, scorer: Scorer, pictures: NDArray[np.int64]) -> NDArray[np.float32]:
        """`scorer` applied to the rows of `pictures`."""
        order, places = self._in_file_order(pictures)
        scores = np.full(len(pictures), np.nan, np.float32)
        size = min(self._batch, max(_WORTH_A_THREAD, -(-len(places) // WORKERS)))

        def score_batch(start: int) -> None:
            batch = slice(start, start + size)
            scores[order[batch]] = scorer(self._gather(places[batch]))

        in_parallel(score_batch, range(0, len(places), size))
        return scores

    def estimate(self, scorer: Scorer, pictures: NDArray[np.int64]) -> NDArray[np.float32]:
        """`scorer` applied to every row's code, or to the row itself, for very many `pictures`."""
        estimates = np.full(len(self.segments) * CAPACITY + 1, np.nan, np.float32)
        part = "codes" if self.layout.compact_size else "rows"

        def estimate_batch(batch: tuple[int, int, NDArray[Any]]) -> None:
            number, start, codes = batch
            if part in self.files:
                codes = np.empty_like(codes)
                rows = np.arange(start, start + len(codes))
                read(self.files[part], np.full(len(rows), number), rows, codes)
            estimates[number * CAPACITY + start :][: len(codes)] = scorer(codes)

        batches = []
        for number, segment in enumerate(self.segments):
            codes = getattr(segment, part)
            size = max(1, 2 * _BATCH_BYTES // codes[0].nbytes)
            starts = range(0, len(codes), size)
            batches += [(number, start, codes[start : start + size]) for start in starts]
        in_parallel(estimate_batch, batches)
        return estimates[self._locate(pictures)]

    def scan(
        self, direction: NDArray[np.float32], offset: float, pictures: NDArray[np.int64], side: int
    ) -> NDArray[np.float32]:
        """Bounds on `row @ direction + offset` for very many `pictures`, from the bit matrix."""
        from findsight.store.scan_kernel import scan  # Numba is slow to import

        route = self._route
        if route is None or route.pictures is not pictures:
            route = self._route = self._route_to(pictures)
        query = self._query(direction, offset, side)
        bounds = np.empty(len(pictures) + 1, np.float32)

        def scan_segment(number: int) -> None:
            _, rows, chunks, codes, planes = self.segments[number]
            scan(query, rows, chunks, codes, planes, route.slots[number * CAPACITY :], bounds)

        in_parallel(scan_segment, range(len(self.segments)))
        bounds[-1] = np.nan
        bounds[route.unwritten] = bounds[route.stand_ins]
        return bounds[:-1]

    def sift(
        self, direction: NDArray[np.float32], offset: float, pictures: NDArray[np.int64], side: int
    ) -> NDArray[np.float32]:
        """Tighter bounds than those of `scan`, for some `pictures`."""
        from findsight.store.scan_kernel import sift

        query = self._query(direction, offset, side)
        order, places = self._in_file_order(pictures)
        found = np.empty(len(places), np.float32)

        def sift_segment(part: tuple[int, slice, NDArray[np.int64]]) -> None:
            number, span, rows = part
            segment = self.segments[number]
            sift(query, segment.rows, segment.chunks, segment.codes, rows, found[span])

        in_parallel(sift_segment, list(self._by_segment(places)))
        bounds = np.full(len(pictures), np.nan, np.float32)
        bounds[order] = found
        return bounds

    def _query(self, direction: NDArray[np.float32], offset: float, side: int) -> bit_matrix.Query:
        assert self.layout.axis is not None
        return bit_matrix.prepare(direction, offset, self.layout.axis, side)

    def _in_file_order(
        self, pictures: NDArray[np.int64]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The indices of the pictures that have a row, and their places, which ascend."""
        places = self._locate(pictures)
        order = np.argsort(places, kind="stable")[np.count_nonzero(places < 0) :]
        return order, places[order]

    def _by_segment(
        self, places: NDArray[np.int64]
    ) -> Iterator[tuple[int, slice, NDArray[np.int64]]]:
        edges = np.searchsorted(places, CAPACITY * np.arange(len(self.segments) + 1)).tolist()
        rows = places % CAPACITY
        for number, (start, end) in enumerate(pairwise(edges)):
            if start < end:
                yield number, slice(start, end), rows[start:end]

    def _gather(self, places: NDArray[np.int64]) -> NDArray[Any]:
        gathered = self._no_rows(len(places))
        if "rows" in self.files:
            read(self.files["rows"], *np.divmod(places, CAPACITY), gathered)
            return gathered
        for number, span, rows in self._by_segment(places):  # "clip" spares a buffer
            self.segments[number].rows.take(rows, axis=0, out=gathered[span], mode="clip")
        return gathered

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
