import struct

import numpy as np
import pytest

from tests.media import hevc
from tests.media.samples import assert_greys, box, exif, fields_of, quarters, shown

LEVELS = [0, 80, 160, 240]
VERSION_0 = bytes(4)
ESSENTIAL = 0x80


def grey(levels=LEVELS, width=64, height=128):
    return quarters(levels, np.uint8, side=1).repeat(height // 2, 0).repeat(width // 2, 1)


def heic(samples, *, turns=None, exif_block=None, thumbnail=None):
    """`turns` is the container's rotation, in quarters anticlockwise."""
    items, owners, links = [], [], []
    properties = [] if turns is None else [box(b"irot", bytes([turns]))]
    for image in [samples] if thumbnail is None else [samples, thumbnail]:
        size = image.shape[::-1]
        items.append((b"hvc1", hevc.slices(image)))
        properties.append(box(b"hvcC", hevc.configuration(*size)))
        properties.append(box(b"ispe", VERSION_0, struct.pack(">II", *size)))
        owned = [ESSENTIAL | len(properties) - 1, len(properties)]
        owned += [] if turns is None else [ESSENTIAL | 1]
        owners.append(struct.pack(">HB", len(items), len(owned)) + bytes(owned))
    if thumbnail is not None:
        links.append(box(b"thmb", struct.pack(">HHH", 2, 1, 1)))
    if exif_block:
        items.append((b"Exif", struct.pack(">I", 6) + exif_block))
        links.append(box(b"cdsc", struct.pack(">HHH", len(items), 1, 1)))

    kinds, places, data = [], [], b""
    for number, (kind, content) in enumerate(items, start=1):
        kinds.append(box(b"infe", b"\2\0\0\0", struct.pack(">HH4sx", number, 0, kind)))
        places.append(struct.pack(">HHHHII", number, 1, 0, 1, len(data), len(content)))
        data += content
    count = struct.pack(">H", len(items))
    associations = box(b"ipma", VERSION_0, struct.pack(">I", len(owners)), *owners)
    return box(b"ftyp", b"heic\0\0\0\0mif1heic") + box(
        b"meta",
        VERSION_0,
        box(b"hdlr", bytes(8), b"pict", bytes(13)),
        box(b"pitm", VERSION_0, b"\0\1"),
        box(b"iinf", VERSION_0, count, *kinds),
        box(b"iloc", b"\1\0\0\0\x44\0", count, *places),
        box(b"iprp", box(b"ipco", *properties), associations),
        box(b"iref", VERSION_0, *links) if links else b"",
        box(b"idat", data),
    )


@pytest.mark.parametrize(("turns", "orientation"), [(3, 6), (3, 1), (None, 6)])
def test_container_and_exif_together_turn_once(turns, orientation):
    block = exif(Orientation=orientation, Artist="Ann")
    data = heic(np.rot90(grey()), turns=turns, exif_block=block)
    assert_greys(shown(data), LEVELS)
    assert fields_of(data) == {
        "creator": ["Ann"],
        "format": ["heic"],
        "width": [64],
        "height": [128],
    }


def test_a_tag_left_on_pixels_already_turned_is_ignored():
    block = exif({"ExifImageWidth": 128, "ExifImageHeight": 64}, Orientation=6)
    assert_greys(shown(heic(grey(), exif_block=block)), LEVELS)


@pytest.mark.parametrize(
    ("size", "is_used"), [((320, 480), True), ((192, 288), False), ((480, 480), False)]
)
def test_a_thumbnail_serves_if_it_is_large_and_of_the_same_shape(size, is_used):
    data = heic(grey(LEVELS, 640, 960), thumbnail=grey(LEVELS[::-1], *size))
    assert_greys(shown(data), LEVELS[::-1] if is_used else LEVELS)
    assert fields_of(data)["width"] == [640]
