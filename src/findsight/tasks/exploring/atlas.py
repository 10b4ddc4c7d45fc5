"""The self-organising map of a whole library, and the cell of each picture on it.

It depends on the library alone, and is kept only in memory. So every process draws the same map,
and `remove` has nothing to erase.
"""

import math
import threading
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from findsight.catalogue.node_table import Ids
from findsight.core.threads import in_parallel
from findsight.descriptors.distances import Floats
from findsight.search.embeddings import Embeddings
from findsight.tasks.exploring import self_organising
from findsight.tasks.exploring.likeness import stable_sample

COLUMNS, ROWS = 3, 2  # at level 0
_MOST_LEVELS = 5
_PICTURES_IN_A_CELL = 2  # at least, on average

_SAMPLE = 6_000
_GROWTH = 1.25  # of the library, after which the map is trained again
_DIMENSIONS = 64
_RADII = np.geomspace(2, 0.6, 10)  # in cells, at each level
_BLOCK = 256  # pictures, whose distances to all cells stay in the processor's cache


class Placement(NamedTuple):
    """Where `nodes` lie at the deepest of the `levels`."""

    levels: int
    nodes: Ids
    cells: Ids
    misfits: Floats  # squared distances to their cells' prototypes, from 0 to 4


class Atlas:
    """Keeps the map between calls, and places only the pictures that are new to it."""

    def __init__(self) -> None:
        self._map: _Map | None = None
        self._descriptor: object = None
        self._working = threading.Lock()

    def place(self, embeddings: Embeddings, nodes: Ids) -> Placement:
        """`nodes` are all that have an embedding, ascending."""
        if not len(nodes):
            return Placement(1, nodes, nodes, np.zeros(0, np.float32))
        # Only the oldest pictures shape the map, so that it holds still while a few are added.
        oldest = nodes[: int(_GROWTH ** math.floor(math.log(len(nodes), _GROWTH)))]
        sample = stable_sample(oldest, _SAMPLE)
        founders = embeddings.view.table.picture[sample]
        # While indexing has the cores, the threads of BLAS wait for each other: five times slower.
        with self._working, threadpool_limits(1, "blas"):
            if self._descriptor is not embeddings.descriptor:  # another model, another space
                self._descriptor, self._map = embeddings.descriptor, None
            if self._map is None or not np.array_equal(self._map.founders, founders):
                self._map = _Map(founders, embeddings.of(sample))
            return self._map.place(embeddings, nodes)


class _Map:
    def __init__(self, founders: Ids, sample: Floats) -> None:
        self.founders = founders
        self._centre = sample.mean(axis=0)
        centred = sample - self._centre
        _, self._axes = self_organising.principal_axes(centred.T @ centred, _DIMENSIONS)
        room = len(sample) / (_PICTURES_IN_A_CELL * COLUMNS * ROWS)
        self._levels = min(1 + int(math.log(max(room, 1), 4)), _MOST_LEVELS)
        self._prototypes = _grown(self._reduced(sample), self._levels)
        self._cells = np.zeros(0, np.int64)  # by picture, or -1
        self._misfits = np.zeros(0, np.float32)

    def place(self, embeddings: Embeddings, nodes: Ids) -> Placement:
        pictures = embeddings.view.table.picture
        if (growth := int(pictures.max()) + 1 - len(self._cells)) > 0:
            self._cells = np.pad(self._cells, (0, growth), constant_values=-1)
            self._misfits = np.pad(self._misfits, (0, growth))
        new = nodes[self._cells[pictures[nodes]] < 0]

        def place_block(start: int) -> None:
            block = new[start : start + _BLOCK]
            found = self_organising.distances(self._reduced(embeddings.of(block)), self._prototypes)
            cells = found.argmin(axis=1)
            self._misfits[pictures[block]] = 1 + found[np.arange(len(block)), cells]
            self._cells[pictures[block]] = cells

        in_parallel(place_block, range(0, len(new), _BLOCK))
        own = pictures[nodes]
        return Placement(self._levels, nodes, self._cells[own], self._misfits[own])

    def _reduced(self, embeddings: Floats) -> Floats:
        """Of length 1, or all that the axes explain badly would crowd into the middle."""
        vectors: Floats = embeddings @ self._axes - self._centre @ self._axes
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        return vectors


def _grown(vectors: Floats, levels: int) -> Floats:
    """Each level starts from the one before, so that the costly fine ones need few rounds."""
    prototypes = self_organising.plane(vectors, ROWS, COLUMNS)
    for level in range(levels):
        if level:
            prototypes = prototypes.repeat(2, axis=0).repeat(2, axis=1)
        prototypes = self_organising.refined(prototypes, vectors, _RADII)
    return prototypes
