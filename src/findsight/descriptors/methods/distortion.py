"""The image distortion model as a descriptor (Springmann, 2014, chapters 10 and 11).

An example is compared by grey and Sobel layers, and a sketch with the best of the edge maps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import Drawing, fitted_size
from findsight.core.errors import InputError
from findsight.core.tolerance import Tolerance
from findsight.descriptors import distances
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.calibration import Scale, references
from findsight.descriptors.distances import Floats
from findsight.descriptors.edges import (
    BETAS,
    EDGE_SIDE,
    centre_lines,
    edge_maps,
    thresholds_between,
)
from findsight.descriptors.overlays import line_layer
from findsight.descriptors.warping import Model, Penalties, distortions

SIDE = 32

_SOBEL_SIDE = 256  # gradients are taken at one size, so that resolution does not matter
_LEAST_CROSSING = 0.4  # of a reduced pixel's side: how much edge must run through it
_SIEVE_SIDE = 8
_SIEVE_LAYERS = 2 + len(BETAS)
_GREY, _SOBEL, _EDGE_BITS = range(3)
_UNCALIBRATED = Scale(1, 1)


@dataclass(frozen=True, kw_only=True)
class DistortionOptions:
    warp_range: int | None = None  # by default 3, or 1 if neither position nor size may differ
    local_context: int = 3
    grey_weight: float = 2 / 3  # the Sobel layer has the rest
    cap: float | None = None
    penalties: Penalties = "369"
    lowest_threshold: float = BETAS[0]
    highest_threshold: float = BETAS[-1]

    def __post_init__(self) -> None:
        if not 0 <= self.grey_weight <= 1:
            raise ValueError("the weight of the grey layer is from 0 to 1")
        thresholds_between(self.lowest_threshold, self.highest_threshold)
        self.model(Tolerance(), [1])

    def model(self, tolerance: Tolerance, layer_weights: Sequence[float]) -> Model:
        usual = 3 if tolerance.position or tolerance.size else 1
        return Model(
            warp_range=usual if self.warp_range is None else self.warp_range,
            local_context=self.local_context,
            layer_weights=layer_weights,
            cap=self.cap,
            penalties=self.penalties,
        )


@dataclass(frozen=True, eq=False)
class Probe:
    layers: NDArray[np.uint8]  # (1 or 2, SIDE, SIDE)
    weights: Floats  # (SIDE, SIDE)
    model: Model
    thresholds: slice | None  # the edge maps that a sketch is compared with
    scale: Scale = _UNCALIBRATED
    sieve_scale: Scale = _UNCALIBRATED


class Distortion(Descriptor):
    name = "distortion"
    label = "Warped pixels"
    dtype = "u1"
    shape = (3, SIDE, SIDE)  # grey, Sobel, and a bit for each edge map
    answers: ClassVar = {"sketch": 0, "example": 0}
    Options = DistortionOptions
    compact_size = _SIEVE_LAYERS * _SIEVE_SIDE**2
    depth = 1000

    def describe(self, picture: Picture) -> NDArray[Any]:
        maps = [_reduced(edges) for edges in edge_maps(picture.image)]
        bits = np.packbits(maps, axis=0, bitorder="little")
        return np.concatenate([intensity_layers(picture.image), bits])

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        maps = [_pooled(_edge_layer(rows, index)) for index in range(len(BETAS))]
        layers = np.concatenate([_pooled(rows[:, :_EDGE_BITS]), *maps], axis=1)
        return layers.astype(np.uint8).reshape(len(rows), self.compact_size)

    def probe_example(self, row: NDArray[Any], context: Context) -> Probe:
        grey = context.options.grey_weight
        model = context.options.model(context.tolerance, [grey, 1 - grey])
        return self._calibrated(Probe(row[:_EDGE_BITS], np.ones((SIDE, SIDE), "f4"), model, None))

    def probe_sketch(self, lines: Drawing, context: Context) -> Probe:
        options: DistortionOptions = context.options
        drawn = _reduced(centre_lines(lines.ink))
        weights = _averaged(lines.known)
        if context.tolerance.blank == "unknown":
            if options.local_context < 2:  # or any picture full of edges would match
                raise InputError('distortion needs a local_context of 2 or more, or blank="empty"')
            weights *= drawn
        thresholds = thresholds_between(options.lowest_threshold, options.highest_threshold)
        model = options.model(context.tolerance, [1])
        return self._calibrated(Probe(drawn[None] * np.uint8(255), weights, model, thresholds))

    def score(self, probe: Probe, rows: NDArray[Any]) -> Floats:
        return probe.scale.strengths(_distances(probe, rows)[0]) * probe.weights.any()

    def estimate(self, probe: Probe, codes: NDArray[Any]) -> Floats:
        return probe.sieve_scale.strengths(_sieve(probe, codes)) * probe.weights.any()

    def illustrate(
        self, probe: Probe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        size = fitted_size(image.size, EDGE_SIDE)

        def enlarged(layer: NDArray[np.uint8]) -> Image.Image:
            return Image.fromarray(layer).resize(size, Image.Resampling.NEAREST).convert("RGBA")

        if probe.thresholds is None:
            return {"Grey layer": enlarged(row[_GREY]), "Sobel layer": enlarged(row[_SOBEL])}
        best = int(_distances(probe, row[None])[1][0])
        return {
            "Edges": line_layer(edge_maps(image, [BETAS[best]])[0]),
            "Edges as compared": enlarged(_edge_layer(row[None], best)[0, 0]),
        }

    def _calibrated(self, probe: Probe) -> Probe:
        unrelated = references(self)
        return replace(
            probe,
            scale=Scale.of(_distances(probe, unrelated)[0]),
            sieve_scale=Scale.of(_sieve(probe, self.compact(unrelated))),
        )


def intensity_layers(image: Image.Image) -> NDArray[np.uint8]:
    """Grey and Sobel magnitude, (2, SIDE, SIDE). Any shape is stretched to a square."""
    grey = image.convert("L").resize((_SOBEL_SIDE, _SOBEL_SIDE), Image.Resampling.BICUBIC)
    across, down = (cv2.Sobel(np.asarray(grey), cv2.CV_32F, x, 1 - x) for x in (1, 0))
    sobel = Image.fromarray(cv2.convertScaleAbs(cv2.magnitude(across, down)))
    return np.array([one.resize((SIDE, SIDE), Image.Resampling.BICUBIC) for one in (grey, sobel)])


def _averaged(mask: NDArray[np.bool_]) -> Floats:
    image = Image.fromarray(mask.astype(np.float32))
    return np.array(image.resize((SIDE, SIDE), Image.Resampling.BOX))


def _reduced(lines: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(_averaged(lines) * np.sqrt(lines.size) / SIDE > _LEAST_CROSSING)


def _edge_layer(rows: NDArray[np.uint8], index: int) -> NDArray[np.uint8]:
    return np.asarray((rows[:, _EDGE_BITS, None] >> index & 1) * np.uint8(255))


def _distances(probe: Probe, rows: NDArray[Any]) -> tuple[Floats, NDArray[np.intp]]:
    """To each row, with the index of the edge map that is nearest to a sketch."""
    which = np.zeros(len(rows), np.intp)
    if probe.thresholds is None:
        return distortions(probe.layers, rows[:, :_EDGE_BITS], probe.model), which
    best = np.full(len(rows), np.inf, np.float32)
    # Sparse maps usually win, and then the rest terminate early.
    for index in reversed(range(len(BETAS))[probe.thresholds]):
        edges = _edge_layer(rows, index)
        found = distortions(probe.layers, edges, probe.model, weights=probe.weights, bounds=best)
        which[found < best] = index
        best = np.minimum(best, found)
    return best, which


def _pooled(layers: NDArray[Any]) -> Floats:
    step = SIDE // _SIEVE_SIDE
    blocks = layers.reshape(*layers.shape[:-2], _SIEVE_SIDE, step, _SIEVE_SIDE, step)
    return np.asarray(blocks.mean(axis=(-3, -1), dtype=np.float32).round())


def _sieve(probe: Probe, codes: NDArray[Any]) -> Floats:
    """L1 on the same layers at 8 × 8, where the averaging stands in for the warp."""
    layers = codes.reshape(len(codes), _SIEVE_LAYERS, -1)
    if probe.thresholds is None:
        candidates = layers[:, :_EDGE_BITS]
    else:
        candidates = layers[:, _EDGE_BITS:][:, probe.thresholds]
    query = _pooled(probe.layers).ravel()
    seen = cv2.blur(probe.weights * 255, (2 * probe.model.local_context + 1,) * 2)  # as context
    weights = np.outer(probe.model.layer_weights, _pooled(seen)).astype(np.float32)
    vectors = candidates.astype(np.float32).reshape(-1, len(query))
    found = distances.minkowski(query, vectors, weights.ravel())
    return np.asarray(found.reshape(len(codes), -1).min(axis=1))
