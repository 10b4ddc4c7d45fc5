"""Angular radial colour moments: nine of CIELAB in each of 4 rings × 8 sectors.

Springmann (2014), chapter 11. Its tolerance for each moment is the option `dead_zone`.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import Drawing, fitted_size
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.colour_spaces import to_lab
from findsight.descriptors.distances import Floats
from findsight.descriptors.edges import EDGE_SIDE, edge_maps
from findsight.descriptors.moments import PAINTED, colour_moments
from findsight.descriptors.overlays import matching_cells
from findsight.descriptors.partitions import (
    ANGLES,
    CELLS,
    CROPS,
    RINGS,
    Partitioned,
    crops_of,
    partition_layer,
    picture_crops,
    poses,
    query_crops,
)
from findsight.descriptors.region_layouts import angular_radial, region_means
from findsight.descriptors.samples import Sample, painting_sample, picture_sample
from findsight.descriptors.vectors import Variant, VectorOptions, VectorProbe

_SIZE = (80, 80)
_MOMENTS = 9
_OUTLINE_BETA = 15  # of the edges whose bounding box is one of the crops
_WEIGHTS = {"all": np.ones(_MOMENTS), "means": np.array([0.5, 1, 1, 0, 0, 0, 0, 0, 0])}


@dataclass(frozen=True, kw_only=True)
class ColourPartitionOptions(VectorOptions):
    moments: Literal["all", "means"] = "all"


class AngularRadialColour(Partitioned):
    name = "angular_radial_colour"
    label = "Colours by ring and sector"
    dtype = "i1"  # whole units of CIELAB
    shape = (CROPS, RINGS, ANGLES, _MOMENTS)
    answers: ClassVar = {"paint": 0, "example": 0}
    Options = ColourPartitionOptions

    def describe(self, picture: Picture) -> NDArray[Any]:
        sample = picture_sample(picture.image, _SIZE)
        crops = crops_of(_outlines(picture.image, _SIZE))
        return np.rint([_moments(sample, crop).vector for crop in crops]).astype(self.dtype)

    def vectors(self, rows: NDArray[Any], context: Context) -> NDArray[Any]:
        return rows[:, picture_crops(context.tolerance)].reshape(len(rows), -1, CELLS * _MOMENTS)

    def weights(self, context: Context) -> NDArray[Any]:
        return np.tile(_WEIGHTS[context.options.moments], CELLS)

    def example_variants(self, row: NDArray[Any], context: Context) -> list[Variant]:
        return _posed([Variant(row[crop]) for crop in query_crops(context.tolerance)], context)

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        sample = painting_sample(drawing, context.tolerance, _SIZE)
        crops = crops_of(sample.weights > 0)
        found = [_moments(sample, crops[index]) for index in query_crops(context.tolerance)]
        return _posed([Variant(moments, shares * PAINTED) for moments, shares in found], context)

    def illustrate(
        self, probe: VectorProbe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        vector, agreement = matching_cells(self, probe, row, _MOMENTS)
        outlines = _outlines(image, fitted_size(image.size, EDGE_SIDE))
        crop = crops_of(outlines)[picture_crops(probe.context.tolerance)[vector]]
        return {"Partitions": partition_layer(outlines.shape, crop, agreement)}


def _outlines(image: Image.Image, size: tuple[int, int]) -> NDArray[np.bool_]:
    edges = Image.fromarray(edge_maps(image, [_OUTLINE_BETA], longer_side=160)[0]).convert("L")
    return np.asarray(edges.resize(size, Image.Resampling.BOX)) > 0


def _moments(sample: Sample, crop: tuple[slice, slice]) -> Variant:
    """Means, deviations and covariances, weighted by how much of each cell the sample holds."""
    weights = sample.weights[crop]
    cells = angular_radial(*weights.shape)
    moments: Floats = colour_moments(cells * weights, to_lab(sample.rgb[crop]))[:, :3]
    shares = region_means(cells, weights)
    return Variant(moments.reshape(RINGS, ANGLES, _MOMENTS), shares.reshape(RINGS, ANGLES, 1))


def _posed(variants: list[Variant], context: Context) -> list[Variant]:
    mirror, rotation = context.tolerance.mirror, context.tolerance.rotation
    return [pose for one in variants for pose in poses(one, mirror=mirror, rotation=rotation)]
