"""Pictures and paintings as small arrays of sRGB, which is all that most descriptors measure."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance

if TYPE_CHECKING:
    from PIL import Image


class Sample(NamedTuple):
    rgb: NDArray[np.uint8]  # (height, width, 3)
    weights: NDArray[np.float32]  # (height, width); how much of each pixel is known, 0 to 1


def picture_sample(image: Image.Image, size: tuple[int, int] | None = None) -> Sample:
    """Averaged down, or stretched, to `size`, which is (width, height)."""
    from PIL.Image import Resampling

    rgb = np.asarray(image.convert("RGB").resize(size or image.size, Resampling.BOX))
    return Sample(rgb, np.ones(rgb.shape[:2], np.float32))


def painting_sample(
    patches: Drawing, tolerance: Tolerance, size: tuple[int, int] | None = None
) -> Sample:
    """The same for a painting. Blank canvas weighs nothing, or is white where it is "empty"."""
    from PIL import Image

    image = Image.fromarray(patches.pixels)
    if tolerance.blank == "empty":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    pixels = np.array(image)
    pixels[..., 3] *= patches.known
    # Pillow weighs colours by their alpha, so what is blank does not tint its neighbours.
    pixels = np.asarray(Image.fromarray(pixels).resize(size or image.size, Image.Resampling.BOX))
    return Sample(pixels[..., :3], pixels[..., 3] / np.float32(255))


def size_with_area(size: tuple[int, int], side: int, step: int = 1) -> tuple[int, int]:
    """About `side`² pixels in the shape of `size`, up to 16:1, and in multiples of `step`."""
    stretch = np.sqrt(np.clip(size[0] / size[1], 1 / 16, 16))
    return step * round(side * stretch / step), step * round(side / stretch / step)
