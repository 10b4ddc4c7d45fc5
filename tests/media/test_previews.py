import numpy as np
import pytest
from PIL import Image

from findsight.core.errors import InputError, NotFoundError, UnreadableError
from findsight.media.previews import open_preview, preview_of
from tests.media.samples import assert_colours, assert_greys, card, noise, quarters

PIXELS = np.asarray(card())


@pytest.mark.parametrize(
    "source",
    [
        PIXELS,
        PIXELS.astype(np.uint16) * 257,
        PIXELS.astype(np.int64),
        PIXELS / 255,
        PIXELS.astype(np.float32),
        PIXELS > 0,
        np.asfortranarray(PIXELS),
        np.asarray(card().convert("RGBA")) / 255,
        card(),
        card().convert("P"),
        card().convert("YCbCr"),
    ],
)
def test_arrays_and_images_of_any_type_show_the_same(source):
    assert_colours(open_preview(preview_of(source)))


def test_a_grey_array_has_two_dimensions():
    assert_greys(open_preview(preview_of(quarters([0, 1, 1, 0], bool))), [0, 255, 255, 0])


def test_a_sketch_on_transparency_lies_on_white():
    sketch = np.zeros((64, 64, 4), np.uint8)
    sketch[:32, :32, 3] = 255
    for source in (sketch, Image.fromarray(sketch), Image.fromarray(sketch).convert("LA")):
        assert_greys(open_preview(preview_of(source)), [0, 255, 255, 255])


def test_a_large_picture_keeps_its_fine_colours():
    stripes = np.tile(np.array([[200, 60, 60], [60, 130, 60]], np.uint8), (375, 250, 1))
    kept = np.asarray(open_preview(preview_of(stripes)), int)
    assert np.abs(kept - stripes).mean() < 10


def test_a_small_picture_loses_almost_nothing():
    error = np.asarray(open_preview(preview_of(noise())), int) - np.asarray(noise())
    assert np.abs(error).mean() < 5


@pytest.mark.parametrize(
    "source",
    [np.zeros(5), np.zeros((3, 64, 64)), np.zeros((0, 4)), np.full((2, 2), "a"), 7, None, b"text"],
)
def test_what_is_no_picture_is_refused(source):
    with pytest.raises(InputError):
        preview_of(source)


def test_a_bad_path_is_named(tmp_path):
    with pytest.raises(NotFoundError, match=r"gone\.jpg"):
        preview_of(str(tmp_path / "gone.jpg"))
    with pytest.raises(UnreadableError, match="not a file"):
        preview_of(tmp_path)
    (tmp_path / "notes.jpg").write_text("hello")
    with pytest.raises(UnreadableError, match=r"notes\.jpg.*not a picture"):
        preview_of(tmp_path / "notes.jpg")
