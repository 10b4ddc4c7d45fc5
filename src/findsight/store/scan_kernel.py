"""The inner loops of the bit matrix. They are serial, so that any thread may call them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import copy_line, lowest_bit, not_below_bits, prefetch
from findsight.core.kernels import kernel
from findsight.store.bit_matrix import CHUNK, CHUNK_BYTES, LEVELS_IN_A_BYTE, Query
from findsight.store.counting import count_agreeing

_CACHE_LINE = 64
_ROWS_AHEAD = 8
_SIFTED = 240  # the scan sifts about one row in so many
_COMPARED = 64  # bounds at once, by `not_below_bits`

_kernel = kernel(fastmath=True)
_step = kernel(fastmath=True, forceinline=True)


@_kernel
def scan(
    query: Query,
    rows: NDArray[Any],
    chunks: NDArray[np.void],
    codes: NDArray[np.void],
    planes: NDArray[np.uint64],
    slots: NDArray[np.uint32],
    bounds: NDArray[np.float32],
) -> None:
    """Write a bound for every row of a segment to `bounds[slots[row]]`.

    The highest are sifted on the spot. Most queries then need no second visit to the codes.
    """
    counts = count_agreeing(query, planes, len(codes) // 64)
    own, high = np.empty(CHUNK, np.float32), np.empty(CHUNK, np.int64)
    every_row, maxima = np.ones(CHUNK, np.bool_), 0.0
    for number in range(len(chunks)):
        chunk, first = chunks[number], number * CHUNK
        scales, along, base = chunk["scales"], chunk["along_axis"], _exact(query, chunk["centre"])
        for bit in range(8):
            for byte in range(CHUNK_BYTES):
                row, count = bit * CHUNK_BYTES + byte, counts[bit, number * CHUNK_BYTES + byte]
                own[row] = base + _rough_bound(query, count, scales[row], along[row])
        # About one in _SIFTED exceeds the mean maximum of half as many.
        highest = own[0]
        for row in range(_SIFTED // 2):
            highest = max(highest, own[row])
        maxima += highest
        found = list_not_below(own, np.float32(maxima / (number + 1)), every_row, high)
        for index in range(found):
            _prefetch_code(codes, first + high[index])
        coming = chunks.ctypes.data + (number + 1) * chunks.itemsize
        _scatter(own, slots[first:], bounds, coming)
        for index in range(found):
            row = first + high[index]
            bounds[slots[row]] = base + _close_bound(query, codes[row])
    for row in range(len(codes), len(rows)):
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
    number, base = -1, np.float32(0)
    for index, row in enumerate(chosen):
        _prefetch_code(codes, chosen[min(index + _ROWS_AHEAD, len(chosen) - 1)])
        if row >= len(codes):
            bounds[index] = _exact(query, rows[row])
            continue
        if row // CHUNK != number:
            number = row // CHUNK
            base = _exact(query, chunks[number]["centre"])
        bounds[index] = base + _close_bound(query, codes[row])


@kernel(fastmath=False)  # which would rule NaN out
def list_not_below(
    values: NDArray[np.float32],
    threshold: np.float32,
    mask: NDArray[np.bool_],
    places: NDArray[np.int64],
) -> int:
    """Write the `places` of such `values` within `mask`, and count them. Quick if they are few."""
    whole, count = len(values) // _COMPARED * _COMPARED, 0
    for first in range(0, whole, _COMPARED):
        high = not_below_bits(values.ctypes.data + first * values.itemsize, threshold)
        while high:
            places[count] = place = first + lowest_bit(high)
            count += mask[place]
            high &= high - np.uint64(1)
    for place in range(whole, len(values)):
        places[count] = place
        count += mask[place] and not values[place] < threshold
    return count


@_step
def _scatter(
    values: NDArray[np.float32], slots: NDArray[np.uint32], bounds: NDArray[np.float32], coming: int
) -> None:
    """Memory would be idle meanwhile, so this also fetches the next chunk, from `coming` on."""
    for group in range(CHUNK // 16):
        for line in range(3 * group, 3 * group + 3):
            prefetch(coming + line * _CACHE_LINE)
        first, gaps = 16 * group, np.uint32(0)
        for row in range(16):
            gaps |= np.uint32(slots[first + row] - row) ^ slots[first]
        if gaps:
            for row in range(first, first + 16):
                bounds[slots[row]] = values[row]
        else:
            copy_line(
                values.ctypes.data + 4 * first, bounds.ctypes.data + 4 * np.int64(slots[first])
            )


@_step
def _prefetch_code(codes: NDArray[np.void], row: int) -> None:
    for line in range(0, codes.itemsize + _CACHE_LINE // 2, _CACHE_LINE):
        prefetch(codes.ctypes.data + row * codes.itemsize + line)


@_step
def _rough_bound(query: Query, count: int, scale: np.float32, along: np.float32) -> np.float32:
    share = np.float32(count) * np.float32(2 / len(query.planes)) - np.float32(1)
    # Signs cannot agree more than wholly, so the last few that do count for more.
    square = share * share
    gain = query.gain + query.excess * (square * square) * (square * square)
    return along * query.along_axis + scale * (gain * share + query.scan_slack)


@_kernel
def _close_bound(query: Query, code: Any) -> np.float32:
    weights, levels, total = query.weights, code["levels"], query.sift_slack
    for byte in range(len(levels)):
        for place in range(LEVELS_IN_A_BYTE):
            total += np.float32(np.int32(levels[byte] & 3 << 2 * place)) * weights[place, byte]
    bound: np.float32 = code["along_axis"] * query.along_axis + code["scale"] * total
    return bound


@_kernel
def _exact(query: Query, row: NDArray[Any]) -> np.float32:
    direction, total = query.direction, query.offset
    for dimension in range(len(direction)):
        total += np.float32(row[dimension]) * direction[dimension]
    return total
