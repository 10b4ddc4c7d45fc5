"""A bit or two a dimension, from which inner products are bounded.

This is the filter step of Calistru's BitMatrix (2008) with the codes of RaBitQ (Gao and Long,
2024): subtract a centre, rotate at random, and keep the signs and one scale. The estimate is
unbiased and its error is known, so no picture is harder to find for being unusual.

- Every CHUNK rows are coded around their own mean: the codes fit any collection, with no
  training. Rows that do not yet fill a chunk are scored exactly.
- The error grows with the query's length. Most of that lies along one axis that all queries
  share, so each row's part along that axis is kept exactly.
- The scan is bound by memory, so the signs lie in a plane for each dimension, and it reads only the
  third in which the query is strongest. Those hold three quarters of what all the signs tell.
- Two bits a dimension (Gao et al., 2025), stored row by row, then sift what the scan lets through.
"""

import hashlib
import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CHUNK = 1024
CHUNKS_IN_A_PLANE = 64
CHUNK_BYTES = CHUNK // 8  # of a plane; bit b of byte j belongs to row b × CHUNK_BYTES + j
# With a spare cache line, or else all planes would compete for the same places in the cache.
PLANE_WORDS = CHUNKS_IN_A_PLANE * CHUNK // 64 + 8
PLANES_AT_ONCE = 8
LEVELS_IN_A_BYTE = 4  # byte j has the dimensions j, j + a quarter, and so on, from its low bits up

_MOST_PLANES = 248  # that are scanned, since a count is one byte
_DEVIATIONS = 2.4  # of the error that a bound allows for; 1 in 120 products lies beyond
# The four even levels that fit a Gaussian best: the deviations between them, and the square of what
# they then miss of it, in half steps.
_LEVEL_STEP, _LEVEL_ERROR = 0.996, 0.422
_WORTH = (2 / 4 ** np.arange(LEVELS_IN_A_BYTE)).astype(np.float32)[:, None]  # in half steps


class Query(NamedTuple):
    """`row @ direction + offset`, prepared for the codes. Slacks turn estimates into bounds."""

    direction: NDArray[np.float32]
    offset: np.float32
    along_axis: np.float32
    planes: NDArray[np.int64]  # those to scan
    flips: NDArray[np.uint64]  # for each of them, the mask that sets the bits which agree
    gain: np.float32  # of the share that agrees, taken from -1 to 1
    excess: np.float32  # what `gain` lacks when all agree
    scan_slack: np.float32
    weights: NDArray[np.float32]  # (LEVELS_IN_A_BYTE, bytes): of the levels, where they stand
    sift_slack: np.float32  # it also moves the levels to their true values


class Encoded(NamedTuple):
    chunks: NDArray[np.void]
    codes: NDArray[np.void]
    signs: NDArray[np.uint8]  # (planes, chunks, CHUNK_BYTES)


def padded(dimensions: int) -> int:
    """The dimensions after the rotation, each of which has a plane."""
    return -(-dimensions // 64) * 64


@cache
def chunk_type(dimensions: int) -> np.dtype[np.void]:
    """What the scan reads of one chunk, besides the planes."""
    by_row = [(name, "<f4", (CHUNK,)) for name in ("scales", "along_axis")]
    return np.dtype([("centre", "<f4", (padded(dimensions),)), *by_row])


@cache
def row_type(dimensions: int) -> np.dtype[np.void]:
    """What sifting reads of one row."""
    levels = ("levels", "u1", (padded(dimensions) // LEVELS_IN_A_BYTE,))
    return np.dtype([("scale", "<f4"), ("along_axis", "<f4"), levels])


def scanned_planes(dimensions: int) -> int:
    return min(padded(dimensions) // (3 * PLANES_AT_ONCE) * PLANES_AT_ONCE, _MOST_PLANES)


def encode(rows: NDArray[Any], axis: NDArray[np.float32]) -> Encoded:
    """`rows` have the shape (chunks × CHUNK, dimensions)."""
    count, dimensions = len(rows) // CHUNK, rows.shape[1]
    chunks = np.zeros(count, chunk_type(dimensions))
    coded = np.zeros((count, CHUNK), row_type(dimensions))
    signs = np.empty((padded(dimensions), count, CHUNK_BYTES), np.uint8)
    for number, members in enumerate(rows.reshape(count, CHUNK, -1)):
        chunk, codes = chunks[number], coded[number]
        centre = chunk["centre"][:dimensions] = members.mean(axis=0, dtype=np.float32)
        chunk["along_axis"] = codes["along_axis"] = along = np.vecdot(members - centre, axis)
        residuals = _rotate(members - centre - np.outer(along, axis))
        energies = np.vecdot(residuals, residuals).clip(min=1e-30)
        steps = _LEVEL_STEP * np.sqrt(energies / residuals.shape[1])
        levels = np.floor(residuals / steps[:, None] + 2).clip(0, 3).astype(np.uint8)
        # With these scales, scale × (code @ query) estimates residual @ query without bias.
        chunk["scales"] = energies / np.abs(residuals).sum(axis=1).clip(min=1e-15)
        codes["scale"] = energies / np.vecdot(residuals, 2 * levels.view("i1") - 3).clip(min=1e-15)
        signs[:, number] = _packed(levels.reshape(8, CHUNK_BYTES, -1) >> 1, bits=1).T
        codes["levels"] = _packed(np.split(levels, LEVELS_IN_A_BYTE, axis=1), bits=2)
    return Encoded(chunks, coded.ravel(), signs)


def prepare(
    direction: NDArray[np.float32], offset: float, axis: NDArray[np.float32], side: int
) -> Query:
    """`side` is 1 for upper bounds, -1 for lower ones and 0 for the estimate itself."""
    along = direction @ axis
    rotated = _rotate(direction - along * axis)
    energy, strengths = float(rotated @ rotated), np.abs(rotated)
    count, slack = scanned_planes(len(direction)), side * _DEVIATIONS
    planes = np.sort(np.argpartition(strengths, -count)[-count:])
    gain = count * energy / (float(strengths[planes].sum()) or 1.0)
    return Query(
        direction,
        np.float32(offset),
        np.float32(along),
        planes,
        np.where(rotated[planes] < 0, ~np.uint64(0), np.uint64(0)),
        np.float32(gain),
        np.float32(math.sqrt(2 / math.pi * len(rotated) * energy) - gain),
        np.float32(slack * math.sqrt(gain**2 / count - 2 / math.pi * energy)),
        rotated.reshape(LEVELS_IN_A_BYTE, -1) * _WORTH,
        np.float32(slack * math.sqrt(_LEVEL_ERROR * energy) - 3 * rotated.sum()),
    )


def _rotate(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """A fixed random rotation, with padding: sign flips and a Hartley transform, twice."""
    size = padded(vectors.shape[-1])
    for flips in _flips(size):
        spectrum = np.fft.fft(vectors * flips[: vectors.shape[-1]], size, norm="ortho")
        vectors = spectrum.real - spectrum.imag
    return vectors


@cache
def _flips(size: int) -> NDArray[np.float32]:
    """From a hash, since a random generator's stream may differ between versions of NumPy."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"findsight").digest(size // 4), np.uint8))
    return np.where(bits, 1, -1).astype(np.float32).reshape(2, size)


def _packed(parts: Any, bits: int) -> NDArray[np.uint8]:
    """Bytes that hold the first of `parts` in their lowest `bits`, and so on."""
    return np.array(sum(part << bits * place for place, part in enumerate(parts)), np.uint8)
