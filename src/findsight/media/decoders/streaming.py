"""Reduce a picture as its rows go by, through libvips, so that it is never held whole."""

import math
import os
from typing import Any

import pyvips
from PIL import Image

from findsight.core.boxes import Size
from findsight.media.decoders.base import INCOMPLETE, Source
from findsight.media.decoders.common import is_blank
from findsight.media.depth import NO_DATA, image_from
from findsight.media.pictures import Fit

# The cache of operations would keep each file open and its bytes alive.
pyvips.cache_set_max(0)

_ROWS_IN_FLIGHT = 1024
_COLOUR_CHANNELS = {"cmyk": 4, "srgb": 3, "rgb": 3, "rgb16": 3, "scrgb": 3}


def streaming_cost(size: Size, fit: Fit, pixel_bytes: float, rows: int = 1) -> float:
    """Bytes of memory for each pixel, where the format must hold `rows` rows at once."""
    held = min(1, (rows + _ROWS_IN_FLIGHT) / size[1])
    return pixel_bytes * held + (pixel_bytes + 8) * math.prod(fit.final(size)) / math.prod(size)


def stream(
    source: Source, fit: Fit, *, alpha: bool = True, **options: Any
) -> tuple[Image.Image, str | None]:
    """Reduced pixels as stored, and any damage. `options` go to the loader."""
    try:
        return _reduce(_load(source, fail_on="error", **options), fit, alpha), None
    except pyvips.Error:
        pixels = _reduce(_load(source, fail_on="none", **options), fit, alpha)
        if is_blank(pixels):
            raise
        return pixels, INCOMPLETE


def _load(source: Source, **options: Any) -> pyvips.Image:
    if isinstance(source.origin, bytes):
        opened = pyvips.Source.new_from_memory(source.origin)
    else:
        opened = pyvips.Source.new_from_file(os.fsencode(source.origin))
    return getattr(pyvips.Image, f"{source.format}load_source")(
        opened, access="sequential", **options
    )


def _reduce(image: pyvips.Image, fit: Fit, alpha: bool) -> Image.Image:
    if image.interpretation in ("lab", "labq", "labs"):
        image = _from_lab(image)
    is_cmyk = image.interpretation == "cmyk"
    colours = min(image.bands, _COLOUR_CHANNELS.get(image.interpretation, 1))
    has_alpha = alpha and image.bands == colours + 1
    keeps_alpha = has_alpha and fit.keeps_alpha and image.format == "uchar" and not is_cmyk
    if keeps_alpha:
        image = image.premultiply()
    elif has_alpha:
        full = {"uchar": 255, "ushort": 65535}.get(image.format, 1)
        image = image.flatten(background=0 if is_cmyk else full, max_alpha=full)
    elif image.bands > colours:
        image = image.extract_band(0, n=colours)
    if image.format in ("short", "int", "float", "double") and not keeps_alpha:
        # Averaged with their neighbours, the marks for missing samples would pass for data.
        image = (image <= NO_DATA).ifthenelse(math.nan, image.cast("float"))
    width, height = fit.final((image.width, image.height))
    image = image.resize(width / image.width, vscale=height / image.height, kernel="linear")
    if keeps_alpha:
        image = image.unpremultiply().rint().cast("uchar")
    return image_from(image.numpy().reshape(image.height, image.width, -1), cmyk=is_cmyk)


def _from_lab(image: pyvips.Image) -> pyvips.Image:
    # Files hold Lab under D50, as ICC profiles do. `colourspace("srgb")` would assume D65.
    srgb = image.colourspace("lab").icc_export(output_profile="srgb", intent="relative")
    if image.interpretation == "labs" and image.bands > 3:
        # The alpha is unsigned, though libvips leaves it in a signed band.
        return srgb[:3].bandjoin(((image[3:] >> 8) & 255).cast("uchar"))
    return srgb
