"""One descriptor's part in one leaf of a query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids
from findsight.descriptors.base import Descriptor, LinearDescriptor
from findsight.search.fusion import Strengths
from findsight.store.column import Column


@dataclass(frozen=True)
class Comparison:
    descriptor: Descriptor
    column: Column
    probes: Sequence[Any]  # one for each pose of the query; the best counts
    weight: float

    @property
    def depth(self) -> int | None:
        """How many estimates are worth scoring. None where bounds tell that."""
        return None if isinstance(self.descriptor, LinearDescriptor) else self.descriptor.depth

    def scan(self, pictures: Ids, side: int) -> Strengths:
        if self.depth is None:
            return self._best(lambda p: self.column.scan(p.direction, p.offset, pictures, side))
        return self.column.estimate(self._for_rows(self.descriptor.estimate), pictures)

    def sift(self, pictures: Ids, side: int) -> Strengths:
        return self._best(lambda p: self.column.sift(p.direction, p.offset, pictures, side))

    def score(self, pictures: Ids) -> Strengths:
        return self.column.score(self._for_rows(self.descriptor.score), pictures)

    def _for_rows(
        self, score: Callable[[Any, NDArray[Any]], Strengths]
    ) -> Callable[[NDArray[Any]], Strengths]:
        return lambda rows: self._best(lambda probe: score(probe, rows))

    def _best(self, strengths_for: Callable[[Any], Strengths]) -> Strengths:
        return reduce(np.maximum, map(strengths_for, self.probes))
