"""The parameters of the Image API 3: region, size, rotation, quality and format."""

import math
import re
from dataclasses import dataclass

from findsight.core.errors import InputError

Size = tuple[int, int]
Region = tuple[int, int, int, int]  # left, top, right, bottom

MAX_AREA = 4096 * 4096  # of one reply
FORMATS = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp"}
QUALITIES = ("default", "color", "gray", "bitonal")

MAX_SIDE = 16_383  # which WebP can hold
_WHOLE = r"(\d{1,9})"
_DECIMAL = r"(\d{1,9}(?:\.\d*)?|\.\d+)"


@dataclass(frozen=True)
class ImageRequest:
    region: Region
    size: Size
    mirrored: bool
    degrees: float  # clockwise
    quality: str
    format: str

    @classmethod
    def parse(cls, path: str, full: Size) -> "ImageRequest":
        """`path` is such as "full/max/0/default.jpg", for a picture of the size `full`."""
        if not (parts := re.fullmatch(r"([^/]+)/([^/]+)/(!?)([^/]+)/(\w+)\.(\w+)", path)):
            raise InputError("a IIIF image request is region/size/rotation/quality.format")
        region_text, size_text, mirror, rotation, quality, format = parts.groups()
        if not re.fullmatch(_DECIMAL, rotation) or float(rotation) > 360:
            raise InputError("the rotation is 0 to 360 degrees, after a ! to mirror")
        if quality not in QUALITIES:
            raise InputError(f"the quality is one of {', '.join(QUALITIES)}")
        if format not in FORMATS:
            raise InputError(f"the format is one of {', '.join(FORMATS)}")
        left, top, right, bottom = region = _region(region_text, full)
        size = _size(size_text, (right - left, bottom - top))
        request = cls(region, size, bool(mirror), float(rotation) % 360, quality, format)
        if request.degrees % 90 and max(size) > math.isqrt(MAX_AREA):
            raise InputError(f"a slanted picture is at most {math.isqrt(MAX_AREA):,} pixels long")
        return request


def largest(size: Size, most: float = 1) -> Size:
    """What `max` gives, when it may enlarge by a factor of `most`."""
    scale = min(most, math.sqrt(MAX_AREA / math.prod(size)), MAX_SIDE / max(size))
    return max(1, int(size[0] * scale)), max(1, int(size[1] * scale))


def _region(text: str, full: Size) -> Region:
    width, height = full
    if text == "full":
        return 0, 0, width, height
    if text == "square":
        w = h = min(full)
        x, y = (width - w) // 2, (height - h) // 2
    elif found := re.fullmatch(",".join([_WHOLE] * 4), text):
        x, y, w, h = map(int, found.groups())
    elif found := re.fullmatch("pct:" + ",".join([_DECIMAL] * 4), text):
        shares = zip(found.groups(), full * 2, strict=True)
        x, y, w, h = (round(float(share) * side / 100) for share, side in shares)
    else:
        raise InputError("the region is full, square, x,y,w,h or pct:x,y,w,h")
    if not (w and h and x < width and y < height):
        raise InputError(f"the region holds nothing of the picture's {width} × {height} pixels")
    return x, y, min(x + w, width), min(y + h, height)


def _size(text: str, region: Size) -> Size:
    may_enlarge, text = text.startswith("^"), text.removeprefix("^")
    (width, height), most = region, math.inf if may_enlarge else 1
    if text == "max":
        return largest(region, most)
    if found := re.fullmatch(f"{_WHOLE},{_WHOLE}", text):
        size = int(found[1]), int(found[2])
    else:
        if found := re.fullmatch(f"{_WHOLE},|,{_WHOLE}", text):
            scale = int(found[1]) / width if found[1] else int(found[2]) / height
        elif found := re.fullmatch(f"!{_WHOLE},{_WHOLE}", text):
            scale = min(int(found[1]) / width, int(found[2]) / height, most)
        elif found := re.fullmatch(f"pct:{_DECIMAL}", text):
            scale = float(found[1]) / 100
        else:
            raise InputError("the size is max, w, or ,h or w,h or !w,h or pct:n")
        size = (max(1, round(width * scale)), max(1, round(height * scale))) if scale else (0, 0)
        size = largest(size) if text.startswith("!") and scale else size
    if not min(size):
        raise InputError("the size must be one pixel or more")
    if not may_enlarge and (size[0] > width or size[1] > height):
        raise InputError(
            f"the size is larger than the region's {width} × {height}; start it with ^"
        )
    if largest(size) != size:
        raise InputError(f"a reply has at most {MAX_AREA:,} pixels, and {MAX_SIDE:,} a side")
    return size
