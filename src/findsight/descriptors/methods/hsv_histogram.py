"""The shares of 166 colours in HSV (Smith and Chang, VisualSEEk, 1996)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Context, Picture
from findsight.descriptors.colour_spaces import to_hsv
from findsight.descriptors.distances import Floats
from findsight.descriptors.histograms import ColourHistogram
from findsight.descriptors.vectors import Distance, VectorOptions

_HUES, _SHADES, _GREYS = 18, 3, 4  # saturation and value have three shades each
_FAINT = 0.1  # below this saturation or value, the hue is noise


@dataclass(frozen=True, kw_only=True)
class HistogramOptions(VectorOptions):
    distance: Distance = "intersection"


class HsvHistogram(ColourHistogram):
    name = "hsv_histogram"
    label = "Colour histogram"
    dtype = "<f2"
    shape = (_GREYS + _HUES * _SHADES**2,)
    Options = HistogramOptions

    def bins_of(self, rgb: NDArray[np.uint8]) -> NDArray[np.intp]:
        hue, saturation, value = np.moveaxis(to_hsv(rgb), -1, 0)
        # Centred on red, yellow, green and so on, so that no primary lies on a border.
        sector = (hue * (_HUES / 360) + 0.5).astype(np.intp) % _HUES
        shade = _level(saturation, _SHADES) * _SHADES + _level(value, _SHADES)
        is_grey = np.minimum(saturation, value) < _FAINT
        return np.where(is_grey, _level(value, _GREYS), _GREYS + sector * _SHADES**2 + shade)

    def describe(self, picture: Picture) -> NDArray[Any]:
        return self.shares_of(picture).astype(self.dtype)

    def amounts(self, rows: NDArray[Any]) -> Floats:
        return rows.astype(np.float32)

    def affinity(self, context: Context) -> Floats:
        return self._affinity

    @cached_property
    def _affinity(self) -> Floats:
        return self.likeness(self.centres)


def _level(values: Floats, levels: int) -> NDArray[np.intp]:
    return np.minimum((values * levels).astype(np.intp), levels - 1)
