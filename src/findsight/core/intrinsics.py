"""Processor instructions that Numba has no names for. They exist only inside its kernels."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic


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
