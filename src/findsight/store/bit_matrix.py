"""One bit a dimension, from which inner products are estimated.

This is the filter step of Calistru's BitMatrix (2008) with the codes of RaBitQ (Gao and Long,
2024): subtract a centre, rotate at random, and keep the signs and one scale. Every CHUNK rows are
coded together around their own mean, so the codes fit any collection and nothing is ever trained.
Rows that do not yet fill a chunk are scored exactly.
"""

import hashlib
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

CHUNK = 1024
LANES = 64  # rows whose words lie side by side, so that the scan is vectorised across rows

_WORD = 64
_PLANES = 3  # bits for each dimension of a query
_LEVEL_STEP = 0.586  # deviations between 8 even levels that fit a Gaussian best (Max, 1960)


@cache
def record_type(dimensions: int) -> np.dtype[np.void]:
    """The codes of one chunk."""
    words = -(-dimensions // _WORD)
    return np.dtype(
        [
            ("signs", "<u8", (CHUNK // LANES, words, LANES)),
            ("scales", "<f4", (CHUNK,)),
            ("centre", "<f4", (words * _WORD,)),
        ],
        align=True,
    )


def encode(rows: NDArray[Any]) -> NDArray[np.void]:
    """The records for `rows`, of shape (chunks × CHUNK, dimensions)."""
    records = np.zeros(len(rows) // CHUNK, record_type(rows.shape[1]))
    for record, chunk in zip(records, rows.reshape(len(records), CHUNK, -1), strict=True):
        centre = chunk.mean(axis=0, dtype=np.float32)
        residuals = _rotate(chunk - centre)
        lengths = np.abs(residuals).sum(axis=1)
        record["centre"][: len(centre)] = centre
        # With this scale, scale × (signs @ query) estimates residual @ query without bias.
        np.divide(np.vecdot(residuals, residuals), lengths, record["scales"], where=lengths > 0)
        record["signs"] = _pack(residuals > 0).reshape(CHUNK // LANES, LANES, -1).swapaxes(1, 2)
    return records


class Query:
    """A direction, rotated and quantised for the scan."""

    def __init__(self, direction: NDArray[np.float32], offset: float) -> None:
        from findsight.store.scan_kernel import scan  # Numba is slow to import

        self._kernel = scan
        self._direction = direction
        self._offset = np.float32(offset)
        rotated = _rotate(direction)
        step = _LEVEL_STEP * float(np.sqrt(np.mean(rotated**2))) or 1.0
        levels = np.clip(np.floor(rotated / step) + 2**_PLANES // 2, 0, 2**_PLANES - 1).astype(int)
        # A dimension is then half a step × (±1 ±2 ±4), with one bit plane for each sign.
        self._planes = _pack((levels >> np.arange(_PLANES)[:, None]) & 1 > 0)
        # Clipping shortens the query, so the half step is fitted rather than taken as it is.
        odd_levels = 2 * levels - (2**_PLANES - 1)
        self._half_step = np.float32(rotated @ rotated / (rotated @ odd_levels or 1.0))

    def scan(
        self,
        slots: NDArray[np.uint32],
        rows: NDArray[Any],
        codes: NDArray[np.void],
        estimates: NDArray[np.float32],
    ) -> None:
        """Write the estimate for each row of a segment to `estimates[slots[row]]`."""
        self._kernel(
            slots,
            rows,
            codes,
            self._direction,
            self._offset,
            self._planes,
            self._half_step,
            estimates,
        )


def _rotate(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """A fixed pseudo-random rotation: sign flips and a Hartley transform, twice.

    Vectors are padded to whole words. The flips come from a hash, because a random generator's
    stream may differ between the versions that write and read a library.
    """
    size = -(-vectors.shape[-1] // _WORD) * _WORD
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"findsight").digest(size // 4), np.uint8))
    for flips in (bits.astype(np.float32) * 2 - 1).reshape(2, size):
        spectrum = np.fft.fft(vectors * flips[: vectors.shape[-1]], size, norm="ortho")
        vectors = spectrum.real - spectrum.imag
    return vectors


def _pack(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(bits, axis=-1).view("<u8")
