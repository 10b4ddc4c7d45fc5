"""One bit a dimension, from which inner products are bounded.

This is the filter step of Calistru's BitMatrix (2008) with the codes of RaBitQ (Gao and Long,
2024): subtract a centre, rotate at random, and keep the signs and one scale. The estimate is
unbiased and its error is known, so no picture is harder to find for being unusual.

- Every CHUNK rows are coded around their own mean: the codes fit any collection, with no
  training. Rows that do not yet fill a chunk are scored exactly.
- The error grows with the query's length. Most of that lies along one axis that all queries
  share, so each row's part along that axis is kept exactly.
- The scan is bound by memory, so it reads only the leading half of the bits. All of them, stored
  row by row, then sift what the scan lets through.
- Few processors count the bits of a whole vector, but all look up 16 or more half bytes in a table
  at once. So the scan has a table of distances for each half byte (André et al., 2015).
"""

import hashlib
import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CHUNK = 1024
LANES = 64  # rows whose bytes lie side by side, so that the scan is vectorised across rows
WORD = 64

_DEVIATIONS = 2.2  # of the error that a bound allows for; 1 in 70 products lies beyond
_LEVEL_STEP = 0.586  # deviations between the 8 even levels that fit a Gaussian best
_LEVEL_VARIANCE = 1.04  # what rounding the query to them adds to the error
_HALF_BYTES = np.unpackbits(np.arange(16, dtype=np.uint8)[None], axis=0)[4:]  # (bits, values)


class Query(NamedTuple):
    """`row @ direction + offset`, prepared for the leading words of the codes or for all."""

    direction: NDArray[np.float32]
    offset: np.float32
    along_axis: np.float32
    planes: NDArray[np.uint64]  # (3, words): each dimension is ±1 ±2 ±4 half steps
    tables: NDArray[np.uint8]  # (words, 16, 16): by a half byte's place and bits, their distance
    half_step: np.float32
    slack: np.float32  # times a row's scale, it turns the estimate into a bound


@cache
def chunk_type(dimensions: int) -> np.dtype[np.void]:
    """What the scan reads of one chunk."""
    words = _words(dimensions)
    return np.dtype(
        [
            ("centre", "<f4", (words * WORD,)),
            ("scales", "<f4", (CHUNK,)),
            ("along_axis", "<f4", (CHUNK,)),
            ("signs", "u1", (CHUNK // LANES, _leading(words), WORD // 8, LANES)),
        ]
    )


@cache
def row_type(dimensions: int) -> np.dtype[np.void]:
    """What sifting reads of one row."""
    return np.dtype(
        [("scale", "<f4"), ("along_axis", "<f4"), ("signs", "<u8", (_words(dimensions),))]
    )


def encode(
    rows: NDArray[Any], axis: NDArray[np.float32]
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """The chunk and row records for `rows`, of shape (chunks × CHUNK, dimensions)."""
    count, dimensions = len(rows) // CHUNK, rows.shape[1]
    chunks = np.zeros(count, chunk_type(dimensions))
    coded = np.zeros((count, CHUNK), row_type(dimensions))
    for chunk, codes, members in zip(chunks, coded, rows.reshape(count, CHUNK, -1), strict=True):
        centre = chunk["centre"][:dimensions] = members.mean(axis=0, dtype=np.float32)
        chunk["along_axis"] = codes["along_axis"] = along = np.vecdot(members - centre, axis)
        residuals = _rotate(members - centre - np.outer(along, axis))
        # With this scale, scale × (signs @ query) estimates residual @ query without bias.
        lengths = np.abs(residuals).sum(axis=1).clip(min=1e-30)
        chunk["scales"] = codes["scale"] = np.vecdot(residuals, residuals) / lengths
        codes["signs"] = _pack(residuals > 0)
        leading = codes["signs"][:, : chunk["signs"].shape[1]].view(np.uint8)
        chunk["signs"] = np.moveaxis(leading.reshape(CHUNK // LANES, LANES, -1, WORD // 8), 1, -1)
    return chunks, coded.ravel()


def prepare(
    direction: NDArray[np.float32], offset: float, axis: NDArray[np.float32], side: int
) -> tuple[Query, Query]:
    """The query for the leading words, and for all of them.

    `side` is 1 for upper bounds, -1 for lower ones and 0 for the estimate itself.
    """
    along = direction @ axis
    rotated = _rotate(direction - along * axis)
    energy = float(rotated @ rotated)
    step = _LEVEL_STEP * math.sqrt(energy / len(rotated)) or 1.0
    levels = np.floor(rotated / step + 4).clip(0, 7).astype(np.int8)
    planes = _pack(levels & np.array([[1], [2], [4]]) > 0)
    # Against a clear bit a dimension adds its level to the distance, and else the rest of 7.
    fours = levels.reshape(-1, 16, 4).astype(np.float32)
    tables = (fours.sum(axis=-1, keepdims=True) + (7 - 2 * fours) @ _HALF_BYTES).astype(np.uint8)
    agreement = rotated * (2 * levels - 7)

    def for_words(words: int) -> Query:
        # Fitted, it makes up for the clipping and for the dimensions that are left out.
        half_step = energy / (float(agreement[: words * WORD].sum()) or 1.0)
        error = math.sqrt(energy * (_LEVEL_VARIANCE * planes.shape[1] / words - 2 / math.pi))
        return Query(
            direction,
            np.float32(offset),
            np.float32(along),
            planes[:, :words].copy(),
            tables[:words],
            np.float32(half_step),
            np.float32(side * _DEVIATIONS * error),
        )

    return for_words(_leading(planes.shape[1])), for_words(planes.shape[1])


def _words(dimensions: int) -> int:
    return -(-dimensions // WORD)


def _leading(words: int) -> int:
    return -(-words // 2)


def _rotate(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """A fixed random rotation into whole words: sign flips and a Hartley transform, twice."""
    size = _words(vectors.shape[-1]) * WORD
    for flips in _flips(size):
        spectrum = np.fft.fft(vectors * flips[: vectors.shape[-1]], size, norm="ortho")
        vectors = spectrum.real - spectrum.imag
    return vectors


@cache
def _flips(size: int) -> NDArray[np.float32]:
    """From a hash, since a random generator's stream may differ between versions of NumPy."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"findsight").digest(size // 4), np.uint8))
    return np.where(bits, 1, -1).astype(np.float32).reshape(2, size)


def _pack(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(bits, axis=-1).view("<u8")
