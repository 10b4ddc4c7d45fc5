"""The image distortion model (Keysers et al., 2007; Springmann, 2014, chapter 10), on arrays.

    D(Q, R)² = Σ_xy  weight(x, y) · min(p(x, y), cap²)
    p(x, y)  = min over |i|, |j| ≤ warp_range of  S(x, y, i, j) · M[|i|, |j|] + A[|i|, |j|]

S is the mean, over the local context of (x, y), of the layers' weighted squared differences from
the reference displaced by (i, j). For one displacement that is a box filter of one picture of
differences, so each difference is taken once and not once for every context that holds it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel
from findsight.descriptors.distances import Floats

MAX_WARP_RANGE = 8
MAX_LOCAL_CONTEXT = 5

Penalties = Literal["none", "369", "4816"]

_ADDED = {
    "none": [[0]],
    "369": [[0, 3, 6, 9], [3, 6, 9, 12], [6, 9, 12, 15], [9, 12, 15, 20]],
    "4816": [[0, 4, 8, 16], [4, 8, 16, 32], [8, 16, 32, 48], [16, 32, 48, 64]],
}
_MULTIPLIED = {
    "none": [[1.0]],
    "369": [[1.0]],
    "4816": [[1, 1.2, 1.4, 1.6], [1.2, 1.4, 1.6, 1.8], [1.4, 1.6, 1.8, 2], [1.6, 1.8, 2, 2.5]],
}
_BAND = 8  # rows between two chances to stop early


@dataclass(frozen=True, kw_only=True)
class Model:
    """`cap` and the penalties are in the units of the pixels, and were tuned for 0 to 255."""

    warp_range: int = 2
    local_context: int = 1
    layer_weights: Sequence[float] = (1,)
    cap: float | None = None
    penalties: Penalties = "none"

    def __post_init__(self) -> None:
        if not 0 <= self.warp_range <= MAX_WARP_RANGE:
            raise ValueError(f"the warp range is from 0 to {MAX_WARP_RANGE}")
        if not 0 <= self.local_context <= MAX_LOCAL_CONTEXT:
            raise ValueError(f"the local context is from 0 to {MAX_LOCAL_CONTEXT}")
        if not all(0 <= weight < math.inf for weight in self.layer_weights):
            raise ValueError("a layer's weight must be a number, 0 or more")
        if self.cap is not None and not 0 < self.cap <= 1e9:
            raise ValueError("the cap must be above 0, and at most 1,000,000,000")

    def penalty_tables(self) -> tuple[Floats, Floats]:
        """M and A for every displacement, (0, 0) in the middle. Past 3, those for 3 apply."""
        reach = np.abs(np.arange(-self.warp_range, self.warp_range + 1))
        multiplied, added = (
            np.array(tables[self.penalties], np.float32)
            .take(reach, axis=0, mode="clip")
            .take(reach, axis=1, mode="clip")
            for tables in (_MULTIPLIED, _ADDED)
        )
        return multiplied, added


def distortions(
    query: NDArray[Any],
    references: NDArray[Any],
    model: Model,
    *,
    weights: NDArray[Any] | float = 1,
    bounds: NDArray[Any] | float = math.inf,
    k: int | None = None,
) -> Floats:
    """From `query` (layers, height, width) to each of `references` (count, layers, any, any).

    `weights` are those of the query's pixels. Borders repeat outwards, and pictures of different
    shapes correspond by relative position. A comparison ends early, and gives infinity, once it
    is past its entry in `bounds` or past the `k` nearest so far. The rest are exact.
    """
    layers, height, width = query.shape
    if references.ndim != 4 or not layers == references.shape[1] == len(model.layer_weights):
        raise ValueError("the query, the references and the model must have the same layers")
    scales = np.sqrt(np.array(model.layer_weights, np.float32))
    margin = model.warp_range + model.local_context
    margins = (0, 0), (margin, margin), (margin, margin)
    padded = np.pad(query.astype(np.float32) * scales[:, None, None], margins, "edge")
    pixel_weights = np.zeros((height, width + 2 * margin), np.float32)
    pixel_weights[:, :width] = weights
    squares = _scan(
        padded.reshape(layers, -1),
        pixel_weights,
        np.ascontiguousarray(references, np.uint8 if references.dtype == np.uint8 else np.float32),
        scales,
        _sources(height, references.shape[2], margin),
        _sources(width, references.shape[3], margin),
        # A tuple's length is part of its type, so Numba unrolls the box filter for this size.
        tuple(np.arange(2 * model.local_context + 1, dtype=np.uint64)),
        *model.penalty_tables(),
        np.float32((model.cap or math.inf) ** 2),
        np.square(np.broadcast_to(bounds, len(references)), dtype=np.float64),
        k or 0,
    )
    return np.asarray(np.sqrt(squares), np.float32)


def nearest(
    query: NDArray[Any], references: NDArray[Any], model: Model, k: int
) -> tuple[NDArray[np.intp], Floats]:
    """The indices and distances of the `k` nearest references, nearest first."""
    found = distortions(query, references, model, k=k)
    order = np.argsort(found, kind="stable")[:k]
    return order, found[order]


def _sources(size: int, reference_size: int, margin: int) -> NDArray[np.uint64]:
    """The reference's row or column for each of the padded query's."""
    places = np.arange(-margin, size + margin).clip(0, size - 1)
    return np.asarray((places + 0.5) * reference_size / size, np.uint64)


@kernel()
def _scan(
    query: Floats,
    weights: Floats,
    references: NDArray[Any],
    scales: Floats,
    rows: NDArray[np.uint64],
    columns: NDArray[np.uint64],
    box: tuple[np.uint64, ...],
    multiplied: Floats,
    added: Floats,
    cap: np.float32,
    bounds: NDArray[np.float64],
    k: int,
) -> NDArray[np.float64]:
    """Squared distances. Pictures are flat, with one stride, so that every loop vectorises."""
    height, stride = weights.shape
    reference = np.empty_like(query)
    work = np.empty((3, (_BAND + len(box)) * stride), np.float32)
    squares = np.empty(len(references))
    closest = np.full(max(k, 1), np.inf)
    for number in range(len(references)):
        for layer, scale in enumerate(scales):
            for y in range(len(rows)):
                source, target = references[number, layer, rows[y]], reference[layer, y * stride :]
                for x in range(stride):
                    target[x] = np.float32(source[columns[x]]) * scale
        total, bound = 0.0, min(bounds[number], closest.max())
        for top in range(0, height, _BAND):
            band = weights[top : top + _BAND]
            if band.any():
                total += _band_cost(query, reference, band, top, box, multiplied, added, cap, work)
            if total > bound:
                total = np.inf
                break
        squares[number] = total
        if k and total < closest.max():
            closest[closest.argmax()] = total
    return squares


@kernel()
def _band_cost(
    query: Floats,
    reference: Floats,
    weights: Floats,
    top: int,
    box: tuple[np.uint64, ...],
    multiplied: Floats,
    added: Floats,
    cap: np.float32,
    work: Floats,
) -> float:
    """Σ weight · p over the rows from `top` that `weights` covers."""
    stride, warp_range, context = weights.shape[1], len(added) // 2, len(box) - 1
    differences, tall_sums, best = work[0], work[1], work[2]
    # Unsigned indices spare Numba's test for negative ones, which would stop vectorisation.
    pixels = np.uint64(weights.size - context - 2 * warp_range)
    wide = pixels + np.uint64(context)
    wide_and_tall = wide + np.uint64(context * stride)
    best[:pixels] = cap
    for j in range(len(added)):
        for i in range(len(added)):
            differences[:wide_and_tall] = 0
            for layer in range(len(query)):
                own = query[layer, (top + warp_range) * stride + warp_range :]
                displaced = reference[layer, (top + j) * stride + i :]
                for at in range(wide_and_tall):
                    gap = own[at] - displaced[at]
                    differences[at] += gap * gap
            for at in range(wide):
                total = np.float32(0)
                for step in box:
                    total += differences[at + step * np.uint64(stride)]
                tall_sums[at] = total
            factor, penalty = multiplied[j, i] / np.float32(len(box) ** 2), added[j, i]
            for at in range(pixels):
                total = np.float32(0)
                for step in box:
                    total += tall_sums[at + step]
                best[at] = min(best[at], total * factor + penalty)
    cost, flat_weights = 0.0, weights.reshape(-1)
    for at in range(pixels):
        cost += flat_weights[at] * best[at]
    return cost
