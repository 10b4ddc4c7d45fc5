"""Angular radial partitioning: the length of edges in each of 4 rings × 8 sectors.

Chalechale, Naghdy and Mertins (2005), with the thresholds and invariances of Springmann (2014).
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import Drawing
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.distances import Floats
from findsight.descriptors.edges import BETAS, centre_lines, edge_maps, thresholds_between
from findsight.descriptors.overlays import line_layer, matching_cells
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
from findsight.descriptors.region_layouts import angular_radial_cells
from findsight.descriptors.vectors import Variant, VectorOptions, VectorProbe

_SIDE = 400  # lengths are in pixels of a crop resized to this
_WAVES = np.fft.fft(np.eye(ANGLES)) / np.sqrt(ANGLES)


@dataclass(frozen=True, kw_only=True)
class PartitionOptions(VectorOptions):
    lowest_threshold: float = BETAS[0]
    highest_threshold: float = BETAS[-1]
    rotation_by: Literal["spectrum", "turning"] = "spectrum"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.thresholds()

    def thresholds(self) -> slice:
        return thresholds_between(self.lowest_threshold, self.highest_threshold)


class AngularRadial(Partitioned):
    name = "angular_radial"
    label = "Edges by ring and sector"
    dtype = "<u2"
    shape = (len(BETAS), CROPS, RINGS, ANGLES)
    answers: ClassVar = {"sketch": 0, "example": 0}
    Options = PartitionOptions

    def describe(self, picture: Picture) -> NDArray[Any]:
        lengths = [
            [_lengths(edges[crop]) for crop in crops_of(edges)]
            for edges in edge_maps(picture.image)
        ]
        return np.rint(lengths).astype(self.dtype)

    def vectors(self, rows: NDArray[Any], context: Context) -> Floats:
        chosen = rows[:, context.options.thresholds(), picture_crops(context.tolerance)]
        lengths = chosen.astype(np.float32)
        compared = _spectrum(lengths) if _compares_spectra(context) else lengths
        return compared.reshape(len(rows), -1, CELLS)

    def example_variants(self, row: NDArray[Any], context: Context) -> list[Variant]:
        ladder = row[context.options.thresholds()]
        middle = ladder[len(ladder) // 2, query_crops(context.tolerance)].astype(np.float32)
        return [pose for crop in middle for pose in _posed(crop, np.ones_like(crop), context)]

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        lines = centre_lines(drawing.ink)
        crops, variants = crops_of(lines), []
        for crop in (crops[index] for index in query_crops(context.tolerance)):
            lengths, known = _lengths(lines[crop]), drawing.known[crop]
            weights = _lengths(known)
            weights /= np.maximum(_lengths(np.ones_like(known)), 1e-6)
            if context.tolerance.blank == "unknown":
                weights *= lengths > 0
            variants += _posed(lengths, weights, context)
        return variants

    def illustrate(
        self, probe: VectorProbe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        vector, agreement = matching_cells(self, probe, row, 1)
        crops = picture_crops(probe.context.tolerance)
        threshold, crop = divmod(vector, len(crops))
        edges = edge_maps(image, [BETAS[probe.context.options.thresholds().start + threshold]])[0]
        if _compares_spectra(probe.context):  # which say nothing about single sectors
            agreement = agreement.reshape(RINGS, ANGLES).mean(axis=1).repeat(ANGLES)
        return {
            "Edges": line_layer(edges),
            "Partitions": partition_layer(edges.shape, crops_of(edges)[crops[crop]], agreement),
        }


def _lengths(lines: NDArray[np.bool_]) -> Floats:
    counts = np.bincount(angular_radial_cells(*lines.shape)[lines], minlength=CELLS)
    return np.asarray(counts * _SIDE / np.sqrt(lines.size), np.float32).reshape(RINGS, ANGLES)


def _compares_spectra(context: Context) -> bool:
    return context.tolerance.rotation and context.options.rotation_by == "spectrum"


def _posed(lengths: Floats, weights: Floats, context: Context) -> list[Variant]:
    if _compares_spectra(context):
        return [Variant(_spectrum(lengths), weights.mean(axis=1, keepdims=True))]
    tolerance = context.tolerance
    return poses(Variant(lengths, weights), mirror=tolerance.mirror, rotation=tolerance.rotation)


def _spectrum(lengths: Floats) -> Floats:
    """Fourier magnitudes around each ring, which turning and mirroring leave as they are."""
    rings = np.ascontiguousarray(lengths).reshape(-1, ANGLES)
    # Unlike a batched FFT, einsum gives a row the same bits wherever it stands.
    real, imaginary = (
        np.einsum("ij,kj->ik", rings, part.astype(np.float32))
        for part in (_WAVES.real, _WAVES.imag)
    )
    return np.asarray(np.sqrt(real**2 + imaginary**2)).reshape(lengths.shape)
