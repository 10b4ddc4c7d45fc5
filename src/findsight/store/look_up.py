"""The scan's innermost step, written in LLVM's own language, since Numba has no vectors."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from findsight.store.bit_matrix import LANES, WORD

_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)
_TABLE = 16  # entries
_BYTES_IN_A_SUM = 4  # a half byte adds at most 28, so that the sum of eight fits a byte

# By processor feature, the widest first: the instruction, and how many it looks up at once.
_INSTRUCTIONS = {
    "+avx512bw": ("llvm.x86.avx512.pshuf.b.512", 64),
    "+avx2": ("llvm.x86.avx2.pshuf.b", 32),
    "+ssse3": ("llvm.x86.ssse3.pshuf.b.128", 16),
    "+neon": ("llvm.aarch64.neon.tbl1.v16i8", 16),
}


def emit(builder: Any, features: list[str], signs: Any, tables: Any, distances: Any) -> None:
    """The code of `add_distances`, for a processor with these `features`."""
    name, width = next((how for f, how in _INSTRUCTIONS.items() if f in features), (None, _TABLE))
    narrow, wide = ir.VectorType(_BYTE, width), ir.VectorType(ir.IntType(16), width)
    repeated = ir.Constant(ir.VectorType(_INDEX, width), [n % _TABLE for n in range(width)])

    def place(address: Any, offset: int, kind: Any) -> Any:
        return builder.inttoptr(builder.add(address, address.type(offset)), kind.as_pointer())

    def looked_up(number: int, indices: Any) -> Any:
        table = builder.load(place(tables, _TABLE * number, ir.VectorType(_BYTE, _TABLE)), align=1)
        if name:
            signature = ir.FunctionType(narrow, [narrow, narrow])
            instruction = builder.module.declare_intrinsic(name, fnty=signature)
            return builder.call(
                instruction, [builder.shuffle_vector(table, table, repeated), indices]
            )
        found = indices
        for lane in map(_INDEX, range(width)):
            entry = builder.extract_element(table, builder.extract_element(indices, lane))
            found = builder.insert_element(found, entry, lane)
        return found

    for lane in range(0, LANES, width):
        total = builder.load(target := place(distances, 2 * lane, wide), align=1)
        for first in range(0, WORD // 8, _BYTES_IN_A_SUM):
            part = narrow([0] * width)
            for byte in range(first, first + _BYTES_IN_A_SUM):
                bits = builder.load(place(signs, byte * LANES + lane, narrow), align=1)
                high = looked_up(2 * byte, builder.lshr(bits, narrow([4] * width)))
                low = looked_up(2 * byte + 1, builder.and_(bits, narrow([15] * width)))
                part = builder.add(part, builder.add(high, low))
            total = builder.add(total, builder.zext(part, wide))
        builder.store(total, target, align=1)


def _add_distances(_typing_context: Any, signs: Any, tables: Any, distances: Any) -> Any:
    """Add one word's distances to those of LANES rows. The arguments are addresses.

    `signs` are (8, LANES) bytes, `tables` are (16, 16) bytes, and `distances` have 16 bits each.
    """

    def generate(context: Any, builder: Any, _types: Any, values: Any) -> None:
        triple, _, features = context.codegen().magic_tuple()
        is_arm = triple.startswith(("aarch64", "arm64"))  # where no features may be reported
        emit(builder, ["+neon"] if is_arm else features.split(","), *values)

    return numba.void(numba.uintp, numba.uintp, numba.uintp), generate


add_distances: Callable[[int, int, int], None] = intrinsic(_add_distances)  # type: ignore[assignment]
