"""Tiles from pictures that are decoded once, and kept for a while at every half size."""

import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from io import BytesIO

from PIL import Image, ImageOps

from findsight.interchange.iiif.image_requests import ImageRequest, Size

TILE = 512
MAX_PIXELS = 48_000_000  # a larger scan is served reduced to this, which decoders can afford
CACHE_PIXELS = 120_000_000  # of four bytes each

Pyramid = list[Image.Image]  # the largest first


class Pyramids:
    """Those last used. They are only in memory, so `remove` leaves nothing of them on the disk."""

    def __init__(self, pixels: int = CACHE_PIXELS) -> None:
        self._room = pixels
        self._kept: OrderedDict[Hashable, Pyramid] = OrderedDict()
        self._keeping = threading.Lock()
        self._decoding = threading.Lock()

    def get(self, key: Hashable, decode: Callable[[], Image.Image]) -> Pyramid:
        if pyramid := self._recall(key):
            return pyramid
        # A viewer asks for many tiles at once. One decodes, and the others find its work.
        with self._decoding:
            return self._recall(key) or self._keep(key, pyramid_of(decode()))

    def _recall(self, key: Hashable) -> Pyramid | None:
        with self._keeping:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def _keep(self, key: Hashable, pyramid: Pyramid) -> Pyramid:
        with self._keeping:
            self._kept[key] = pyramid
            self._room -= _pixels(pyramid)
            while self._room < 0 and len(self._kept) > 1:
                self._room += _pixels(self._kept.popitem(last=False)[1])
        return pyramid


def served_size(full: Size) -> Size:
    scale = min(1, math.sqrt(MAX_PIXELS / math.prod(full)))
    return max(1, round(full[0] * scale)), max(1, round(full[1] * scale))


def scale_factors(size: Size) -> list[int]:
    """Down to where one tile holds the picture."""
    return [2**level for level in range(((max(size) - 1) // TILE).bit_length() + 1)]


def pyramid_of(image: Image.Image) -> Pyramid:
    levels = [image]
    while max(levels[-1].size) > TILE:
        levels.append(levels[-1].reduce(2))
    return levels


def has_detail(reduced: Size, request: ImageRequest, full: Size) -> bool:
    """Whether the picture at this size serves the request, give or take a pixel."""
    left, top, right, bottom = request.region
    across, down = (right - left) * reduced[0] / full[0], (bottom - top) * reduced[1] / full[1]
    return across + 1 > request.size[0] and down + 1 > request.size[1]


def render(pyramid: Pyramid, request: ImageRequest, full: Size) -> bytes:
    """The reply holds pixels only, and none of the file's metadata."""
    level = next(
        (each for each in pyramid[::-1] if has_detail(each.size, request, full)), pyramid[0]
    )
    left, top, right, bottom = request.region
    (width, height), (across, down) = full, level.size
    box = left * across / width, top * down / height, right * across / width, bottom * down / height
    image = level.resize(request.size, Image.Resampling.BICUBIC, box)
    if request.mirrored:
        image = ImageOps.mirror(image)
    if request.degrees:
        image = image.rotate(-request.degrees, Image.Resampling.BICUBIC, True, fillcolor="white")
    if request.quality in ("gray", "bitonal"):
        image = image.convert("L")
    if request.quality == "bitonal":
        image = image.convert("1", dither=Image.Dither.NONE)
    image.info.clear()
    image.save(file := BytesIO(), request.format.replace("jpg", "jpeg"), quality=85)
    return file.getvalue()


def _pixels(pyramid: Pyramid) -> int:
    return sum(level.width * level.height for level in pyramid)
