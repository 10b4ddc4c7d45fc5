"""How unlike two regions are in size, position, colour and shape."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.products import serial_product
from findsight.descriptors.simestim.colour_bins import colour_bins
from findsight.descriptors.simestim.records import WHOLE, Regions

_SMALL = 1 / 20  # keeps two specks from differing greatly in size
_STEPS = 2**16  # in whole steps, float32 sums a histogram's products exactly and in any order


def dissimilarities(
    wanted: Regions, regions: Regions, weights: NDArray[np.float32], axis_power: float
) -> NDArray[np.float32]:
    """From each of `wanted` to each of `regions` (count,): (wanted, count).

    `weights` are those of size, position, colour and shape. An ellipse's axes have the ratio
    elongation ^ `axis_power`.
    """
    one, other = wanted[:, None], regions
    total = one["size"] + other["size"]
    size = np.abs(one["size"] - other["size"]) / (_SMALL + (1 - _SMALL) * total)
    position = _length(one["x"] - other["x"], one["y"] - other["y"])

    spread = wanted["histogram"] @ colour_bins().affinity / WHOLE
    histograms = regions["histogram"].astype(np.float32)
    shared = serial_product(np.rint(spread * _STEPS).astype(np.float32), histograms.T)
    shared /= _STEPS * WHOLE
    colour = np.maximum(one["energy"] + other["energy"] - 2 * shared, 0)

    turn = one["angle"] - other["angle"]
    cosine, sine = np.cos(turn), np.sin(turn)
    first, second = (np.sqrt(each["elongation"] ** axis_power) for each in (one, other))
    overlap = np.minimum(_inside(first, second, cosine, sine), _inside(second, first, cosine, sine))
    parts = size, position, colour, np.maximum(1 - overlap, 0)
    return np.asarray(sum(weight * part for weight, part in zip(weights, parts, strict=True)))


def _inside(major: Any, other_major: Any, cosine: Any, sine: Any) -> Any:
    """The share of an ellipse's bounding box that another spans too. Minor axes are 1 / major."""
    along = np.minimum(major, _length(other_major * cosine, sine / other_major))
    across = np.minimum(1 / major, _length(cosine / other_major, other_major * sine))
    return along * across


def _length(x: Any, y: Any) -> Any:
    return np.sqrt(x * x + y * y)
