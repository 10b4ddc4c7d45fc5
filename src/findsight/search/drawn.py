"""From the query of a drawing or a palette to what descriptors are given."""

from collections.abc import Sequence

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
    shares = {query.palette: _MOSTLY} if isinstance(query.palette, str) else query.palette
    if len(shares) > MAX_COLOURS:
        raise LimitError(f"a palette can have at most {MAX_COLOURS} colours")
    if not shares or not all(0 < share < np.inf for share in shares.values()):
        raise InputError("a palette needs colours, each with a share above 0")
    total = sum(shares.values())
    # Shares may be fractions, percentages or proportions.
    whole = 1 if total <= 1 else 100 if min(shares.values()) >= 5 and total <= 100 else total
    return [(_rgb(colour), share / whole) for colour, share in shares.items()]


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
        return patches_of(query.source)
    if not isinstance(query.source, list | tuple):
        return lines_of(query.source)
    if query.canvas is None:
        raise InputError("strokes need the size of their canvas: canvas=(width, height)")
    return lines_of_strokes(query.source, query.canvas)


def _mask(areas: Sequence[Area], pixels: NDArray[np.uint8]) -> NDArray[np.bool_]:
    if len(areas) > MAX_AREAS:
        raise LimitError(f"a drawing can have at most {MAX_AREAS} areas of each kind")
    height, width = pixels.shape[:2]
    mask = np.zeros((height, width), np.bool_)
    for area in areas:
        if not (isinstance(area, Sequence) and len(area) == 4 and all(0 <= n <= 1 for n in area)):
            raise InputError("an area is x, y, width and height as shares of the canvas, 0 to 1")
        x, y, across, down = area
        rows = slice(round(y * height), round((y + down) * height))
        mask[rows, round(x * width) : round((x + across) * width)] = True
    return mask


def _part(pixels: NDArray[np.uint8], known: NDArray[np.bool_]) -> Drawing | None:
    part = np.where(known[..., None], pixels, np.uint8(0))
    return Drawing(part, known) if (part[..., 3] > 32).any() else None


def _rgb(colour: str) -> tuple[int, int, int]:
    is_bare_hex = len(colour) == 6 and not colour.lower().strip("0123456789abcdef")
    try:
        red, green, blue, *_ = ImageColor.getrgb("#" * is_bare_hex + colour.replace(" ", ""))
    except ValueError:
        raise InputError(
            f"{colour[:80]!r} is not a colour; write it like navy or #3366cc"
        ) from None
    return min(red, 255), min(green, 255), min(blue, 255)
