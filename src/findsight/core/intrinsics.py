"""Processor instructions that Numba has no names for. They exist only inside its kernels."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic


def _popcount(_typing_context: Any, word: Any) -> Any:
    """The number of set bits, as an instruction that LLVM can vectorise."""
    return numba.int64(word), lambda _context, builder, _types, values: builder.ctpop(values[0])


def _lowest_bit(_typing_context: Any, word: Any) -> Any:
    """The place of the lowest set bit."""

    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return numba.int64(word), emit


def _not_below(_typing_context: Any, address: Any, threshold: Any) -> Any:
    """A bit for each of the 64 floats at `address`, which is clear if that is below `threshold`."""

    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> Any:
        floats, places = ir.VectorType(ir.FloatType(), 64), ir.VectorType(ir.IntType(32), 64)
        first = builder.insert_element(floats(None), values[1], places.element(0))
        everywhere = builder.shuffle_vector(first, first, places(None))
        loaded = builder.load(builder.inttoptr(values[0], floats.as_pointer()), align=4)
        return builder.bitcast(builder.fcmp_unordered(">=", loaded, everywhere), ir.IntType(64))

    return numba.uint64(numba.intp, numba.float32), emit


def _copy_line(_typing_context: Any, source: Any, target: Any) -> Any:
    """Copy 64 bytes from one address to another."""

    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> None:
        line = ir.VectorType(ir.IntType(8), 64).as_pointer()
        here, there = (builder.inttoptr(address, line) for address in values)
        builder.store(builder.load(here, align=1), there, align=1)

    return numba.void(numba.intp, numba.intp), emit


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
lowest_bit: Callable[[Any], int] = intrinsic(_lowest_bit)  # type: ignore[assignment]
not_below_bits: Callable[[int, Any], Any] = intrinsic(_not_below)  # type: ignore[assignment]
copy_line: Callable[[int, Any], None] = intrinsic(_copy_line)  # type: ignore[assignment]
prefetch: Callable[[int], None] = intrinsic(_prefetch)  # type: ignore[assignment]
