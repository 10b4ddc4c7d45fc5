"""The encoder's patch tokens as a grid of cells, each a few hundred sign bits.

Tokens are centred, partly whitened and turned by a random rotation, so that the share of bits on
which two cells differ estimates the angle between them (Charikar, 2002).
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.encoding import Encoding

STATISTICS_FILE = Path(__file__).with_name("layout_statistics.npz")

TOKEN_SIDE = 14
SIDE = 8
CELLS = SIDE**2
WORDS = 7  # of 64 bits, in a cell

# The estimate reads a grid of few cells, which needs few placements. It fills CELLS words too.
COARSE_SIDE = 4
COARSE_WORDS = 4

_START = [("hubness", "<f8"), ("figure", "u1", CELLS), ("coarse", "<u8", (1, CELLS))]
COMPACT = np.dtype(_START)
ROW = np.dtype([*_START, ("fine", "<u8", (WORDS, CELLS))])
"""`hubness` is how readily the picture matches any sketch, and `figure` is how much of each cell
holds a thing that someone would draw, up to 255."""

_BLOCK = 256

Floats = NDArray[np.float32]


class Statistics(NamedTuple):
    """What `scripts/fit_layout.py` fits. Means are projected, and differ from place to place."""

    projection: Floats  # (blocks, WORDS, _BLOCK, 64)
    photo_mean: Floats  # (WORDS, SIDE, SIDE, 64)
    sketch_mean: Floats  # (WORDS, TOKEN_SIDE, TOKEN_SIDE, 64)
    figure_weights: Floats  # (channels,)
    figure_bias: Floats  # (SIDE, SIDE)
    sketch_axes: Floats  # (WORDS, 64, axes), along which the bits of sketches vary most
    sketch_covariance: Floats  # (CELLS, CELLS), of those variations between cells
    usual_spread: Floats  # ()


@cache
def statistics() -> Statistics:
    with np.load(STATISTICS_FILE) as stored:
        return Statistics(*(stored[name].astype(np.float32) for name in Statistics._fields))


def tokens_of(encoding: Encoding) -> Floats:
    """(TOKEN_SIDE, TOKEN_SIDE, channels). Layers share one space, so they can be added."""
    return np.asarray(sum(encoding.layers.values()))


def row_of(tokens: Floats, fitted: Statistics) -> NDArray[np.uint8]:
    """The bytes of a ROW."""
    cells = pooled(tokens, SIDE)
    values = contrasts(projected(cells, fitted.projection) - fitted.photo_mean)
    figure = np.einsum("yxc,c->yx", cells, fitted.figure_weights) + fitted.figure_bias
    row = np.zeros(1, ROW)
    row["hubness"] = spread_of(values, fitted.sketch_axes, fitted.sketch_covariance)
    row["hubness"] -= fitted.usual_spread
    row["figure"] = np.rint(255 * figure.clip(0, 1)).ravel()
    row["coarse"] = signs(pooled(values[:COARSE_WORDS], COARSE_SIDE)).ravel()
    row["fine"] = signs(values).reshape(WORDS, CELLS)
    return row.view(np.uint8)


def contrasts(values: Floats) -> Floats:
    """Cells (…, side, side, depth) less their mean, which tells the subject and not the layout."""
    return np.asarray(values - values.mean(axis=(-3, -2), keepdims=True))


def spread_of(values: Floats, axes: Floats, covariance: Floats) -> float:
    """The standard deviation of a picture's similarity to sketches at large.

    The covariance of sketches is taken to be the product of one over bits and one over cells.
    """
    along = (np.sign(values).reshape(WORDS, CELLS, 64) @ axes).sum(axis=0)
    return float(np.sqrt(abs((covariance @ along * along).sum()))) / (64 * WORDS)


def pooled(grids: Floats, side: int) -> Floats:
    """Means over equal areas: (…, n, n, depth) → (…, side, side, depth)."""
    shares = overlaps(np.linspace(0, 1, grids.shape[-2] + 1), side)
    means: Floats = shares @ (shares @ grids.swapaxes(-3, -2)).swapaxes(-3, -2)
    return means


def overlaps(borders: NDArray[Any], side: int) -> Floats:
    """The share of each cell that lies between each two of `borders` (…, n + 1): (…, side, n)."""
    inside = np.clip(borders[..., None, :] * side - np.arange(side)[:, None], 0, 1)
    return np.asarray(np.diff(inside), np.float32)


def in_blocks(matrix: Floats) -> Floats:
    """A projection (channels, 64 × WORDS) in the form that `projected` takes."""
    return matrix.reshape(-1, _BLOCK, WORDS, 64).swapaxes(1, 2).copy()


def projected(grid: Floats, projection: Floats) -> Floats:
    """(side, side, channels) → (WORDS, side, side, 64)"""
    # One large product would wake the threads of BLAS, which then spin on the encoder's cores.
    blocks = np.stack(np.split(grid, len(projection), axis=-1))
    products: Floats = (blocks[:, None] @ projection[:, :, None]).sum(axis=0)
    return products


def signs(values: Floats, above: Floats | float = 0) -> NDArray[np.uint64]:
    """A bit for each value, set if it is `above` this: (…, 64) → (…)."""
    return np.packbits(values > above).view(np.uint64).reshape(values.shape[:-1])
