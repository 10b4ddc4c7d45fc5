"""From pixels to described regions: size, position, ellipse and colour histogram."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.colour_spaces import Colours, to_luv
from findsight.descriptors.simestim.colour_bins import BINS, colour_bins
from findsight.descriptors.simestim.merging import Levels, Moments, merge
from findsight.descriptors.simestim.records import LEVELS, MOST_IN_LEVEL, REGION, WHOLE, Regions
from findsight.descriptors.simestim.segmentation import Labels, Mask, segment

_PICTURE_LIMIT = 0.1
_PAINTING_LIMIT = 0.02


class Division(NamedTuple):
    regions: Regions
    members: Mask  # (regions, segments)
    segments: Labels  # (height, width)


def divide_picture(rgb: NDArray[np.uint8]) -> Division:
    """The regions of the last LEVELS partitions of `rgb` (height, width, 3)."""
    return _divide(rgb, np.ones(rgb.shape[:2], np.bool_), _PICTURE_LIMIT, LEVELS)


def divide_painting(rgb: NDArray[np.uint8], painted: Mask) -> Division:
    """One partition, merged far less: what was painted apart was meant apart."""
    return _divide(rgb, painted, _PAINTING_LIMIT, 1)


def _divide(rgb: NDArray[np.uint8], present: Mask, limit: float, levels: int) -> Division:
    luv = to_luv(rgb)
    segments = segment(luv, present)
    moments = _moments(segments, luv)
    merged = merge(moments, limit=limit, most=MOST_IN_LEVEL, levels=levels)
    bins = colour_bins().table[tuple(rgb[present].T >> 3)]
    counts = np.bincount(segments[present] * BINS + bins, minlength=len(moments) * BINS)
    members = merged.members.astype(np.float64)
    regions = _regions(members @ moments, members @ counts.reshape(-1, BINS), merged, present.shape)
    return Division(regions, merged.members, segments)


def _moments(segments: Labels, luv: Colours) -> Moments:
    present = segments >= 0
    y, x = np.array(np.nonzero(present)) + 0.5
    terms = [None, x, y, x * x, x * y, y * y, *luv[present].T]
    labels = segments[present]
    return np.stack([np.bincount(labels, term) for term in terms], axis=1, dtype=np.float64)


def _regions(
    moments: Moments, counts: NDArray[Any], levels: Levels, shape: tuple[int, ...]
) -> Regions:
    height, width = shape
    x, y, xx, xy, yy = moments[:, 1:6].T / moments[:, 0]
    xx, xy, yy = xx - x * x + 1 / 12, xy - x * y, yy - y * y + 1 / 12
    middle, reach = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    totals = np.cumsum(counts, axis=1)
    histograms = np.diff(np.rint(totals / totals[:, -1:] * WHOLE), prepend=0)

    regions = np.zeros(len(moments), REGION)
    regions["size"] = moments[:, 0] / (height * width)
    regions["x"] = 0.5 + (x - width / 2) / max(shape)
    regions["y"] = 0.5 + (y - height / 2) / max(shape)
    regions["elongation"] = (middle + reach) / (middle - reach)
    regions["angle"] = np.arctan2(2 * xy, xx - yy) / 2
    regions["histogram"] = histograms
    regions["energy"] = (histograms @ colour_bins().affinity * histograms).sum(axis=1) / WHOLE**2
    regions["coarsest"], regions["finest"] = levels.coarsest, levels.finest
    return regions
