"""How long a IIIF viewer waits for the tiles of a large scan.

The scan is a synthetic JPEG of `rows` megapixels, and the tiles are those of one screen at each
zoom. The peer cuts each from the file with libvips, as an image server without a cache does.
"""

import time

import numpy as np
import pyvips
from PIL import Image

from benchmarks.setting import Result, Setting, seconds_of
from findsight import Library
from tests.support import blotches

ROWS = 40


def run(setting: Setting) -> Result:
    height = round((setting.rows * 1e6 / 1.5) ** 0.5)
    width, path = height * 3 // 2, setting.scratch / "scans" / "scan.jpg"
    grain = np.random.default_rng(0).integers(0, 256, (height // 4, width // 4, 3), np.uint8)
    scan = Image.blend(blotches(1).resize(grain.shape[1::-1]), Image.fromarray(grain), 0.1)
    path.parent.mkdir()
    scan.resize((width, height)).save(path, quality=90)
    with Library(setting.scratch / "library") as library:
        library.descriptors.disable("subject", "layout", "instance", "patches", wait=False)
        library.add(path.parent)
        [item] = library.search()
        info = library.iiif.info(item.id, "")
        tiles = _screens(info["width"], info["height"], info["tiles"][0]["scaleFactors"])
        asked = (f"{x},{y},{side},{side}/512,512/0/default.jpg" for x, y, side, _ in tiles)
        times = [seconds_of(library.iiif.image, item.id, request) for request in asked]
    pyvips.cache_set_max(0)
    start = time.perf_counter()
    for x, y, side, factor in tiles:
        shrink = min(factor, 8)
        image = pyvips.Image.jpegload(str(path), shrink=shrink, access="sequential")
        tile = image.crop(x // shrink, y // shrink, side // shrink, side // shrink)
        tile.resize(shrink / factor).jpegsave_buffer(Q=85)
    peer = time.perf_counter() - start
    return {
        "ratio": round(peer / sum(times), 1),
        "rows": setting.rows,
        "tiles": len(tiles),
        "first_tile_ms": round(1000 * times[0]),
        "median_tile_ms": round(1000 * float(np.median(times)), 1),
        "peer_mean_tile_ms": round(1000 * peer / len(tiles), 1),
    }


def _screens(width: int, height: int, factors: list[int]) -> list[tuple[int, int, int, int]]:
    """Up to 4 × 3 whole tiles from the middle, at each zoom: x, y, side and factor."""

    def middle(length: int, side: int, count: int) -> range:
        first = max(0, (length // side - count) // 2)
        return range(first * side, min(first + count, length // side) * side, side)

    return [
        (x, y, 512 * factor, factor)
        for factor in reversed(factors)
        for y in middle(height, 512 * factor, 3)
        for x in middle(width, 512 * factor, 4)
    ]
