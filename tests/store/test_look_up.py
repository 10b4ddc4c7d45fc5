"""The scan's innermost step, as it is written for each kind of processor."""

import ctypes

import numpy as np
import pytest
from llvmlite import binding, ir

from findsight.store import bit_matrix, look_up
from findsight.store.bit_matrix import LANES


@pytest.mark.parametrize("feature", [*look_up._INSTRUCTIONS, "none"])
def test_looked_up_distances_are_those_that_counting_bits_gives(feature):
    module = ir.Module()
    step = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.IntType(64)] * 3), "step")
    builder = ir.IRBuilder(step.append_basic_block())
    look_up.emit(builder, [feature], *step.args)
    builder.ret_void()
    (parsed := binding.parse_assembly(str(module))).verify()
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = binding.get_host_cpu_features().flatten()
    if feature not in ("none", *features.split(",")):
        return  # LLVM has accepted it, but this processor cannot run it

    random = np.random.default_rng(0)
    direction = random.normal(size=64).astype(np.float32)
    query, _ = bit_matrix.prepare(direction, 0, np.zeros(64, np.float32), 0)
    words = random.integers(0, 2**64, LANES, np.uint64)
    words[:3] = ~query.planes[:, 0]  # as far away as can be
    signs = words.view(np.uint8).reshape(LANES, 8).T.copy()
    distances = np.full(LANES, 1000, np.uint16)
    machine = binding.Target.from_default_triple().create_target_machine(features=features)
    engine = binding.create_mcjit_compiler(parsed, machine)
    run = ctypes.CFUNCTYPE(None, *[ctypes.c_uint64] * 3)(engine.get_function_address("step"))
    run(signs.ctypes.data, query.tables.ctypes.data, distances.ctypes.data)
    expected = 1000 + np.array([1, 2, 4]) @ np.bitwise_count(words ^ query.planes)
    np.testing.assert_array_equal(distances, expected)
