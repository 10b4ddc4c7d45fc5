"""One segment of a column, and its scan, which gives the same on a worker as it does here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids, Mask
from findsight.core.layout import Layout
from findsight.core.threads import in_parallel
from findsight.descriptors.base import Descriptor
from findsight.search.comparison import Comparison
from findsight.search.fusion import Strengths
from findsight.store.column import Column
from findsight.store.segments import Arrays


class Question(NamedTuple):
    descriptor: Descriptor
    probes: list[Any]
    side: int


class Cut(NamedTuple):
    """Which rows make a shard's shortlist. The masks have a bit for each row."""

    allowed: NDArray[np.uint8]  # by the filter
    required: NDArray[np.uint8]  # whatever their bounds are
    most: int | None  # of the highest bounds, or else
    floor: float  # all that reach this


class Answer(NamedTuple):
    rows: NDArray[np.uint32] | slice
    bounds: Strengths
    ceiling: float  # the allowed rows that are left out are all below it


@dataclass(frozen=True)
class Shard:
    layout: Layout
    length: int
    arrays: Arrays  # with no keys, and only the last rows: those that have no code yet

    @classmethod
    def of(cls, layout: Layout, segment: Arrays) -> Self:
        arrays = segment._replace(keys=segment.keys[:0], rows=segment.rows[len(segment.codes) :])
        return cls(replace(layout, compact=None), len(segment.keys), arrays)

    def answer(self, question: Question, cut: Cut | None) -> Answer:
        """Without a cut, it has every row's bound."""
        column, keys = self._column
        bounds = Comparison(question.descriptor, column, question.probes, 1).scan(
            keys, question.side
        )
        if cut is None:
            return Answer(slice(None), bounds, -np.inf)
        allowed, floor = self._unpacked(cut.allowed), cut.floor
        if cut.most and len(candidates := bounds[allowed]) > cut.most:
            floor = float(np.partition(candidates, -cut.most)[-cut.most])
        rows = np.flatnonzero((allowed & (bounds >= floor)) | self._unpacked(cut.required))
        return Answer(rows.astype(np.uint32), bounds[rows], floor)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shard, (self.layout, self.length, self.arrays)

    @cached_property
    def _column(self) -> tuple[Column, Ids]:
        rows = last = self.arrays.rows
        if len(last) < self.length:  # the scan never reads the others, so they take no memory
            rows = np.zeros((self.length, *last.shape[1:]), last.dtype)
            rows[self.length - len(last) :] = last
        arrays = self.arrays._replace(keys=np.arange(self.length), rows=rows)
        for array in arrays:  # as mapped files are; else Numba would compile the scan again
            array.flags.writeable = False
        return Column(self.layout, [arrays]), arrays.keys

    def _unpacked(self, bits: NDArray[np.uint8]) -> Mask:
        return np.unpackbits(bits, count=self.length).view(np.bool_)


def answer_all(question: Question, cuts: list[Cut | None], *shards: Shard) -> list[Answer]:
    answers: dict[int, Answer] = {}

    def answer(number: int) -> None:
        answers[number] = shards[number].answer(question, cuts[number])

    in_parallel(answer, range(len(shards)))
    return [answers[number] for number in range(len(shards))]
