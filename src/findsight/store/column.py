"""One generation of a descriptor column, mapped for reading."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.core.layout import Layout
from findsight.core.threads import in_parallel
from findsight.store import bit_matrix
from findsight.store.segments import CAPACITY, Arrays

Scorer = Callable[[NDArray[Any]], NDArray[np.float32]]

_BATCH_BYTES = 1 << 20  # of rows scored at once: they stay in the processor's cache


class Column:
    """Descriptor rows by picture id. A picture without a row scores NaN."""

    def __init__(self, layout: Layout, segments: list[Arrays]) -> None:
        self.layout = layout
        self.segments = segments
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
        query = bit_matrix.Query(direction, offset)
        estimates = np.full(len(self._places), np.nan, np.float32)
        in_parallel(lambda segment: query.scan(*segment, estimates), self.segments)
        return estimates.take(pictures, mode="clip")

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
