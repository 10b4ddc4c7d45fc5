"""Edge maps of pictures and centre lines of strokes: both one pixel wide, so that they compare."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import fitted_size

BETAS = (2, 5, 8, 10, 12, 15, 20, 25)
"""Springmann's ladder of thresholds. Detailed sketches suit 2 to 5, and rough ones about 15."""

EDGE_SIDE = 400

_BLUR = 1 / 200  # of the longer side
_STRONG_BETA = 25  # the threshold that lies at a picture's strong gradients
_STRONG_PERCENTILE = 99
_LEAST_STRONG = 1.0  # L* a pixel; without a floor, the noise of a blank picture would be edges
_HYSTERESIS = 0.5
_FIXED_POINT = 256  # OpenCV's Canny takes its gradients as 16-bit integers
_WIDEST_PEN = 1 / 20  # of the longer side
_NEIGHBOUR_BITS = np.array([[8, 4, 2], [16, 0, 1], [32, 64, 128]], np.float32)


class Gradient(NamedTuple):
    """Of smoothed lightness, (height, width), in units of β."""

    across: NDArray[np.float32]
    down: NDArray[np.float32]


def edge_maps(
    image: Image.Image, betas: Sequence[float] = BETAS, *, longer_side: int = EDGE_SIDE
) -> NDArray[np.bool_]:
    """Canny's edges of CIELAB lightness: (len(betas), height, width), in the picture's shape.

    A higher β keeps fewer edges. Springmann (2014) leaves its scale open. Here it is relative to
    the picture's own contrast: at 25, an edge starts only from the strongest 1% of gradients.
    """
    gradient = gradient_of(image, longer_side)
    return np.stack([edges_of(gradient, beta) for beta in betas])


def thresholds_between(lowest: float, highest: float) -> slice:
    """Where this range lies in BETAS. ValueError if it holds none of them."""
    within = [index for index, beta in enumerate(BETAS) if lowest <= beta <= highest]
    if not within:
        raise ValueError(f"the range of thresholds must hold one of {', '.join(map(str, BETAS))}")
    return slice(within[0], within[-1] + 1)


def gradient_of(image: Image.Image, longer_side: int = EDGE_SIDE) -> Gradient:
    size = fitted_size(image.size, longer_side)
    colours = np.asarray(image.convert("RGB").resize(size, Image.Resampling.BILINEAR))
    lightness = cv2.cvtColor(colours, cv2.COLOR_RGB2Lab)[..., 0] * np.float32(100 / 255)
    smooth = cv2.GaussianBlur(lightness, (0, 0), longer_side * _BLUR)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    strong = float(np.percentile(cv2.magnitude(across, down)[::2, ::2], _STRONG_PERCENTILE))
    scale = _STRONG_BETA / max(strong, _LEAST_STRONG * EDGE_SIDE / longer_side)
    return Gradient(np.asarray(across * scale, np.float32), np.asarray(down * scale, np.float32))


def edges_of(gradient: Gradient, beta: float) -> NDArray[np.bool_]:
    """One of `edge_maps`."""
    across, down = ((part * _FIXED_POINT).clip(-32767, 32767).astype(np.int16) for part in gradient)
    high = beta * _FIXED_POINT
    return np.asarray(cv2.Canny(across, down, high * _HYSTERESIS, high, L2gradient=True) > 0)


def centre_lines(ink: NDArray[np.float32]) -> NDArray[np.bool_]:
    """The middle of each stroke and the outline of each filled shape, from `Drawing.ink`."""
    drawn = (ink > min(0.5, ink.max() / 2)).astype(np.uint8)
    pen = np.ones((round(max(ink.shape) * _WIDEST_PEN) | 1,) * 2, np.uint8)
    filled = cv2.morphologyEx(drawn, cv2.MORPH_OPEN, pen)
    inside = cv2.erode(filled, np.ones((3, 3), np.uint8), borderValue=(0,))
    if inside.any():
        # A square pen misses the rim of a round shape, so grow the inside back to the outline.
        core = cv2.erode(drawn, np.ones((3, 3), np.uint8), borderValue=(0,))
        inside = cv2.min(core, cv2.dilate(inside, pen))
    return thin(drawn > inside)


def thin(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Peel shapes down to 8-connected lines (Guo and Hall, 1989, algorithm A1)."""
    lines = mask.astype(np.uint8)
    while True:
        before = cv2.countNonZero(lines)
        for survives in _thinning_tables():
            around = cv2.filter2D(lines, -1, _NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT)
            lines &= np.asarray(cv2.LUT(around, survives), np.uint8)
        if cv2.countNonZero(lines) == before:
            return lines.astype(np.bool_)


@cache
def _thinning_tables() -> NDArray[np.uint8]:
    """For each of the two passes, whether a pixel stays, by the bits of its neighbours."""
    x = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little") > 0
    sides, corners = x[0::2], x[1::2]  # anticlockwise from the east
    next_sides = np.roll(sides, -1, axis=0)
    crossings = (~sides & (corners | next_sides)).sum(axis=0)
    pairs = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    spare = (crossings == 1) & (pairs >= 2) & (pairs <= 3)
    kept = [(x[1] | x[2] | ~x[7]) & x[0], (x[5] | x[6] | ~x[3]) & x[4]]
    return np.array(~spare | np.array(kept), np.uint8)
