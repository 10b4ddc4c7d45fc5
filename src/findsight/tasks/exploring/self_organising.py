"""Kohonen's batch map: a grid of prototypes in which neighbours are alike.

Prototypes have the shape (rows, columns, dimensions), and cells are numbered row by row.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.distances import Floats

Cells = NDArray[np.int64]

_BLOCK = 2**19  # distances worked out at once


def principal_axes(scatter: Floats, count: int) -> tuple[Floats, Floats]:
    """The leading eigenvalues of a symmetric matrix, and their vectors as columns."""
    values, vectors = np.linalg.eigh(scatter)
    leading = vectors[:, ::-1][:, :count]
    # An eigenvector's sign is arbitrary, and would mirror the map from one time to the next.
    return values[::-1][:count].clip(min=0), leading * np.copysign(1, (leading**3).sum(axis=0))


def plane(vectors: Floats, rows: int, columns: int) -> Floats:
    """A start that needs no random numbers. `vectors` are along their principal axes."""
    prototypes = np.zeros((rows, columns, vectors.shape[1]), np.float32)
    across, down = (0, 1) if columns >= rows else (1, 0)
    prototypes[..., across] = np.linspace(-1, 1, columns) * vectors[:, across].std()
    prototypes[..., down] = np.linspace(-1, 1, rows)[:, None] * vectors[:, down].std()
    return prototypes


def distances(vectors: Floats, prototypes: Floats) -> Floats:
    """(vectors, cells): squared, less the squared length of the vector."""
    flat = prototypes.reshape(-1, prototypes.shape[-1])
    found: Floats = vectors @ (-2 * flat.T)
    found += np.vecdot(flat, flat)
    return found


def nearest(vectors: Floats, prototypes: Floats) -> Cells:
    step = _BLOCK // prototypes[..., 0].size
    blocks = (vectors[start : start + step] for start in range(0, len(vectors), step))
    return np.concatenate([distances(block, prototypes).argmin(axis=1) for block in blocks])


def refined(
    prototypes: Floats,
    vectors: Floats,
    radii: Iterable[float],
    assign: Callable[[Floats, Floats], Cells] = nearest,
) -> Floats:
    """For each radius, every prototype becomes the mean of the vectors assigned around it."""
    rows, columns, _ = prototypes.shape
    counted = np.pad(vectors, ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
    for radius in radii:
        cells = assign(vectors, prototypes)
        sums = np.array([np.bincount(cells, values, rows * columns) for values in counted.T])
        sums = _blur(rows, radius) @ sums.reshape(-1, rows, columns) @ _blur(columns, radius)
        prototypes = np.moveaxis(sums[:-1] / sums[-1], 0, -1).astype(np.float32, order="C")
    return prototypes


def _blur(size: int, radius: float) -> NDArray[np.float64]:
    """Never quite 0, so that a cell far from all vectors still has a mean."""
    steps = np.subtract.outer(np.arange(size), np.arange(size))
    return np.exp(-0.5 * np.square(steps / radius)) + 1e-30
