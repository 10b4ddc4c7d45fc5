import numpy as np
from PIL import Image

from findsight.descriptors import flat_colours
from findsight.descriptors.recolouring import LARGEST_VALUE
from tests.descriptors.probing import bands, drawing_of
from tests.support import blotches


def flattened(image, with_background=False):
    return flat_colours.of_painting(drawing_of(image), with_background=with_background)


def test_each_colour_gets_its_share_of_the_canvas():
    painting = flattened(bands("red", None, "blue", "red"))
    expected = flat_colours.to_paint_space([(255, 0, 0), (0, 0, 255)])
    np.testing.assert_allclose(painting.colours, expected, atol=0.01)
    np.testing.assert_allclose(flat_colours.canvas_shares(painting), [0.5, 0.25], atol=0.01)


def test_blank_canvas_is_the_last_area_if_there_is_any():
    painting = flattened(bands("red", None, None, None), with_background=True)
    assert painting.has_background
    np.testing.assert_allclose(flat_colours.canvas_shares(painting), [0.25, 0.75], atol=0.01)
    assert not flattened(bands("red"), with_background=True).has_background


def test_a_thin_line_keeps_its_colour():
    image = Image.new("RGBA", (448, 448))
    for n in range(448):
        image.putpixel((n, n), (255, 255, 0, 255))
    expected = flat_colours.to_paint_space([(255, 255, 0)])
    np.testing.assert_allclose(flattened(image).colours, expected, atol=0.01)


def test_a_photo_is_reduced_to_a_few_colours():
    assert len(flattened(blotches(0)).colours) == flat_colours.MOST_COLOURS


def test_a_pose_moves_and_scales_the_paint():
    painting = flattened(bands(None, "red", None, None))
    cover, _ = flat_colours.laid_on_grid(painting, np.array([(0, 0.25, 1), (0, 0, 2)]), 4)
    top_rows = cover[:, 0, :4]
    np.testing.assert_allclose(top_rows, [(0, 0, 1, 0), (0.5, 1, 0.5, 0)], atol=0.01)


def test_no_colour_is_too_large_for_exact_sums():
    colours = np.indices((18, 18, 18)).reshape(3, -1).T * 15
    assert np.abs(flat_colours.to_paint_space(colours)).max() <= LARGEST_VALUE
