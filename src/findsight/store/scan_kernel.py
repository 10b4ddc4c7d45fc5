"""The inner loop of the bit-matrix scan. Serial, so that any thread may call it."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from findsight.store.bit_matrix import CHUNK, LANES

# The processor's own prefetching stops at each page, which would leave the scan waiting on memory.
_WORDS_AHEAD = 1024
_WORDS_IN_A_LINE = 8


def _popcount(_typing_context: Any, word: Any) -> Any:
    """The number of set bits, as an instruction that LLVM can vectorise."""
    return numba.int64(word), lambda _context, builder, _types, values: builder.ctpop(values[0])


def _prefetch(_typing_context: Any, address: Any) -> Any:
    """A hint to load `address` into the cache. It is harmless past the end of an array."""

    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], signature)
        for_reading, locality, as_data = number(0), number(3), number(1)
        builder.call(hint, [builder.inttoptr(values[0], pointer), for_reading, locality, as_data])

    return numba.void(address), emit


popcount: Callable[[Any], int] = intrinsic(_popcount)  # type: ignore[assignment]
prefetch: Callable[[int], None] = intrinsic(_prefetch)  # type: ignore[assignment]


@numba.njit(nogil=True, cache=True, fastmath=True)
def scan(
    slots: NDArray[np.uint32],
    rows: NDArray[Any],
    codes: NDArray[np.void],
    direction: NDArray[np.float32],
    offset: np.float32,
    planes: NDArray[np.uint64],
    half_step: np.float32,
    estimates: NDArray[np.float32],
) -> None:
    """See `bit_matrix.Query.scan`."""
    distances = np.empty(LANES, np.int64)
    block_estimates = np.empty(LANES, np.float32)
    for chunk in range(len(codes)):
        signs, scales = codes[chunk]["signs"], codes[chunk]["scales"]
        words = signs.shape[1]
        base = offset + _dot(codes[chunk]["centre"], direction)
        for block in range(CHUNK // LANES):
            distances[:] = 0
            for word in range(words):
                ahead = signs.ctypes.data + 8 * ((block * words + word) * LANES + _WORDS_AHEAD)
                for line in range(0, LANES, _WORDS_IN_A_LINE):
                    prefetch(ahead + 8 * line)
                ones, twos, fours = planes[0, word], planes[1, word], planes[2, word]
                for lane in range(LANES):
                    bits = signs[block, word, lane]
                    distances[lane] += (
                        popcount(bits ^ ones)
                        + 2 * popcount(bits ^ twos)
                        + 4 * popcount(bits ^ fours)
                    )
            first = block * LANES
            for lane in range(LANES):
                # Two ±1 vectors have the inner product: length − 2 × Hamming distance.
                product = np.float32(7 * 64 * words - 2 * distances[lane])
                block_estimates[lane] = base + scales[first + lane] * half_step * product
            for lane in range(LANES):
                estimates[slots[chunk * CHUNK + first + lane]] = block_estimates[lane]
    for row in range(len(codes) * CHUNK, len(rows)):
        estimates[slots[row]] = offset + _dot(rows[row], direction)


@numba.njit(nogil=True, cache=True, fastmath=True)
def _dot(row: NDArray[Any], direction: NDArray[np.float32]) -> np.float32:
    total = np.float32(0)
    for dimension in range(len(direction)):
        total += np.float32(row[dimension]) * direction[dimension]
    return total
