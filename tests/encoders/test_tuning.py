import platform
from types import SimpleNamespace

import numpy as np
import pytest

from findsight.encoders import tower, tuning
from findsight.encoders.cache import Cache


@pytest.fixture
def model(monkeypatch):
    """Makes stand-in models, whose runs advance a stand-in clock."""
    clock = SimpleNamespace(now=0, perf_counter=lambda: clock.now, process_time=lambda: clock.now)
    monkeypatch.setattr(tuning, "time", clock)

    def make(output, durations):
        def infer(probe):
            clock.now += durations[probe]
            return [np.array(output)]

        return SimpleNamespace(create_infer_request=lambda: SimpleNamespace(infer=infer))

    return make


@pytest.mark.parametrize(
    ("output", "durations", "better"),
    [
        pytest.param([1, 0.1], [1, 1, 1], True, id="close and faster"),
        pytest.param([1, 0.1], [9, 1, 9], True, id="faster but often interrupted"),
        pytest.param([1, 0.1], [3, 3, 3], False, id="slower"),
        pytest.param([1, 0.5], [1, 1, 1], False, id="inaccurate"),
        pytest.param([1, np.nan], [1, 1, 1], False, id="not a number"),
    ],
)
def test_int8_must_be_both_accurate_and_faster(model, output, durations, better):
    assert tuning.is_better(model(output, durations), model([1, 0], [2, 2, 2]), range(3)) is better


@pytest.mark.parametrize(
    ("faulty", "chosen"), [((), "int8"), (("int8",), "bfloat16"), (("int8", "bfloat16"), "float32")]
)
def test_only_what_agrees_with_float32_is_chosen(model, faulty, chosen, monkeypatch, tmp_path):
    monkeypatch.setenv("FINDSIGHT_CACHE", str(tmp_path))
    monkeypatch.setattr(tower, "fastest_float", lambda: "bfloat16")

    def recipe(precision):
        duration = {"int8": 1, "bfloat16": 2, "float32": 4}[precision]
        compiled = model([0, 1] if precision in faulty else [1, 0], [duration] * 2)
        return SimpleNamespace(compile=lambda: compiled, load=lambda _: compiled)

    cache, notices = Cache([], print), []
    for _ in range(2):
        assert tower.choose_precision(cache, "it", recipe, lambda: [0, 1], notices.append) == chosen
    assert notices == ["Tuning it to this processor, once"]


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="AVX2 is part of x86")
def test_avx2_gets_narrower_weights_and_no_bfloat16(run_python):
    code = """
from findsight.encoders import int8, runtime
print(int8.safe_weight_limit(), runtime.fastest_float())
"""
    assert run_python(code, ONEDNN_MAX_CPU_ISA="AVX2") == "63 float32"
