import struct
import subprocess
import sys
import threading

import pytest
import pyvips
from PIL import Image

from findsight.core.errors import LimitError
from findsight.media.limits import MAX_PAGES, MemoryBudget
from findsight.media.reading import read
from tests.media.samples import (
    assert_colours,
    card,
    exif,
    png_claiming,
    saved,
    shown,
    tiff,
    tiff_page,
)


def test_too_many_pixels_are_refused_from_the_header():
    with pytest.raises(LimitError, match="100,000 × 100,000 pixels"):
        read(png_claiming(100_000, 100_000), "")


def test_a_format_that_cannot_be_streamed_is_refused_past_the_budget():
    data = saved(card(), "BMP")
    with pytest.raises(LimitError, match="MB of memory"):
        read(data[:18] + struct.pack("<II", 20_000, 20_000) + data[26:], "")


def test_too_many_pages_are_refused():
    with pytest.raises(LimitError, match="pages"):
        read(tiff(*[tiff_page(card(2, 2))] * (MAX_PAGES + 1)), "")


@pytest.mark.parametrize(
    ("format", "options"),
    [("PNG", {"compress_level": 1}), ("WEBP", {"method": 0})],
)
def test_a_streamed_picture_is_upright_and_on_white(format, options, monkeypatch):
    for module in ("common", "png"):
        monkeypatch.setattr(f"findsight.media.decoders.{module}.STREAM_ABOVE_PIXELS", 0)
    monkeypatch.setattr("tests.media.samples.read", read.__wrapped__)  # in this process
    picture = card(1500, 1000).convert("RGBA")
    picture.paste((0, 0, 0, 0), (750, 500, 1500, 1000))
    stored = picture.transpose(Image.Transpose.ROTATE_90)
    assert_colours(shown(saved(stored, format, exif=exif(Orientation=6), **options)))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("name", ["scan.png[compression=1]", "scan.tif[compression=packbits]"])
def test_a_366_megapixel_scan_takes_less_memory_than_its_pixels(name, tmp_path):
    pyvips.Image.black(21_000, 17_429).write_to_file(str(tmp_path / name))
    script = """
import pathlib, sys
from findsight.media.reading import read
(page,) = read.__wrapped__(pathlib.Path(sys.argv[1]), "").pages
print(page.width, pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    output = subprocess.check_output([sys.executable, "-c", script, next(tmp_path.iterdir())])
    width, peak_kilobytes = map(int, output.split())
    assert width == 21_000
    assert peak_kilobytes < 300_000


def test_a_large_decode_waits_for_another_but_a_small_one_does_not():
    budget, order = MemoryBudget(100 * 2**20), []

    def decode(name, side):
        with budget.reserve((side, side), bytes_per_pixel=1):
            order.append(name)

    waiting = threading.Thread(target=decode, args=("second", 9000))
    with budget.reserve((9000, 9000), bytes_per_pixel=1):
        waiting.start()
        waiting.join(0.05)
        decode("small", 100)
        order.append("first")
    waiting.join()
    assert order == ["small", "first", "second"]
