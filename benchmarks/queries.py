"""What the benchmarks of a whole library ask it for."""

from PIL import Image, ImageDraw

FACETS = ["tag", "person", "country", "city", "creator", "camera", "format"]  # those of the page


def drawing(shift: float, fill: str | None) -> Image.Image:
    """A ball above a slope, as lines or filled. `shift` is from 0 to 6."""
    pen = ImageDraw.Draw(canvas := Image.new("RGB", (320, 240), "white"))
    pen.ellipse((40 + 20 * shift, 40, 160 + 20 * shift, 160), fill, fill or "black", 4)
    pen.line((0, 200, 320, 170 + 10 * shift), fill or "black", 4)
    return canvas
