"""The inner loops of the bit matrix. They are serial, so that any thread may call them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount, prefetch
from findsight.core.kernels import kernel
from findsight.store.bit_matrix import CHUNK, LANES, WORD, Query
from findsight.store.look_up import add_distances

# The processor's own prefetching stops at each page, which would leave the loops waiting.
_BYTES_AHEAD = 16_384
_ROWS_AHEAD = 16
_CACHE_LINE = 64
_SIFTED = 72
_WORD_BYTES = LANES * WORD // 8  # of all lanes

_kernel = kernel(fastmath=True)


@_kernel
def scan(
    rough: Query,
    close: Query,
    rows: NDArray[Any],
    chunks: NDArray[np.void],
    codes: NDArray[np.void],
    slots: NDArray[np.uint32],
    bounds: NDArray[np.float32],
) -> None:
    """Write a bound for every row of a segment to `bounds[slots[row]]`.

    The highest are sifted on the spot. Most queries then need no second visit to the codes.
    """
    in_order = np.empty(len(codes), np.float32)
    _bound_chunks(rough, chunks, in_order)
    threshold = np.float32(_sampled_threshold(in_order))
    chosen, count = np.empty(len(rows), np.int64), 0
    is_high = (in_order > threshold).view(np.uint64)  # eight rows to a test, since few are
    for group in range(len(is_high)):
        chosen[count] = group
        count += is_high[group] != 0
    groups, count = chosen[:count].copy(), 0
    for group in groups:
        for row in range(8 * group, 8 * group + 8):
            chosen[count] = row
            count += in_order[row] > threshold
    for row in range(len(codes)):
        bounds[slots[row]] = in_order[row]
    for row in range(len(codes), len(rows)):
        chosen[count] = row
        count += 1
    sifted = np.empty(count, np.float32)
    sift(close, rows, chunks, codes, chosen[:count], sifted)
    for index in range(count):
        bounds[slots[chosen[index]]] = sifted[index]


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
def _bound_chunks(query: Query, chunks: NDArray[np.void], bounds: NDArray[np.float32]) -> None:
    tables, words = query.tables, len(query.tables)
    distances = np.empty(LANES, np.uint16)
    lines_per_word = -(-chunks.itemsize // (_CACHE_LINE * words * CHUNK // LANES))
    for number in range(len(chunks)):
        chunk = chunks[number]
        signs, scales, along = chunk["signs"], chunk["scales"], chunk["along_axis"]
        ahead = chunks.ctypes.data + number * chunks.itemsize + _BYTES_AHEAD
        base = _exact(query, chunk["centre"])
        chunk_bounds = bounds[number * CHUNK :]
        for block in range(CHUNK // LANES):
            distances[:] = 0
            for word in range(words):
                for _ in range(lines_per_word):
                    prefetch(ahead)
                    ahead += _CACHE_LINE
                half_bytes = signs.ctypes.data + (block * words + word) * _WORD_BYTES
                add_distances(half_bytes, tables.ctypes.data + word * 256, distances.ctypes.data)
            for lane in range(LANES):
                row = block * LANES + lane
                chunk_bounds[row] = base + _bound(query, distances[lane], scales[row], along[row])


@_kernel
def _sampled_threshold(values: NDArray[np.float32]) -> float:
    """One that about one value in _SIFTED exceeds: the mean maximum of half as many."""
    total, groups = 0.0, len(values) // CHUNK
    for group in range(groups):
        highest = values[group * CHUNK]
        for value in values[group * CHUNK :][: _SIFTED // 2]:
            highest = max(highest, value)
        total += highest
    return total / max(groups, 1)


@_kernel
def _distance(bits: np.uint64, ones: np.uint64, twos: np.uint64, fours: np.uint64) -> int:
    return popcount(bits ^ ones) + 2 * popcount(bits ^ twos) + 4 * popcount(bits ^ fours)


@_kernel
def _bound(query: Query, distance: int, scale: np.float32, along_axis: np.float32) -> np.float32:
    # Two vectors of ±1 have the inner product: length − 2 × Hamming distance.
    length = np.float32((1 + 2 + 4) * WORD * query.planes.shape[1])
    product = length - np.float32(2) * np.float32(distance)
    return along_axis * query.along_axis + scale * (query.half_step * product + query.slack)


@_kernel
def _exact(query: Query, row: NDArray[Any]) -> np.float32:
    direction, total = query.direction, query.offset
    for dimension in range(len(direction)):
        total += np.float32(row[dimension]) * direction[dimension]
    return total
