"""From whatever someone has drawn to the pixels that descriptors receive."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from findsight.core.drawing import LONGER_SIDE
from findsight.media.previews import open_preview, preview_of


def lines_of(source: Any) -> NDArray[np.uint8]:
    """RGBA, LONGER_SIDE long: black, with the ink in alpha."""
    grey = _fitted(open_preview(preview_of(source)).convert("L"))
    pixels = np.zeros((grey.height, grey.width, 4), np.uint8)
    pixels[..., 3] = 255 - np.asarray(grey)
    return pixels


def lines_of_strokes(strokes: Sequence[Any], canvas: tuple[float, float]) -> NDArray[np.uint8]:
    """The same, for lists of (x, y) points on a canvas of (width, height)."""
    image = _fitted(Image.new("L", (round(canvas[0]), round(canvas[1])), 255))
    for stroke in strokes:
        points = np.asarray(stroke, float) * image.width / canvas[0]
        ImageDraw.Draw(image).line(points.ravel().tolist(), 0, 3)
    return lines_of(image)


def patches_of(source: Any) -> NDArray[np.uint8]:
    """RGBA, LONGER_SIDE long, transparent where nothing is painted."""
    image = source if isinstance(source, Image.Image) else Image.open(source)
    return np.array(_fitted(image.convert("RGBA")))


def _fitted(image: Image.Image) -> Image.Image:
    scale = LONGER_SIDE / max(image.size)
    return image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
