import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight.descriptors.edges import BETAS, centre_lines, edge_maps, thin, thresholds_between
from tests.support import shape


def radii(lines):
    return np.linalg.norm(np.argwhere(lines) - (np.array(lines.shape) - 1) / 2, axis=1)


def ring(**style):
    image = Image.new("F", (301, 301))
    ImageDraw.Draw(image).circle((150, 150), 100, **style)
    return np.asarray(image)


def test_edges_lie_on_the_outline_in_the_shape_of_the_picture():
    maps = edge_maps(shape("red", "circle", (320, 240)))
    assert maps.shape == (len(BETAS), 300, 400)
    assert maps[0].sum() > 500
    assert np.abs(radii(maps.any(axis=0)) - 100).max() < 3


def test_a_higher_threshold_drops_the_fainter_edge():
    levels = np.repeat([[20, 200, 230]], 100, axis=1).repeat(200, axis=0).astype(np.uint8)
    low, high = edge_maps(Image.fromarray(levels), [2, 20])
    assert low[:, :200].any()
    assert low[:, 200:].any()
    assert np.array_equal(high[:, :200], low[:, :200])
    assert not high[:, 200:].any()


def test_the_noise_of_a_blank_picture_is_no_edge():
    noise = np.random.default_rng(0).integers(127, 130, (300, 400), np.uint8)
    assert not edge_maps(Image.fromarray(noise), BETAS[1:]).any()


def test_a_range_of_thresholds_must_hold_one():
    assert BETAS[thresholds_between(4, 10)] == (5, 8, 10)
    with pytest.raises(ValueError, match="must hold"):
        thresholds_between(3, 4)


@pytest.mark.parametrize("width", [1, 4, 11])
def test_any_pen_thins_to_one_closed_line_along_its_middle(width):
    lines = centre_lines(ring(outline=1, width=width))
    assert np.abs(radii(lines) - (100.5 - width / 2)).max() < 1.6
    assert lines.sum() < 2 * np.pi * 100
    assert cv2.connectedComponents((~lines).astype(np.uint8), connectivity=4)[0] == 3
    assert np.array_equal(thin(lines), lines)


def test_a_filled_shape_gives_its_outline():
    assert np.abs(radii(centre_lines(ring(fill=1, width=0))) - 100).max() < 2
