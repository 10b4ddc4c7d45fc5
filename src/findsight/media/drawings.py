"""From whatever someone has drawn to the pixels that descriptors receive."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import LONGER_SIDE, fitted_size
from findsight.core.errors import InputError, LimitError
from findsight.media.ink import ink_of
from findsight.media.pictures import Fit
from findsight.media.previews import picture_of

MAX_POINTS = 100_000
MAX_STROKES = 10_000
MAX_CANVAS_SIDE = 1_000_000

# A phone's JPEG may be decoded at half size, but a large canvas keeps its thinnest lines.
_LINES = Fit(least=1000, ideal=4096, most=4096, longest=4096, keeps_alpha=True)
_PATCHES = Fit(LONGER_SIDE, LONGER_SIDE, LONGER_SIDE, LONGER_SIDE, keeps_alpha=True)
_PEN_WIDTH = 3
_OVERSAMPLING = 2
_FRACTION_BITS = 4
_FAR_OUTSIDE = 100  # canvases; keeps coordinates within OpenCV's integers


def lines_of(source: Any) -> NDArray[np.uint8]:
    """RGBA, LONGER_SIDE long: black, with the ink in alpha. A blank canvas or sheet has none."""
    ink = ink_of(np.asarray(picture_of(source, _LINES).pixels))
    size = fitted_size(ink.shape[::-1])
    if max(ink.shape) > LONGER_SIDE:
        return _in_black(_reduced_keeping_lines(ink, size))
    return _in_black(cv2.resize(ink, size, interpolation=cv2.INTER_CUBIC))


def lines_of_strokes(strokes: Sequence[Any], canvas: tuple[float, float]) -> NDArray[np.uint8]:
    """The same, for lists of (x, y) points on a canvas of (width, height), which crops them."""
    extent = _canvas_size(canvas)
    size = fitted_size(extent.tolist())
    ink = np.zeros((size[1] * _OVERSAMPLING, size[0] * _OVERSAMPLING), np.uint8)
    for points in _points_of(strokes):
        shares = points.clip(-_FAR_OUTSIDE * extent, _FAR_OUTSIDE * extent) / extent
        places = np.rint((shares * ink.shape[::-1] - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        line = np.vstack([places, places[-1]])  # a single point needs a second to become a dot
        width = _PEN_WIDTH * _OVERSAMPLING - 1  # OpenCV draws a pixel wider than it is told
        cv2.polylines(ink, [line], False, (255,), width, shift=_FRACTION_BITS)
    return _in_black(cv2.resize(ink, size, interpolation=cv2.INTER_AREA))


def patches_of(source: Any) -> NDArray[np.uint8]:
    """RGBA, LONGER_SIDE long, transparent where nothing is painted."""
    image = picture_of(source, _PATCHES).pixels.convert("RGBA")
    # Pillow weights colours by their alpha as it resamples, so hidden ones stay hidden.
    pixels = np.array(image.resize(fitted_size(image.size), Image.Resampling.BILINEAR))
    pixels[pixels[..., 3] == 0] = 0
    return pixels


def _reduced_keeping_lines(ink: NDArray[np.uint8], size: tuple[int, int]) -> NDArray[np.uint8]:
    """Averaging would fade thin lines, so each neighbourhood gets its strongest ink back."""
    mean = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
    reach = 2 * round(max(ink.shape) / LONGER_SIDE) + 1
    strongest = cv2.dilate(ink, np.ones((reach, reach), np.uint8))
    before = cv2.resize(strongest, size, interpolation=cv2.INTER_NEAREST_EXACT)
    after = cv2.dilate(mean, np.ones((5, 5), np.uint8))
    gain = np.maximum(before, after) / np.maximum(after, 1, dtype=np.float32)
    return np.asarray(np.rint(mean * gain), np.uint8)


def _in_black(ink: NDArray[Any]) -> NDArray[np.uint8]:
    pixels = np.zeros((*ink.shape, 4), np.uint8)
    pixels[..., 3] = ink
    return pixels


def _canvas_size(canvas: Any) -> NDArray[np.float64]:
    size = _numbers(canvas)
    if size is None or size.shape != (2,) or not (size > 0).all():
        raise InputError("a canvas is a width and a height, both above 0")
    if size.max() > MAX_CANVAS_SIDE:
        raise LimitError(f"a canvas can be at most {MAX_CANVAS_SIDE:,} units long")
    return size


def _points_of(strokes: Sequence[Any]) -> list[NDArray[np.float64]]:
    if len(strokes) > MAX_STROKES:
        raise LimitError(f"a sketch can have at most {MAX_STROKES:,} strokes")
    checked, count = [], 0
    for number, stroke in enumerate(strokes, 1):
        points = _numbers(stroke)
        if points is None or not (points.shape == (0,) or points.shape[1:] == (2,)):
            raise InputError(f"stroke {number} is not a list of (x, y) points with finite numbers")
        if (count := count + len(points)) > MAX_POINTS:
            raise LimitError(f"a sketch can have at most {MAX_POINTS:,} points")
        if len(points):
            checked.append(points)
    return checked


def _numbers(values: Any) -> NDArray[np.float64] | None:
    """None unless they form an array of finite numbers."""
    try:
        array = np.asarray(values)
    except ValueError:
        return None
    is_sound = array.dtype.kind in "iuf" and np.isfinite(array).all()
    return array.astype(np.float64) if is_sound else None
