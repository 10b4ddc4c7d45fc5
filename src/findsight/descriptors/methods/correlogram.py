"""The colour autocorrelogram (Huang et al., Image indexing using color correlograms, 1997).

For 64 colours and four distances: how likely it is that a pixel so far from one of that colour
has the same colour.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors import distances
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.distances import Floats
from findsight.descriptors.samples import picture_sample, size_with_area
from findsight.descriptors.vectors import Distance, VectorDescriptor, VectorOptions

_COLOURS = 64  # four levels each of red, green and blue
_REACHES = (1, 3, 5, 7)
_SIDE = 200  # the paper's pictures have 232×168 pixels


@dataclass(frozen=True, kw_only=True)
class CorrelogramOptions(VectorOptions):
    distance: Literal[Distance, "relative"] = "relative"  # type: ignore[assignment]


class Correlogram(VectorDescriptor):
    name = "correlogram"
    label = "Colour correlogram"
    dtype = "<f2"
    shape = (len(_REACHES), _COLOURS)
    Options = CorrelogramOptions
    tolerates = frozenset({"mirror", "rotation"})

    def describe(self, picture: Picture) -> NDArray[Any]:
        levels = picture_sample(picture.image, size_with_area(picture.image.size, _SIDE)).rgb >> 6
        colours = levels[..., 0] * 16 + levels[..., 1] * 4 + levels[..., 2]
        return np.array([autocorrelation(colours, reach) for reach in _REACHES], self.dtype)

    def distance(self, query: Floats, vectors: Floats, weights: Floats, context: Context) -> Floats:
        if context.options.distance == "relative":
            return distances.relative(query, vectors, weights)
        return super().distance(query, vectors, weights, context)


def autocorrelation(colours: NDArray[np.uint8], reach: int) -> NDArray[np.float64]:
    """For each colour, the share of its pixels' neighbours that have it too. 0 if it is absent.

    Neighbours are `reach` away along one axis and no further along the other, inside the picture.
    """
    height, width = colours.shape
    padded = np.pad(colours, reach, constant_values=_COLOURS)
    same, inside = np.zeros((2, height, width), np.uint8)
    for y, x in np.ndindex(2 * reach + 1, 2 * reach + 1):
        if max(abs(y - reach), abs(x - reach)) == reach:
            neighbours = padded[y : y + height, x : x + width]
            same += (neighbours == colours).view(np.uint8)
            inside += (neighbours < _COLOURS).view(np.uint8)
    matches, pairs = (np.bincount(colours.ravel(), n.ravel(), _COLOURS) for n in (same, inside))
    return np.asarray(matches / np.maximum(pairs, 1))
