import struct

import imagecodecs
import numpy as np
import pytest

from findsight.core.errors import UnreadableError
from findsight.media.reading import read
from tests.media.samples import assert_colours, card, fields_of, resource, saved, shown, xmp

RGB, CMYK, LAB = 3, 4, 9


def psd(samples, mode=RGB, *, packed=False, version=1, resources=b""):
    height, width, channels = samples.shape
    planes = samples.transpose(2, 0, 1).astype(samples.dtype.newbyteorder(">"))
    rows = [row.tobytes() for plane in planes for row in plane]
    if packed:
        rows = [imagecodecs.packbits_encode(row) for row in rows]
        rows.insert(0, np.array([len(row) for row in rows], f">u{2 * version}").tobytes())
    depth = 8 * samples.itemsize
    header = struct.pack(">4sH6xHIIHH", b"8BPS", version, channels, height, width, depth, mode)
    sections = bytes(4) + struct.pack(">I", len(resources)) + resources + bytes(4 * version)
    return header + sections + struct.pack(">H", packed) + b"".join(rows)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257), np.float32(1 / 255)])
def test_every_depth_and_packing(scale, packed, version):
    assert_colours(shown(psd(np.asarray(card()) * scale, packed=packed, version=version)))


def test_cmyk_is_stored_inverted():
    assert_colours(shown(psd(255 - np.asarray(card().convert("CMYK")), CMYK)))


def test_neutral_lab_is_grey():
    samples = np.full((8, 8, 3), 128, np.uint8)
    assert_colours(shown(psd(samples, LAB)), [(119, 119, 119)] * 4)


def test_metadata_is_among_the_resources():
    data = psd(np.asarray(card()), resources=resource(1060, xmp("<dc:title>Quay</dc:title>")))
    assert fields_of(data)["title"] == ["Quay"]


def test_without_a_merged_picture_the_thumbnail_is_shown():
    resources = resource(1057, b"\0\0\0\1\0") + resource(1036, bytes(28) + saved(card(48, 32)))
    data = psd(np.full((64, 96, 3), 255, np.uint8), resources=resources)
    assert_colours(shown(data))
    assert fields_of(data)["width"] == [96]


def test_a_file_cut_short_says_so():
    with pytest.raises(UnreadableError, match="ends early"):
        read(psd(np.asarray(card()))[:-100], "")
