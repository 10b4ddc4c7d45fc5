"""Calistru's BitMatrix (2008) as published: range signatures, range expansion, exact ranking."""

import numba
import numpy as np

from findsight.core.intrinsics import popcount
from findsight.core.threads import in_parallel

RANGES = 7  # for each dimension, as in his main experiments

_TRAINING_ROWS = 5000
_ROWS_AT_ONCE = 20_000


class RangeSignatures:
    """`edges` has the bounds of each dimension's ranges, the outer ones included."""

    def __init__(self, vectors: np.ndarray, edges: np.ndarray | None = None) -> None:
        self._vectors = vectors
        self._edges = _k_means_edges(vectors[:_TRAINING_ROWS]) if edges is None else edges
        parts = np.array_split(vectors, len(vectors) // _ROWS_AT_ONCE + 1)
        self._signatures = np.concatenate([self._sign(part, expansion=0) for part in parts])

    def cardinalities(self, query: np.ndarray, expansion: float) -> np.ndarray:
        """In how many dimensions each row shares a range with the query."""
        [signature] = self._sign(query[None], expansion)
        counts = np.empty(len(self._signatures), np.int32)
        parts = [slice(at, at + _ROWS_AT_ONCE) for at in range(0, len(counts), _ROWS_AT_ONCE)]
        in_parallel(lambda part: _count(self._signatures[part], signature, counts[part]), parts)
        return counts

    def search(self, query: np.ndarray, k: int, *, budget: int, expansion: float) -> np.ndarray:
        """The paper leaves the threshold open. Here it falls until `budget` rows survive."""
        counts = self.cardinalities(query, expansion)
        from_the_top = np.cumsum(np.bincount(counts)[::-1])
        survivors = np.flatnonzero(counts >= counts.max() - np.searchsorted(from_the_top, budget))
        return survivors[np.argsort(self._vectors[survivors] @ -query)[:k]]

    def _sign(self, vectors: np.ndarray, expansion: float) -> np.ndarray:
        lower, upper = self._edges[:, :-1], self._edges[:, 1:]
        values = np.clip(vectors, lower[:, 0], np.nextafter(upper[:, -1], -np.inf))[..., None]
        bits = (lower <= values) & (values < upper)
        if expansion:
            reach = expansion * (upper - lower)
            left, right = bits & (values - lower < reach), bits & (upper - values < reach)
            bits[..., :-1] |= left[..., 1:]
            bits[..., 1:] |= right[..., :-1]
        flat = bits.reshape(len(vectors), -1)
        return np.packbits(np.pad(flat, ((0, 0), (0, -flat.shape[1] % 64))), axis=1).view(np.uint64)


def _k_means_edges(sample: np.ndarray) -> np.ndarray:
    """Lloyd's method in each dimension, started from ranges of equal depth."""
    edges = np.quantile(sample, np.linspace(0, 1, RANGES + 1), axis=0).T.astype(sample.dtype)
    for values, bounds in zip(sample.T, edges, strict=True):
        for _ in range(20):
            ranges = np.searchsorted(bounds[1:-1], values, side="right")
            sizes = np.bincount(ranges, minlength=RANGES)
            centres = np.bincount(ranges, values, RANGES) / np.maximum(sizes, 1)
            if sizes.all():
                bounds[1:-1] = (centres[:-1] + centres[1:]) / 2
    return edges


@numba.njit(nogil=True)
def _count(signatures: np.ndarray, query: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(signatures)):
        count = 0
        for word in range(len(query)):
            count += popcount(signatures[row, word] & query[word])
        counts[row] = count
