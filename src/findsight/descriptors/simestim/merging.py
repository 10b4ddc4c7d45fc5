"""Fusing the closest regions, whether or not they touch, and keeping the last few partitions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel
from findsight.descriptors.simestim.colour_bins import LARGEST_GAP

Moments = NDArray[np.float64]
"""(regions, 9): the sums of 1, x, y, x², xy, y², L*, u* and v* over a region's pixels."""

_SPATIAL_WEIGHT = 0.1
_SPATIAL_SCALE = 58.61
_PIXEL_VARIANCE = 1 / 12  # of a square pixel, which keeps a line's scatter from being singular


class Levels(NamedTuple):
    """The distinct regions of several partitions. Level 0 is the coarsest."""

    members: NDArray[np.bool_]  # (regions, segments)
    coarsest: NDArray[np.intp]  # (regions,): the first and the last level that each belongs to
    finest: NDArray[np.intp]


def merge(moments: Moments, *, limit: float, most: int, levels: int) -> Levels:
    """Merge until the closest pair is over `limit` apart and at most `most` regions are left."""
    pairs = _merge_order(moments.copy(), limit, most)
    owners = np.arange(len(moments))
    partitions = [owners]
    for kept, absorbed in pairs:
        owners = np.where(owners == absorbed, kept, owners)
        partitions = [owners, *partitions[: levels - 1]]
    spans: dict[bytes, list[int]] = {}
    for level, owners in enumerate(partitions):
        for members in owners == np.unique(owners)[:, None]:
            spans.setdefault(members.tobytes(), []).append(level)
    return Levels(
        np.frombuffer(b"".join(spans), np.bool_).reshape(len(spans), len(moments)),
        np.array([span[0] for span in spans.values()], np.intp),
        np.array([span[-1] for span in spans.values()], np.intp),
    )


@kernel()
def _merge_order(moments: Moments, limit: float, most: int) -> NDArray[np.intp]:
    """Pairs of a kept and an absorbed region, in the order of their merging."""
    count = len(moments)
    alive = np.ones(count, np.bool_)
    partners, gaps = np.zeros(count, np.intp), np.zeros(count)
    for region in range(count):
        partners[region], gaps[region] = _nearest(moments, alive, region)
    pairs = np.zeros((max(count - 1, 0), 2), np.intp)
    for step in range(count - 1):
        kept = gaps.argmin()
        if gaps[kept] > limit and count - step <= most:
            return pairs[:step]
        absorbed = partners[kept]
        pairs[step, 0], pairs[step, 1] = kept, absorbed
        for moment in range(moments.shape[1]):
            moments[kept, moment] += moments[absorbed, moment]
        alive[absorbed], gaps[absorbed] = False, np.inf
        # Others may now be nearer to the new region than they know, but it knows of them.
        for region in range(count):
            if alive[region] and (partners[region] == kept or partners[region] == absorbed):
                partners[region], gaps[region] = _nearest(moments, alive, region)
    return pairs


@kernel()
def _nearest(moments: Moments, alive: NDArray[np.bool_], region: int) -> tuple[int, float]:
    partner, least = region, np.inf
    for other in range(len(moments)):
        if alive[other] and other != region:
            gap = (1 - _SPATIAL_WEIGHT) * _colour_gap(moments[region], moments[other])
            if gap < least:
                spatial = _mahalanobis(moments[region], moments[other])
                gap += _SPATIAL_WEIGHT * np.tanh(spatial / _SPATIAL_SCALE)
                if gap < least:
                    partner, least = other, gap
    return partner, least


@kernel(inline="always")
def _colour_gap(a: Moments, b: Moments) -> float:
    squares = 0.0
    for channel in range(6, 9):
        squares += (a[channel] * b[0] - b[channel] * a[0]) ** 2
    return float(np.sqrt(squares) / (a[0] * b[0] * LARGEST_GAP))


@kernel(inline="always")
def _mahalanobis(a: Moments, b: Moments) -> float:
    """Between the centroids, under the pooled covariance of both regions."""
    pixels = a[0] + b[0]
    xx = a[3] - a[1] * a[1] / a[0] + b[3] - b[1] * b[1] / b[0] + pixels * _PIXEL_VARIANCE
    xy = a[4] - a[1] * a[2] / a[0] + b[4] - b[1] * b[2] / b[0]
    yy = a[5] - a[2] * a[2] / a[0] + b[5] - b[2] * b[2] / b[0] + pixels * _PIXEL_VARIANCE
    x, y = a[1] / a[0] - b[1] / b[0], a[2] / a[0] - b[2] / b[0]
    form = (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy)
    return float(np.sqrt((pixels - 2) * form))
