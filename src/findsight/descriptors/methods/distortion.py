"""The image distortion model as a descriptor (Springmann, 2014, chapters 10 and 11).

An example is compared by its gradients and greys, and a sketch with the best of the edge maps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import Drawing, fitted_size
from findsight.core.errors import InputError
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
_SIEVE_WEIGHTS = 2 / 3, 1 / 3  # of grey and Sobel magnitude, which stand in for the directions
_GREY, _SOBEL, _ACROSS, _DOWN, _EDGE_BITS = range(5)
_FAINT_GRADIENT = 8  # below this, gradients are noise, and are not amplified
_GRADIENT_GAIN = 10  # so that a step from black to white just fills a byte
_UNCALIBRATED = Scale(1, 1)


@dataclass(frozen=True, kw_only=True)
class DistortionOptions:
    warp_range: int | None = None  # by default 3, or 1 for a sketch whose place and size are fixed
    local_context: int = 3
    sobel: Literal["directions", "magnitude"] = "directions"
    grey_weight: float = 0  # the Sobel layers have the rest
    cap: float | None = None
    penalties: Penalties = "369"
    lowest_threshold: float = BETAS[0]
    highest_threshold: float = BETAS[-1]

    def __post_init__(self) -> None:
        if not 0 <= self.grey_weight <= 1:
            raise ValueError("the weight of the grey layer is from 0 to 1")
        thresholds_between(self.lowest_threshold, self.highest_threshold)
        self.model([1])

    def model(self, layer_weights: Sequence[float], *, is_fixed: bool = False) -> Model:
        usual = 1 if is_fixed else 3
        return Model(
            warp_range=usual if self.warp_range is None else self.warp_range,
            local_context=self.local_context,
            layer_weights=layer_weights,
            cap=self.cap,
            penalties=self.penalties,
        )


@dataclass(frozen=True, eq=False)
class Probe:
    layers: NDArray[np.uint8]  # (1, SIDE, SIDE) for a sketch, and an example's whole row
    weights: Floats  # (SIDE, SIDE)
    model: Model
    thresholds: slice | None  # the edge maps that a sketch is compared with
    compared: Sequence[int] = ()  # the layers that an example is compared by
    sieve_weights: Sequence[float] = (1,)
    scale: Scale = _UNCALIBRATED
    sieve_scale: Scale = _UNCALIBRATED


class Distortion(Descriptor):
    name = "distortion"
    label = "Warped pixels"
    version = 2
    dtype = "u1"
    shape = (5, SIDE, SIDE)  # grey; Sobel's magnitude and two directions; a bit for each edge map
    answers: ClassVar = {"sketch": 0, "example": 0}
    Options = DistortionOptions
    compact_size = _SIEVE_LAYERS * _SIEVE_SIDE**2
    depth = 1000

    def describe(self, picture: Picture) -> NDArray[Any]:
        maps = [_reduced(edges) for edges in edge_maps(picture.image)]
        bits = np.packbits(maps, axis=0, bitorder="little")
        return np.concatenate([example_layers(picture.image), bits])

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        maps = [_pooled(_edge_layer(rows, index)) for index in range(len(BETAS))]
        layers = np.concatenate([_pooled(rows[:, :_ACROSS]), *maps], axis=1)
        return layers.astype(np.uint8).reshape(len(rows), self.compact_size)

    def probe_example(self, row: NDArray[Any], context: Context) -> Probe:
        options: DistortionOptions = context.options
        grey = options.grey_weight
        sobel = [_SOBEL] if options.sobel == "magnitude" else [_ACROSS, _DOWN]
        shares = {_GREY: grey} | dict.fromkeys(sobel, (1 - grey) / len(sobel))
        compared = [layer for layer in shares if shares[layer]]
        model = options.model([shares[layer] for layer in compared])
        sieve = (grey, 1 - grey) if options.sobel == "magnitude" else _SIEVE_WEIGHTS
        everywhere = np.ones((SIDE, SIDE), np.float32)
        return self._calibrated(Probe(row, everywhere, model, None, compared, sieve))

    def probe_sketch(self, lines: Drawing, context: Context) -> Probe:
        options: DistortionOptions = context.options
        drawn = _reduced(centre_lines(lines.ink))
        weights = _averaged(lines.known)
        if context.tolerance.blank == "unknown":
            if options.local_context < 2:  # or any picture full of edges would match
                raise InputError('distortion needs a local_context of 2 or more, or blank="empty"')
            weights *= drawn
        thresholds = thresholds_between(options.lowest_threshold, options.highest_threshold)
        model = options.model(
            [1], is_fixed=not (context.tolerance.position or context.tolerance.size)
        )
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


def example_layers(image: Image.Image) -> NDArray[np.uint8]:
    intensities = intensity_layers(image)
    return np.concatenate([intensities, _gradient_layers(intensities[_GREY])])


def intensity_layers(image: Image.Image) -> NDArray[np.uint8]:
    """Grey and Sobel magnitude, (2, SIDE, SIDE). Any shape is stretched to a square."""
    grey = image.convert("L").resize((_SOBEL_SIDE, _SOBEL_SIDE), Image.Resampling.BICUBIC)
    across, down = (cv2.Sobel(np.asarray(grey), cv2.CV_32F, x, 1 - x) for x in (1, 0))
    sobel = Image.fromarray(cv2.convertScaleAbs(cv2.magnitude(across, down)))
    return np.array([one.resize((SIDE, SIDE), Image.Resampling.BICUBIC) for one in (grey, sobel)])


def _gradient_layers(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Sobel across and down, as Keysers et al. compare them: (2, SIDE, SIDE), and 128 is flat.

    Their length is brought down to its root, so that a faint stroke is like a bold one.
    """
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1)
    sides = [
        cv2.Sobel(smooth, cv2.CV_32F, x, 1 - x, scale=1 / 4, borderType=cv2.BORDER_REPLICATE)
        for x in (1, 0)
    ]
    damped = np.array(sides) / np.sqrt(np.hypot(*sides) + _FAINT_GRADIENT)
    return np.asarray(np.rint(128 + _GRADIENT_GAIN * damped).clip(0, 255), np.uint8)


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
        compared = list(probe.compared)
        return distortions(probe.layers[compared], rows[:, compared], probe.model), which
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
    """L1 on grey and Sobel magnitude, or on edges, at 8 × 8. Averaging stands in for the warp."""
    layers = codes.reshape(len(codes), _SIEVE_LAYERS, -1)
    if probe.thresholds is None:
        candidates = layers[:, :_ACROSS]
    else:
        candidates = layers[:, _ACROSS:][:, probe.thresholds]
    query = _pooled(probe.layers[:_ACROSS]).ravel()
    seen = cv2.blur(probe.weights * 255, (2 * probe.model.local_context + 1,) * 2)  # as context
    weights = np.outer(probe.sieve_weights, _pooled(seen)).astype(np.float32)
    vectors = candidates.astype(np.float32).reshape(-1, len(query))
    found = distances.minkowski(query, vectors, weights.ravel())
    return np.asarray(found.reshape(len(codes), -1).min(axis=1))
