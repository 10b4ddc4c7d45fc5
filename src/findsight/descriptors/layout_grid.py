"""The encoder's patch tokens as a grid of cells, each a few hundred sign bits.

Tokens are centred, whitened and turned by a random rotation, so that the share of bits on which
two cells differ estimates the angle between them (Charikar, 2002).
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.encoding import Encoding

STATISTICS_FILE = Path(__file__).with_name("layout_statistics.npz")

LAYERS = (6, 8)
TOKEN_SIDE = 14
SIDE = 8
CELLS = SIDE**2
WORDS = 7  # of 64 bits, in a cell
ROW_BYTES = CELLS + WORDS * CELLS * 8
"""A byte a cell for the figure, then the first word of every cell, then the second, and so on."""

_BLOCK = 256

Floats = NDArray[np.float32]


class Statistics(NamedTuple):
    """What `scripts/fit_layout.py` fits. Means are projected, and differ from place to place."""

    projection: Floats  # (blocks, WORDS, _BLOCK, 64)
    photo_mean: Floats  # (WORDS, SIDE, SIDE, 64)
    sketch_mean: Floats  # (WORDS, TOKEN_SIDE, TOKEN_SIDE, 64)
    figure_weights: Floats  # (channels,)
    figure_bias: Floats  # (SIDE, SIDE)


@cache
def statistics() -> Statistics:
    with np.load(STATISTICS_FILE) as stored:
        return Statistics(*(stored[name].astype(np.float32) for name in Statistics._fields))


def tokens_of(encoding: Encoding) -> Floats:
    """(TOKEN_SIDE, TOKEN_SIDE, channels)"""
    return np.concatenate([encoding.layers[layer] for layer in LAYERS], axis=-1)


def row_of(tokens: Floats, fitted: Statistics) -> NDArray[np.uint8]:
    cells = pooled(tokens)
    figure = np.einsum("yxc,c->yx", cells, fitted.figure_weights) + fitted.figure_bias
    words = signs(projected(cells, fitted.projection) - fitted.photo_mean)
    levels = np.rint(255 * figure.clip(0, 1)).astype(np.uint8)
    return np.concatenate([levels.ravel(), words.view(np.uint8).ravel()])


def parts_of(rows: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.uint64]]:
    """Views of the figure (…, CELLS) and the words (…, words, CELLS) of rows, or of their starts."""
    words = rows[..., CELLS:].view(np.uint64)
    return rows[..., :CELLS], words.reshape(*rows.shape[:-1], words.shape[-1] // CELLS, CELLS)


def pooled(tokens: Floats) -> Floats:
    """(TOKEN_SIDE, TOKEN_SIDE, channels) → (SIDE, SIDE, channels)"""
    shares = overlaps(np.linspace(0, 1, TOKEN_SIDE + 1))
    return shares @ (shares @ tokens.swapaxes(0, 1)).swapaxes(0, 1)


def overlaps(borders: NDArray[Any]) -> Floats:
    """The share of each cell that lies between each two of `borders` (…, n + 1): (…, SIDE, n)."""
    inside = np.clip(borders[..., None, :] * SIDE - np.arange(SIDE)[:, None], 0, 1)
    return np.diff(inside).astype(np.float32)


def in_blocks(matrix: Floats) -> Floats:
    """A projection (channels, 64 × WORDS) in the form that `projected` takes."""
    return matrix.reshape(-1, _BLOCK, WORDS, 64).swapaxes(1, 2).copy()


def projected(grid: Floats, projection: Floats) -> Floats:
    """(side, side, channels) → (WORDS, side, side, 64)"""
    # One large product would wake the threads of BLAS, which then spin on the encoder's cores.
    blocks = np.stack(np.split(grid, len(projection), axis=-1))
    products: Floats = (blocks[:, None] @ projection[:, :, None]).sum(axis=0)
    return products


def signs(values: Floats) -> NDArray[np.uint64]:
    """(…, 64) → (…)"""
    return np.packbits(values > 0).view(np.uint64).reshape(values.shape[:-1])
