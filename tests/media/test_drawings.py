from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageOps

from findsight.core.errors import InputError, LimitError, UnreadableError
from findsight.media.drawings import MAX_POINTS, lines_of, lines_of_strokes, patches_of
from tests.media.phone import photograph

HOUSE = [
    [(90, 280), (90, 150), (170, 70), (250, 150), (250, 280), (90, 280)],
    [(90, 150), (250, 150)],
    [(330, 280), (340, 120), (400, 60)],
]


def house(pen="black", ground="white", width=3, scale=1, mode="RGB"):
    image = Image.new(mode, (448 * scale, 336 * scale), ground)
    for stroke in HOUSE:
        ImageDraw.Draw(image).line([(x * scale, y * scale) for x, y in stroke], pen, width)
    return image


def encoded(image, form="PNG", **options):
    image.save(file := BytesIO(), form, **options)
    return file.getvalue()


def assert_shows(pixels, drawing, within=2):
    """Each has ink near nearly all of the other's, and they have the same shape."""
    assert pixels.shape[1] / pixels.shape[0] == pytest.approx(drawing.width / drawing.height, 0.04)
    found = pixels[..., 3] > 100
    expected = np.asarray(drawing.convert("L").resize(found.shape[::-1])) < 155
    for one, other in ((found, expected), (expected, found)):
        near = cv2.dilate(other.astype(np.uint8), np.ones((2 * within + 1,) * 2, np.uint8))
        assert one.any()
        assert near[one].mean() > 0.97


@pytest.mark.parametrize(
    ("box", "style"),
    [
        ((30, 20, 420, 310), {"outline": "black", "width": 4}),
        ((0, 0, 447, 335), {"outline": "black", "width": 12}),
        ((60, 40, 390, 300), {"fill": "black"}),
        ((60, 40, 390, 300), {"fill": "silver", "outline": "black"}),
        ((0, 150, 447, 335), {"fill": "black"}),
    ],
)
def test_a_clean_sketch_stays_as_it_is(box, style):
    image = house()
    ImageDraw.Draw(image).rectangle(box, **style)
    pixels = lines_of(encoded(image))
    assert np.array_equal(pixels[..., 3], 255 - np.asarray(image.convert("L")))
    assert not pixels[..., :3].any()


@pytest.mark.parametrize(
    ("pen", "ground"),
    [
        ("white", "black"),
        ("yellow", "white"),
        ("#e4e4e4", "white"),
        ("white", "navy"),
        ("red", "green"),
        ("black", (0, 0, 0, 0)),
        ("white", (255, 255, 255, 0)),
        ((0, 0, 0, 60), (0, 0, 0, 0)),
    ],
)
def test_pen_and_ground_may_have_any_colour(pen, ground):
    assert np.array_equal(lines_of(encoded(house(pen, ground, mode="RGBA"))), lines_of(house()))


def test_a_light_rectangle_on_black_is_no_page():
    image = house()
    ImageDraw.Draw(image).rectangle((70, 50, 380, 290), fill="black")
    assert np.array_equal(lines_of(ImageOps.invert(image)), lines_of(image))


def test_white_beside_black_on_transparency_is_an_eraser():
    image = house("black", (0, 0, 0, 0), mode="RGBA")
    ImageDraw.Draw(image).rectangle((300, 40, 420, 300), fill="white")
    ink = lines_of(image)[..., 3]
    assert ink[:, :300].any()
    assert not ink[:, 300:].any()


def test_every_kind_of_source_gives_the_same_lines(tmp_path):
    image = house()
    image.save(path := tmp_path / "house.tiff")
    for source in (path, str(path), encoded(image), np.asarray(image), np.asarray(image) / 255):
        assert np.array_equal(lines_of(source), lines_of(image))


def test_a_sketch_is_turned_upright():
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    sideways = house().transpose(Image.Transpose.ROTATE_90)
    assert_shows(lines_of(encoded(sideways, "JPEG", exif=exif)), house())


def test_hairlines_on_a_huge_canvas_survive_beside_a_filled_shape():
    large, small = house(width=1, scale=9, mode="L"), house()
    ImageDraw.Draw(large).rectangle((0, 0, 360, 360), fill="black")
    ImageDraw.Draw(small).rectangle((0, 0, 40, 40), fill="black")
    assert_shows(lines_of(large), small)


def test_white_lines_on_transparency_survive_streaming():
    image = house("white", (0, 0), width=9, scale=12, mode="LA")
    assert_shows(lines_of(encoded(image, compress_level=1)), house())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "scene", [{}, {"pen": 0.25}, {"table": (205, 190, 165)}, {"table": None}], ids=str
)
def test_a_phone_photo_gives_the_drawing_on_its_page(scene, seed):
    drawing = house(width=5, scale=2)
    assert_shows(lines_of(photograph(drawing, seed, **scene)), drawing, within=5)


def test_a_frame_and_a_filled_shape_on_paper_are_drawing():
    drawing = house(width=5, scale=2)
    ImageDraw.Draw(drawing).rectangle((100, 80, 830, 600), outline="black", width=5)
    ImageDraw.Draw(drawing).rectangle((260, 380, 420, 520), fill="black")
    for table in (None, (120, 85, 55)):
        assert_shows(lines_of(photograph(drawing, 1, table=table)), drawing, within=5)


def test_an_evenly_lit_page_on_a_plain_table_is_found():
    page = house(scale=2, width=5)
    assert_shows(lines_of(ImageOps.expand(page, (200, 90), "#403020")), page)


def test_a_narrow_strip_of_table_is_no_line():
    page = house(scale=2, width=5)
    photo = photograph(ImageOps.expand(page, 14, "#403020"), 0, table=None)
    assert_shows(lines_of(photo), page)


def test_chalk_on_a_board_is_ink():
    drawing = house(width=5, scale=2)
    board = ImageOps.invert(Image.open(BytesIO(photograph(drawing, 0, table=None))))
    assert_shows(lines_of(board), drawing, within=3)


@pytest.mark.parametrize("size", [(1, 1), (40, 2048), (3000, 2), (448, 336)])
@pytest.mark.parametrize("colour", ["white", "black", "grey", (0, 0, 0, 0)])
def test_a_blank_canvas_has_no_ink(size, colour):
    pixels = lines_of(Image.new("RGBA", size, colour))
    assert max(pixels.shape) == 448
    assert not pixels.any()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("table", [None, (120, 85, 55)])
def test_a_blank_sheet_has_no_ink(table, seed):
    assert not lines_of(photograph(Image.new("L", (800, 600), 255), seed, table=table)).any()


@pytest.mark.parametrize("shape", [(1, 9), (5, 5), (2048, 3), (40, 900), (200, 200)])
def test_noise_of_any_shape_is_read(shape):
    for levels in (20, 256):
        noise = np.random.default_rng(0).integers(0, levels, shape, np.uint8)
        assert max(lines_of(noise).shape) == 448


@pytest.mark.parametrize("read", [lines_of, patches_of])
def test_what_is_no_picture_is_refused(read):
    with pytest.raises(UnreadableError):
        read(b"not a picture")
    with pytest.raises(InputError, match="not int"):
        read(7)


@pytest.mark.parametrize("unit", [1, 1 / 448, 100])
def test_strokes_may_be_in_any_unit(unit):
    strokes = [np.array(stroke) * unit for stroke in HOUSE]
    assert_shows(lines_of_strokes(strokes, (448 * unit, 336 * unit)), house(), within=1)


def test_a_single_point_is_a_dot_and_an_empty_stroke_is_nothing():
    ink = lines_of_strokes([[], [(100, 50)]], (448, 448))[..., 3]
    assert np.argwhere(ink > 127).mean(axis=0) == pytest.approx((49.5, 99.5), abs=0.6)
    assert not lines_of_strokes([], (4, 3)).any()


def test_the_canvas_crops_strokes():
    ink = lines_of_strokes([[(-1e300, 5), (1e300, 5)]], (10, 10))[..., 3]
    assert ink[224].all()
    assert not ink[:220].any()


@pytest.mark.parametrize(
    "stroke", [[(1, np.nan)], [(np.inf, 1)], [(1, 2, 3)], [(1, 2), (3,)], [1, 2], "ab", None, 5]
)
def test_a_malformed_stroke_is_named(stroke):
    with pytest.raises(InputError, match="stroke 2 "):
        lines_of_strokes([[(1, 1)], stroke], (10, 10))


@pytest.mark.parametrize("canvas", [(0, 5), (-1, 5), (np.nan, 5), (5,), "ab", (1e9, 5)])
def test_a_senseless_canvas_is_refused(canvas):
    with pytest.raises(InputError, match="canvas"):
        lines_of_strokes(HOUSE, canvas)


def test_points_and_strokes_are_limited():
    with pytest.raises(LimitError, match="100,000 points"):
        lines_of_strokes([np.ones((MAX_POINTS // 2 + 1, 2))] * 2, (10, 10))
    with pytest.raises(LimitError, match="10,000 strokes"):
        lines_of_strokes([[]] * 10_001, (10, 10))


@pytest.mark.parametrize("side", [31, 448, 1501, 4600])
def test_patches_keep_transparency_and_hide_its_colour(side):
    image = Image.new("RGBA", (side, side), (0, 255, 0, 0))
    ImageDraw.Draw(image).circle((side / 2, side / 2), side / 3, "red")
    pixels = patches_of(encoded(image, compress_level=1))
    assert pixels.shape == (448, 448, 4)
    assert pixels[224, 224].tolist() == [255, 0, 0, 255]
    assert not pixels[0, 0].any()
    assert not pixels[..., 1].any()
    assert pixels[pixels[..., 3] > 16, 0].min() > 235
