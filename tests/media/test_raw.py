import numpy as np
import pytest
from PIL import Image

from findsight.core.errors import UnreadableError
from findsight.media.reading import read
from tests.media.samples import (
    assert_colours,
    card,
    corners,
    dng,
    fields_of,
    shown,
    tiff,
    tiff_page,
)


def sideways(image):
    return image.transpose(Image.Transpose.ROTATE_90)


@pytest.mark.parametrize("preview", [sideways(card(400, 600)), card(400, 600)])
def test_a_portrait_preview_is_turned_exactly_once(preview):
    data = dng(Image.new("RGB", (900, 600)), preview, orientation=6)
    assert_colours(shown(data, "a.dng"))
    assert fields_of(data, "a.dng") == {
        "camera": ["Acme One"],
        "format": ["raw"],
        "width": [600],
        "height": [900],
    }


def test_without_a_large_preview_the_sensor_data_is_developed():
    image = shown(dng(sideways(card(200, 300)), orientation=6), "no suffix")
    assert image.size == (200, 300)
    assert [np.argmax(colour) for colour in corners(image)[:3]] == [0, 1, 2]


def test_a_plain_tiff_under_a_raw_name_is_a_tiff():
    assert fields_of(tiff(tiff_page(card())), "scan.nef")["format"] == ["tiff"]


def test_a_raw_cut_short_is_refused_quietly(capfd):
    with pytest.raises(UnreadableError):
        read(dng(card(300, 200))[:5000], "a.dng")
    assert capfd.readouterr().err == ""
