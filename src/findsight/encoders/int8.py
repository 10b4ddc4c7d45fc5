"""Matrix products in 8-bit integers: from statistics fitted in advance, or token by token."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from findsight.encoders.runtime import Node, Settings, compile_graph, ops, ov
from findsight.encoders.transformer import (
    Arithmetic,
    FeedForward,
    Linear,
    affine,
    constant,
    reshape,
)

TOP_CODE = 255
_FULL_RANGE = 127  # of a weight
_ZERO_AFTER_GELU = 32  # the code of 0, for values that are never far below it


@dataclass(frozen=True)
class Ranges:
    """How one input becomes bytes, channel by channel: `round(x / step) + zero_code`.

    The steps are folded into the weights, as in SmoothQuant (Xiao et al. 2023), so they cost
    nothing at run time. `outliers` lists the hidden channels whose range no byte can cover.
    """

    step: np.ndarray
    zero_code: np.ndarray
    mean: np.ndarray
    outliers: np.ndarray


def save_ranges(path: Path, ranges: Mapping[str, Ranges]) -> None:
    arrays = {
        f"{site}/{field}": values
        for site, fields in ranges.items()
        for field, values in vars(fields).items()
    }
    np.savez_compressed(path, allow_pickle=False, **arrays)


def load_ranges(path: Path) -> dict[str, Ranges]:
    sites: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    with np.load(path) as arrays:
        for name, values in arrays.items():
            site, field = name.split("/")
            sites[site][field] = values
    return {site: Ranges(**fields) for site, fields in sites.items()}


class Int8Arithmetic(Arithmetic):
    """Quantises the products whose input has ranges, and leaves the rest in floating point."""

    def __init__(self, ranges: Mapping[str, Ranges], weight_limit: int) -> None:
        super().__init__()
        self._ranges = ranges
        self._weight_limit = weight_limit

    def project(self, site: str, x: Node, linears: Sequence[Linear]) -> list[Node]:
        if site not in self._ranges:
            return super().project(site, x, linears)
        ranges = self._ranges[site]
        step = ranges.step.astype(np.float32)
        codes = _to_codes(x, -ranges.zero_code * step, (TOP_CODE - ranges.zero_code) * step)
        return [self._multiply_codes(codes, linear, ranges) for linear in linears]

    def feed_forward(self, x: Node, block: FeedForward) -> Node:
        """A few hidden channels reach hundreds of times the rest. They take a float path."""
        ranges = self._ranges.get(block.hidden_site)
        if ranges is None or ranges.outliers.size == 0:
            return super().feed_forward(x, block)
        outliers, expand, contract = ranges.outliers, block.expand, block.contract
        hidden = self.multiply(x, Linear(expand.weight[outliers], expand.bias[outliers]))
        wide = self.multiply(
            block.activation(hidden), replace(contract, weight=contract.weight[:, outliers])
        )
        remainder = Linear(contract.weight.copy(), np.zeros_like(contract.bias))
        remainder.weight[:, outliers] = 0
        return ops.add(super().feed_forward(x, replace(block, contract=remainder)), wide)

    def _multiply_codes(self, codes: Node, linear: Linear, ranges: Ranges) -> Node:
        step, mean = ranges.step.astype(np.float32), ranges.mean.astype(np.float32)
        weight, unit = _rounded(linear.weight * step, self._weight_limit)
        # The bias absorbs the zero codes, and makes the result exact for the mean input.
        at_mean = unit * (weight @ (mean / step + ranges.zero_code))
        bias = linear.bias + linear.weight @ mean - at_mean
        return _multiply(codes, weight, unit, bias, self._weight_limit)


class TokenwiseInt8(Arithmetic):
    """Scales each token to fill a byte, so that no input is ever clipped.

    Words excite channels that no sample of other words has, so fitted ranges do not suit them.
    """

    def __init__(self, weight_limit: int) -> None:
        super().__init__(np.float16)
        self._weight_limit = weight_limit

    def project(self, site: str, x: Node, linears: Sequence[Linear]) -> list[Node]:
        # Inputs and weights share the difference between strong columns and weak ones.
        gains = np.linalg.norm(np.concatenate([linear.weight for linear in linears]), axis=0)
        balance = np.sqrt(np.maximum(gains, np.median(gains) / 4))
        x, channels = ops.multiply(x, constant(balance[None])), constant(1, np.int64)
        zero = _ZERO_AFTER_GELU if site.endswith(".hidden") else (TOP_CODE + 1) // 2
        step = ops.maximum(
            ops.multiply(ops.reduce_max(x, channels, True), constant(1 / (TOP_CODE - zero))),
            ops.multiply(ops.reduce_min(x, channels, True), constant(-1 / zero)),
        )
        step = ops.maximum(step, constant(1e-12))
        limits = (np.full(len(gains), limit) for limit in (-zero, TOP_CODE - zero))
        codes, results = _to_codes(ops.divide(x, step), *limits), []
        for linear in linears:
            weight, unit = _rounded(linear.weight / balance, self._weight_limit)
            at_zero = zero * unit * weight.sum(axis=1)
            sums = _multiply(codes, weight, unit, -at_zero, self._weight_limit)
            results.append(ops.add(ops.multiply(sums, step), constant(linear.bias[None])))
        return results


@cache
def safe_weight_limit() -> int:
    """The largest weight that this processor multiplies correctly: 127, or else 63.

    x86 without VNNI adds pairs of products in 16 bits, which saturate at full range.
    """
    size = 64
    x = ops.parameter([size, size], np.float32)
    codes = _to_codes(x, np.zeros(size), np.full(size, TOP_CODE))
    weight = _scaled_bytes(np.full((size, size), _FULL_RANGE), np.full(size, 1 / _FULL_RANGE))
    graph = ov.Model([affine(codes, weight, np.zeros(size))], [x])
    model = compile_graph(graph, Settings("float32"))
    sums = model(np.full((size, size), TOP_CODE, np.float32))[0]
    return _FULL_RANGE if np.allclose(sums, size * TOP_CODE, rtol=0.01) else _FULL_RANGE // 2


def _to_codes(x: Node, low: np.ndarray, high: np.ndarray) -> Node:
    shape = list(x.output(0).shape)
    # Straight after a norm, OpenVINO quantises a matrix with a slow kernel and mistakes the
    # channel axis of a batch. A reshape between the two avoids both.
    if x.get_type_name() == "MVN":
        x = reshape(x, 1, *shape)
    limits = [constant(limit) for limit in (low[None], high[None], 0, TOP_CODE)]
    return reshape(ops.fake_quantize(x, *limits, TOP_CODE + 1), *shape)


def _rounded(weight: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `limit`, and the unit of each output's."""
    unit = np.abs(weight).max(axis=1) / limit
    return np.rint(weight / unit[:, None]), unit


def _multiply(
    codes: Node, weight: np.ndarray, unit: np.ndarray, bias: np.ndarray, limit: int
) -> Node:
    if limit < _FULL_RANGE:
        return _convolve(codes, weight, unit, bias)
    return affine(codes, _scaled_bytes(weight, unit), bias)


def _convolve(codes: Node, weight: np.ndarray, unit: np.ndarray, bias: np.ndarray) -> Node:
    """`affine` as a 1 × 1 convolution, for which OpenVINO is twice as fast without VNNI."""
    count, channels = codes.output(0).shape
    planes = ops.transpose(reshape(codes, 1, count, 1, channels), constant([0, 3, 1, 2], np.int64))
    kernels = _scaled_bytes(weight[..., None, None], unit)
    sums = ops.convolution(planes, kernels, [1, 1], [0, 0], [0, 0], [1, 1])
    sums = ops.add(sums, constant(bias[None, :, None, None]))
    return reshape(ops.transpose(sums, constant([0, 2, 3, 1], np.int64)), count, -1)


def _scaled_bytes(weight: np.ndarray, unit: np.ndarray) -> Node:
    """The pattern that OpenVINO recognises as int8 weights with one scale for each output."""
    scales = constant(unit.reshape(-1, *[1] * (weight.ndim - 1)))
    return ops.multiply(ops.convert(constant(weight, np.int8), np.float32), scales)
