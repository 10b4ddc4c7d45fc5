"""The inner loops of the bit matrix. They are serial, so that any thread may call them."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount, prefetch
from findsight.store.bit_matrix import CHUNK, LANES, WORD, Query

# The processor's own prefetching stops at each page, which would leave the loops waiting.
_BYTES_AHEAD = 16_384
_ROWS_AHEAD = 16
_CACHE_LINE = 64

_kernel = numba.njit(nogil=True, cache=True, fastmath=True)


@_kernel
def scan(
    query: Query,
    rows: NDArray[Any],
    chunks: NDArray[np.void],
    slots: NDArray[np.uint32],
    bounds: NDArray[np.float32],
) -> None:
    """Write a bound for every row of a segment to `bounds[slots[row]]`."""
    planes, words = query.planes, query.planes.shape[1]
    distances = np.empty(LANES, np.int64)
    block_bounds = np.empty(LANES, np.float32)
    lines_per_word = -(-chunks.itemsize // (_CACHE_LINE * words * CHUNK // LANES))
    for number in range(len(chunks)):
        chunk = chunks[number]
        signs, scales, along = chunk["signs"], chunk["scales"], chunk["along_axis"]
        ahead = chunks.ctypes.data + number * chunks.itemsize + _BYTES_AHEAD
        base = _exact(query, chunk["centre"])
        for block in range(CHUNK // LANES):
            distances[:] = 0
            for word in range(words):
                for _ in range(lines_per_word):
                    prefetch(ahead)
                    ahead += _CACHE_LINE
                ones, twos, fours = planes[0, word], planes[1, word], planes[2, word]
                for lane in range(LANES):
                    distances[lane] += _distance(signs[block, word, lane], ones, twos, fours)
            first = block * LANES
            for lane in range(LANES):
                row = first + lane
                block_bounds[lane] = base + _bound(query, distances[lane], scales[row], along[row])
            block_slots = slots[number * CHUNK + first :]
            for lane in range(LANES):
                bounds[block_slots[lane]] = block_bounds[lane]
    for row in range(len(chunks) * CHUNK, len(rows)):
        bounds[slots[row]] = _exact(query, rows[row])


@_kernel
def sift(
    query: Query,
    rows: NDArray[Any],
    chunks: NDArray[np.void],
    codes: NDArray[np.void],
    chosen: NDArray[np.int64],
    bounds: NDArray[np.float32],
) -> None:
    """Write a bound for each `chosen` row of a segment, which should ascend, to `bounds`."""
    planes = query.planes
    number, base = -1, np.float32(0)
    for index, row in enumerate(chosen):
        coming = (
            codes.ctypes.data + chosen[min(index + _ROWS_AHEAD, len(chosen) - 1)] * codes.itemsize
        )
        for line in range(0, codes.itemsize + _CACHE_LINE, _CACHE_LINE):
            prefetch(coming + line)
        if row >= len(codes):
            bounds[index] = _exact(query, rows[row])
            continue
        if row // CHUNK != number:
            number = row // CHUNK
            base = _exact(query, chunks[number]["centre"])
        code, distance = codes[row], 0
        signs = code["signs"]
        for word in range(len(signs)):
            distance += _distance(signs[word], planes[0, word], planes[1, word], planes[2, word])
        bounds[index] = base + _bound(query, distance, code["scale"], code["along_axis"])


@_kernel
def _distance(bits: np.uint64, ones: np.uint64, twos: np.uint64, fours: np.uint64) -> int:
    return popcount(bits ^ ones) + 2 * popcount(bits ^ twos) + 4 * popcount(bits ^ fours)


@_kernel
def _bound(query: Query, distance: int, scale: np.float32, along_axis: np.float32) -> np.float32:
    # Two vectors of ±1 have the inner product: length − 2 × Hamming distance.
    product = np.float32((1 + 2 + 4) * WORD * query.planes.shape[1] - 2 * distance)
    return along_axis * query.along_axis + scale * (query.half_step * product + query.slack)


@_kernel
def _exact(query: Query, row: NDArray[Any]) -> np.float32:
    direction, total = query.direction, query.offset
    for dimension in range(len(direction)):
        total += np.float32(row[dimension]) * direction[dimension]
    return total
