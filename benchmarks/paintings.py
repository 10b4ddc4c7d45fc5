"""Synthetic paintings: what someone might paint of a photo that they half remember."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

_SIDE = 96
_DAB = 0.17  # a radius
_NAMES = (
    "black dimgray silver white red orange yellow green "
    "limegreen skyblue blue navy purple pink saddlebrown tan"
)
_CRAYONS = np.array([ImageColor.getrgb(name) for name in _NAMES.split()])


@dataclass(frozen=True)
class Painter:
    """Errors are standard deviations in sRGB levels, and lengths are shares of the canvas."""

    colours: int = 5
    shapes: Literal["outlines", "tiles", "dabs"] = "outlines"  # the last two ignore the outlines
    blur: float = 0.03
    colour_error: float = 15  # of each colour on its own
    cast: float = 5  # of all colours together
    shade_error: float = 0  # of each colour's brightness, and again of all together
    vividness: float = 1  # by which saturation is exaggerated
    crayons: bool = False  # whether there are only 16 named colours to choose from
    shift: float = 0.1  # at most, along each axis
    zoom: float = 0  # at most, either way
    wobble: float = 0  # a smooth distortion of all outlines
    gaps: Literal["blobs", "blocks", "half-plane"] = "blobs"
    unpainted: float = 1 / 3

    def paint(self, photo: Image.Image, random: np.random.Generator) -> Image.Image:
        """An RGBA painting of the photo's shape."""
        small = np.asarray(photo.convert("RGB").resize((_SIDE, _SIDE), Image.Resampling.BOX))
        labels = self._areas(small, random)
        means = [
            small[labels == n].mean(axis=0) if n in labels else [0] * 3 for n in range(self.colours)
        ]
        colours = self._misjudged(np.array(means), random)
        labels = self._displaced(labels, random)
        pixels = np.dstack([colours[labels], self._alpha(random) * (labels >= 0)])
        return Image.fromarray(pixels).resize(photo.size, Image.Resampling.NEAREST)

    def _areas(self, small: NDArray, random: np.random.Generator) -> NDArray:
        """Each pixel's colour by number, or -1."""
        if self.shapes == "outlines":
            blurred = Image.fromarray(cv2.GaussianBlur(small, (0, 0), self.blur * _SIDE))
            return np.asarray(
                blurred.quantize(self.colours, Image.Quantize.MEDIANCUT, kmeans=8), int
            )
        centres = random.uniform(0.1, 0.9, (self.colours, 2, 1, 1))
        distances = np.linalg.norm(np.indices((_SIDE, _SIDE)) / _SIDE - centres, axis=1)
        reach = _DAB if self.shapes == "dabs" else np.inf
        return np.where(distances.min(axis=0) < reach, distances.argmin(axis=0), -1)

    def _misjudged(self, colours: NDArray, random: np.random.Generator) -> NDArray[np.uint8]:
        grey = colours.mean(axis=1, keepdims=True)
        errors = random.normal(0, self.colour_error, colours.shape) + random.normal(0, self.cast, 3)
        errors += random.normal(0, self.shade_error, grey.shape) + random.normal(
            0, self.shade_error
        )
        colours = grey + self.vividness * (colours - grey) + errors
        if self.crayons:
            colours = _CRAYONS[np.linalg.norm(colours[:, None] - _CRAYONS, axis=2).argmin(axis=1)]
        return np.clip(colours, 0, 255).astype(np.uint8)

    def _displaced(self, labels: NDArray, random: np.random.Generator) -> NDArray:
        places = (np.indices(labels.shape) + 0.5) / _SIDE - 0.5
        places *= 1 + random.uniform(-self.zoom, self.zoom)
        places += random.uniform(-self.shift, self.shift, (2, 1, 1))
        places += self.wobble * np.array([_smooth_noise(random), _smooth_noise(random)])
        return labels[tuple(np.clip((places + 0.5) * _SIDE, 0, _SIDE - 1).astype(int))]

    def _alpha(self, random: np.random.Generator) -> NDArray[np.uint8]:
        if self.gaps == "blobs":
            field = _smooth_noise(random)
        elif self.gaps == "blocks":
            field = np.kron(random.random((3, 3)), np.ones((_SIDE // 3, _SIDE // 3)))
        else:
            field = np.tensordot(random.normal(size=2), np.indices((_SIDE, _SIDE)), 1)
        return np.uint8(255) * (field >= np.quantile(field, self.unpainted))


def _smooth_noise(random: np.random.Generator) -> NDArray:
    field = cv2.resize(random.normal(size=(4, 4)), (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)
    return field / field.std()


PAINTERS = {
    "standard": Painter(),
    "wrong colours": Painter(gaps="blocks", colour_error=25, cast=0, shift=0.06, blur=0.015),
    "far shifted": Painter(gaps="half-plane", colour_error=8, cast=12, shift=0.15, blur=0.05),
    "unsteady": Painter(cast=8, vividness=1.5, shift=0.08, zoom=0.15, wobble=0.04, unpainted=0.4),
    "wrong shades": Painter(colour_error=6, shade_error=18, gaps="half-plane", wobble=0.02),
    "crayons": Painter(colour_error=10, vividness=2, crayons=True, zoom=0.1, wobble=0.03),
    "tiles": Painter(shapes="tiles", colour_error=8, cast=3, shift=0.05),
    "dabs": Painter(shapes="dabs", colour_error=10, cast=3, shift=0.04, unpainted=0),
}
