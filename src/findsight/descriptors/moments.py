"""Moments over regions, and the base of descriptors that keep them for every region layout."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Context
from findsight.descriptors.distances import Floats
from findsight.descriptors.region_layouts import (
    REGION_COUNTS,
    LayoutName,
    Regions,
    layout_named,
    region_means,
)
from findsight.descriptors.vectors import VectorDescriptor, VectorOptions

REGIONS = sum(REGION_COUNTS.values())
PAINTED = np.array([1, 0.25, 0.25]).repeat(3)  # flat paint says little about a photo's spread

_ENDS = dict(zip(REGION_COUNTS, accumulate(REGION_COUNTS.values()), strict=True))


@dataclass(frozen=True, kw_only=True)
class RegionOptions(VectorOptions):
    layout: LayoutName = "fuzzy"


class RegionMoments(VectorDescriptor):
    """Rows have the shape (REGIONS, moments), in the order of `every_region`."""

    dtype = "<f2"
    Options: ClassVar[type] = RegionOptions

    @abstractmethod
    def compared(self, moments: Floats, context: Context) -> Floats:
        """What counts of the chosen regions: (count, regions, moments) in and out."""

    def vectors(self, rows: NDArray[Any], context: Context) -> Floats:
        chosen = rows[:, regions_of(context.options.layout)].astype(np.float32)
        return self.compared(chosen, context).reshape(len(rows), -1)


def regions_of(layout: LayoutName) -> slice:
    """Where a layout lies in `every_region`."""
    return slice(_ENDS[layout] - REGION_COUNTS[layout], _ENDS[layout])


@lru_cache(maxsize=8)
def every_region(height: int, width: int) -> Regions:
    return np.concatenate([layout_named(name, height, width) for name in REGION_COUNTS])


def colour_moments(regions: Regions, colours: Floats) -> Floats:
    """For each region of `colours` (height, width, 3), shape (regions, 4, 3).

    These are the means, the standard deviations, the covariances of channels 0·1, 1·2 and 2·0, and
    the skewness. Signed roots bring all of them to the unit of the colours.
    """
    wide = colours.reshape(-1, 3).astype(np.float64)  # central moments cancel most digits
    powers = np.concatenate([wide, wide * wide, wide * np.roll(wide, -1, 1), wide * wide * wide], 1)
    means, squares, products, cubes = np.split(region_means(regions, powers), 4, axis=1)
    variances = np.maximum(squares - means**2, 0)
    covariances = products - means * np.roll(means, -1, 1)
    skews = cubes - 3 * means * variances - means**3
    roots = np.sqrt(variances), np.sign(covariances) * np.sqrt(abs(covariances)), np.cbrt(skews)
    return np.stack([means, *roots], axis=1).astype(np.float32)
