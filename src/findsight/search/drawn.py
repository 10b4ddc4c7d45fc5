"""From the query of a drawing or a palette to what descriptors are given."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from findsight.core.drawing import Drawing
from findsight.core.errors import InputError, LimitError
from findsight.descriptors.base import Palette
from findsight.media.drawings import lines_of, lines_of_strokes, patches_of
from findsight.search.query import Area, Colour, Drawn, Sketch

MAX_AREAS = 64
MAX_COLOURS = 16

_BARE_CANVAS = 250
_FAINTEST = 32
_FRINGE = 0.02
_MOSTLY = 0.7  # the share of a colour that is given without one


def drawings_of(query: Drawn) -> tuple[Drawing | None, Drawing | None]:
    """What is wanted and what is unwanted. Each is unknown wherever the other is."""
    pixels = _pixels_of(query)
    known, unwanted = ~_mask(query.unknown, pixels), _mask(query.unwanted, pixels)
    wanted_part, unwanted_part = (_part(pixels, known & side) for side in (~unwanted, unwanted))
    if wanted_part is None and unwanted_part is None:
        raise InputError("the canvas is empty; draw something to search for")
    return wanted_part, unwanted_part


def palette_of(query: Colour) -> Palette:
    """Shares that add up to more than 1 are proportions of the whole picture."""
    given: Any = query.palette
    if isinstance(given, str | tuple):
        given = {given: _MOSTLY}
    if not (isinstance(given, Mapping) and given):
        raise InputError("a palette is one colour, or a dict of colours and their shares")
    if len(given) > MAX_COLOURS:
        raise LimitError(f"a palette can have at most {MAX_COLOURS} colours")
    if not all(isinstance(share, Real) and 0 < float(share) < 1e9 for share in given.values()):
        raise InputError("each colour of a palette needs a share above 0")
    whole = max(1, sum(given.values()))
    return [(_rgb(colour), share / whole) for colour, share in given.items()]


def posed_image(image: Image.Image, mirrored: bool, angle: int) -> Image.Image:
    if mirrored:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    return image.rotate(angle, Image.Resampling.BILINEAR, expand=angle % 90 == 0)


def posed_drawing(drawing: Drawing, mirrored: bool, angle: int) -> Drawing:
    pixels, known = (
        np.array(posed_image(Image.fromarray(layer), mirrored, angle))
        for layer in (drawing.pixels, drawing.known)
    )
    return Drawing(pixels, known)


def _pixels_of(query: Drawn) -> NDArray[np.uint8]:
    if not isinstance(query, Sketch):
        pixels = patches_of(query.source)
        if query.blank == "unknown" and pixels[..., 3].all():
            # Without transparency, as in any JPEG, bare canvas can only be told by its white.
            pixels[pixels[..., :3].min(axis=2) >= _BARE_CANVAS] = 0
        return pixels
    if query.canvas is not None:
        strokes: Any = query.source
        return lines_of_strokes(strokes, query.canvas)
    if isinstance(query.source, list | tuple):
        raise InputError("strokes need the size of their canvas: canvas=(width, height)")
    return lines_of(query.source)


def _mask(areas: Sequence[Area], pixels: NDArray[np.uint8]) -> NDArray[np.bool_]:
    try:
        boxes = np.array(areas, float).reshape(len(areas), 4)
    except (TypeError, ValueError):
        boxes = np.array([np.nan])
    if not ((boxes >= 0) & (boxes <= 1)).all():
        raise InputError("areas are lists of (x, y, width, height) as shares of the canvas, 0 to 1")
    if len(boxes) > MAX_AREAS:
        raise LimitError(f"a drawing can have at most {MAX_AREAS} areas of each kind")
    height, width = pixels.shape[:2]
    mask = np.zeros((height, width), np.bool_)
    for x, y, across, down in boxes:
        rows = slice(round(y * height), round((y + down) * height))
        mask[rows, round(x * width) : round((x + across) * width)] = True
    return mask


def _part(pixels: NDArray[np.uint8], known: NDArray[np.bool_]) -> Drawing | None:
    """None if it holds no more than the fringe that a slightly misplaced area leaves."""
    drawn = pixels[..., 3] > _FAINTEST
    if np.count_nonzero(drawn & known) <= _FRINGE * np.count_nonzero(drawn):
        return None
    return Drawing(pixels if known.all() else pixels * known[..., None], known)


def _rgb(given: object) -> tuple[int, int, int]:
    colour = f"rgb({','.join(map(str, given))})" if isinstance(given, tuple) else str(given)
    is_bare_hex = len(colour) == 6 and not colour.lower().strip("0123456789abcdef")
    try:
        red, green, blue, *_ = ImageColor.getrgb("#" * is_bare_hex + colour.replace(" ", ""))
    except ValueError:
        raise InputError(
            f"{colour[:80]!r} is not a colour; write it like navy or #3366cc"
        ) from None
    return min(red, 255), min(green, 255), min(blue, 255)
