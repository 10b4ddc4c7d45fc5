"""A library's pooled embeddings, for the methods that work on the vectors themselves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.descriptors.methods.subject import Subject
from findsight.store.column import Column

_SAMPLE = 1024  # rows from which the centre is judged
_WORTH_OF_THE_SHIPPED_CENTRE = 20  # rows


@dataclass(frozen=True)
class Embeddings:
    view: View
    descriptor: Subject
    column: Column

    def described(self, nodes: ArrayLike) -> Ids:
        """Those of `nodes` that have an embedding."""
        ids = np.asarray(nodes, np.int64)
        return ids[self.column.holds(self.view.table.picture[ids])]

    def of(self, nodes: Ids) -> NDArray[np.float32]:
        """A unit vector for each of the described `nodes`."""
        return self.descriptor.export(self.column.rows(self.view.table.picture[nodes]))

    @cached_property
    def centre(self) -> NDArray[np.float32]:
        """The library's mean, which in a small library stays near that of photos at large."""
        memo = self.view.table.memo
        if memo.get("centre", (None,))[0] is not self.column:
            nodes = np.flatnonzero(filter_mask(self.view, None))
            sample = self.of(self.described(nodes[:: 1 + len(nodes) // _SAMPLE]))
            total = sample.sum(axis=0) + _WORTH_OF_THE_SHIPPED_CENTRE * self.descriptor.mean_photo()
            memo["centre"] = self.column, total / (len(sample) + _WORTH_OF_THE_SHIPPED_CENTRE)
        centre: NDArray[np.float32] = memo["centre"][1]
        return centre

    @property
    def variance(self) -> float:
        """The mean squared distance of the unit vectors from their centre."""
        return 1 - float(self.centre @ self.centre)
