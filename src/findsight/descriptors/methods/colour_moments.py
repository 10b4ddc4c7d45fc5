"""Nine moments of CIELAB in each region (Stricker and Orengo, 1995; Stricker and Dimai, 1996)."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.colour_spaces import to_lab
from findsight.descriptors.distances import Floats
from findsight.descriptors.moments import (
    PAINTED,
    REGIONS,
    RegionMoments,
    RegionOptions,
    colour_moments,
    every_region,
    regions_of,
)
from findsight.descriptors.region_layouts import region_means
from findsight.descriptors.samples import Sample, painting_sample, picture_sample
from findsight.descriptors.vectors import Variant

_SIZE = (72, 72)  # which thirds and quarters divide
_COLUMNS = {"covariance": np.r_[:9], "skewness": np.r_[:6, 9:12]}


@dataclass(frozen=True, kw_only=True)
class MomentOptions(RegionOptions):
    third: Literal["covariance", "skewness"] = "covariance"  # after the means and deviations


class ColourMoments(RegionMoments):
    name = "colour_moments"
    label = "Colour moments"
    shape = (REGIONS, 12)
    answers: ClassVar = {"example": 0, "paint": 0}
    Options = MomentOptions

    def describe(self, picture: Picture) -> NDArray[Any]:
        return self._measure(picture_sample(picture.image, _SIZE))

    def compared(self, moments: Floats, context: Context) -> Floats:
        return moments[..., _COLUMNS[context.options.third]]

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        sample = painting_sample(drawing, context.tolerance, _SIZE)
        painted = region_means(every_region(*_SIZE), sample.weights)
        weights = painted[regions_of(context.options.layout)] * PAINTED
        return [Variant(self.vectors(self._measure(sample)[None], context)[0], weights.ravel())]

    def _measure(self, sample: Sample) -> NDArray[Any]:
        moments = colour_moments(every_region(*_SIZE) * sample.weights, to_lab(sample.rgb))
        return moments.reshape(self.shape).astype(self.dtype)
