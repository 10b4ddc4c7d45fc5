"""Writing a line of text across a preview."""

import importlib.util
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from findsight.media.pictures import Picture
from findsight.media.previews import open_preview

_WIDEST, _TALLEST = 0.8, 0.12  # of the text, as shares of the picture
_INK, _EDGE = (255, 255, 255, 150), (0, 0, 0, 90)  # one of them shows on any ground
_TRIAL_SIZE = 100


def watermarked(preview: bytes, text: str) -> bytes:
    """In the middle, where it cannot be cropped away."""
    pixels = open_preview(preview)
    width, height = pixels.size
    length = max(_font(_TRIAL_SIZE).getlength(text) / _TRIAL_SIZE, 1)
    size = max(6, round(min(_WIDEST * width / length, _TALLEST * height)))
    layer = Image.new("RGBA", pixels.size)
    ImageDraw.Draw(layer).text(
        (width / 2, height / 2),
        text,
        _INK,
        _font(size),
        anchor="mm",
        stroke_width=max(1, size // 24),
        stroke_fill=_EDGE,
    )
    pixels.paste(layer, mask=layer)
    return Picture(pixels, pixels.size).jpeg()


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's, since Pillow's own has few letters beyond those of English."""
    package = importlib.util.find_spec("matplotlib")
    assert package is not None
    assert package.origin is not None
    fonts = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(fonts / "DejaVuSans-Bold.ttf", size)
