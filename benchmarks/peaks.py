"""How near indexing comes to this processor's int8 peak, and the scan to its memory bandwidth.

Both peaks are measured: the best rate of bare int8 products in OpenVINO, and of summing an array
that is far larger than the caches, on every core. `ratio` is the encoders' share of the first.
"""

import math
import time
from collections import deque
from collections.abc import Callable

import numba
import numpy as np
from PIL import Image

from benchmarks.setting import Result, Setting
from findsight.core.threads import WORKERS, in_parallel
from findsight.encoders import int8
from findsight.encoders.dinov2 import Dinov2
from findsight.encoders.runtime import CompiledModel, Settings, compile_graph, ops, ov
from findsight.encoders.siglip import DIMENSIONS, Siglip
from findsight.encoders.streaming import infer_in_order
from findsight.store.bit_matrix import CHUNK, chunk_type, scanned_planes

ROWS = 40

_SHAPES = ((256, 768, 3072), (1024, 1024, 1024), (512, 2048, 2048))  # rows, inputs, outputs
_SUMMED_BYTES = 2**29
_SCANNED_BYTES = 1_000_000 * (
    chunk_type(DIMENSIONS).itemsize / CHUNK + scanned_planes(DIMENSIONS) / 8
)


def run(setting: Setting) -> Result:
    peak = max(_bare_rate(*shape) for shape in _SHAPES)
    photos = [Image.open(path).convert("RGB") for path in setting.captions()]
    siglip, dinov2, models = Siglip(), Dinov2(), {}
    towers = siglip._pictures.get(), dinov2._model.get()[1]
    for encoder, tower in zip((siglip, dinov2), towers, strict=True):
        seconds = _best(lambda encoder=encoder: list(encoder.encode_pictures(photos))) / len(photos)
        models[type(encoder).__name__] = _products(tower._recipe(tower.precision).build()), seconds
    products, seconds = np.sum(list(models.values()), axis=0)
    bandwidth = _bandwidth()
    return {
        "ratio": round(products / seconds / peak, 2),
        "rows": len(photos),
        "peak_billion_products_a_second": round(peak / 1e9),
        "encoders": [
            f"{name}: {count / 1e9:.1f} billion in {1000 * took:.0f} ms, {count / took / peak:.0%}"
            for name, (count, took) in models.items()
        ],
        "gigabytes_a_second": round(bandwidth / 1e9, 1),
        "ms_to_read_a_million_codes": round(1000 * _SCANNED_BYTES / bandwidth, 2),
    }


def _bare_rate(rows: int, inputs: int, outputs: int) -> float:
    """Multiplications a second."""
    limit, random = int8.safe_weight_limit(), np.random.default_rng(0)
    x = ops.parameter([rows, inputs], np.float32)
    codes = int8._to_codes(x, np.zeros(inputs), np.full(inputs, int8.TOP_CODE))
    weight, unit = int8._rounded(random.normal(size=(outputs, inputs)), limit)
    graph = ov.Model([int8._multiply(codes, weight, unit, np.zeros(outputs), limit)], [x])
    model: CompiledModel = compile_graph(graph, Settings("float32", parallel=True))
    batch = [random.uniform(0, 255, (rows, inputs)).astype(np.float32)] * 40
    seconds = _best(lambda: deque(infer_in_order(model, batch), 0))
    return len(batch) * rows * inputs * outputs / seconds


def _products(graph: object) -> int:
    """The multiplications in a graph's matrix products and attention."""
    count = 0
    for node in graph.get_ops():
        kind = node.get_type_name()
        if kind in ("MatMul", "Convolution", "ScaledDotProductAttention"):
            first, second = (list(node.input(n).get_shape()) for n in range(2))
            depth = {"MatMul": first[-1], "Convolution": math.prod(second[1:])}
            count += math.prod(node.output(0).shape) * depth.get(kind, 2 * second[-2])
    return count


def _bandwidth() -> float:
    parts = np.array_split(np.ones(_SUMMED_BYTES // 8, np.uint64), WORKERS)
    return _SUMMED_BYTES / _best(lambda: in_parallel(_total, parts))


@numba.njit(nogil=True)
def _total(words: np.ndarray) -> int:
    """Of four streams at once, which keeps more reads in flight than one does."""
    total, quarter = np.uint64(0), len(words) // 4
    for at in range(quarter):
        total += words[at] + words[at + quarter] + words[at + 2 * quarter] + words[at + 3 * quarter]
    return total


def _best(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
