import numpy as np
import pytest

from findsight.encoders.merging import merge_tokens
from findsight.encoders.runtime import Settings, compile_graph, ops, ov

DISTINCT = np.random.default_rng(0).normal(size=(3, 64)).astype(np.float32)


def merge(tokens, importance, keep):
    inputs = [ops.parameter(list(array.shape), np.float32) for array in (tokens, importance)]
    model = compile_graph(ov.Model(list(merge_tokens(*inputs, keep)), inputs), Settings("float32"))
    means, log_sizes = model([tokens, importance]).to_tuple()
    return means, np.exp(log_sizes).ravel()


def test_copies_merge_and_a_unique_token_survives():
    importance = np.array([[6, 5, 4, 3, 2, 1]], np.float32)
    means, sizes = merge(DISTINCT[[0, 0, 0, 1, 1, 2]], importance, keep=3)
    assert means == pytest.approx(DISTINCT, abs=1e-5)
    assert sizes == pytest.approx([3, 2, 1])


def test_identical_tokens_leave_no_group_empty():
    means, sizes = merge(DISTINCT[[0] * 6], np.ones((1, 6), np.float32), keep=3)
    assert means == pytest.approx(DISTINCT[[0] * 3], abs=1e-5)
    assert sizes.sum() == pytest.approx(6)
