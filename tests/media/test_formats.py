import subprocess
import sys

import pytest

from findsight.media.formats import HEAD_BYTES, sniff
from tests.media.samples import box, card, saved, tiff, tiff_page


@pytest.mark.parametrize("name", ["photo.HEIC", "photo", "photo.CR2", "clip.mp4"])
def test_the_content_decides(name):
    assert sniff(saved(card())[:HEAD_BYTES], name) == "jpeg"


@pytest.mark.parametrize(
    "head",
    [
        b"",
        b"BMW service history, 2019 to 2024",
        b"P1 is the first priority",
        b"P5 12 items",
        b"GIF files are listed below",
        b"G" * HEAD_BYTES,
        b"ID3 tags are described below",
    ],
    ids=range(7),
)
def test_text_is_not_a_picture(head):
    assert sniff(head, "file.bmp") is None


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (box(b"ftyp", b"heic\0\0\0\0mif1"), "heic"),
        (box(b"ftyp", b"mif1\0\0\0\0avif"), "avif"),
        (box(b"ftyp", b"crx \0\0\0\1isom"), "raw"),
        (box(b"ftyp", b"qt  \0\0\0\0"), "video"),
        (b"RIFF\0\0\0\0AVI LIST", "video"),
        (b"\x1a\x45\xdf\xa3", "video"),
        ((b"G\x40" + bytes(186)) * 5, "video"),
        (box(b"ftyp", b"M4A \0\0\0\0isom"), "audio"),
        (b"FUJIFILMCCD-RAW 0201", "raw"),
        (b"P2\n# made by hand\n2 2\n255\n", "netpbm"),
        (b"II*\0" + bytes(124) + b"DICM", "dicom"),
    ],
    ids=range(11),
)
def test_containers_are_told_apart(head, expected):
    assert sniff(head, "") == expected


def test_the_name_breaks_ties():
    plain = tiff(tiff_page(card(4, 4)))
    assert (sniff(plain, "a.tif"), sniff(plain, "a.NEF")) == ("tiff", "raw")
    bare = b"\x08\0\x05\0\x0a\0\0\0ISO_IR 100"
    assert (sniff(bare, "a.dcm"), sniff(bare, "a.bin")) == ("dicom", None)


def test_libraries_load_only_when_their_format_turns_up():
    script = """
import sys
import findsight.media.formats, findsight.media.sidecars
assert not {"PIL", "numpy", "xml"} & sys.modules.keys()
from findsight.media.reading import read
read.__wrapped__(sys.stdin.buffer.read(), "")  # as in a decoder's process
assert not {"pi_heif", "pyvips", "rawpy", "pydicom", "imagecodecs", "pypdfium2"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], input=saved(card()), check=True)
