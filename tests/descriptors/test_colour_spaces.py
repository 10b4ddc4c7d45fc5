import colorsys

import numpy as np
import pytest

from findsight.descriptors import colour_spaces as spaces

COLOURS = np.random.default_rng(0).integers(0, 256, (300, 3), np.uint8)


@pytest.mark.parametrize(
    ("convert", "rgb", "expected"),
    [
        (spaces.to_lab, (255, 255, 255), (100, 0, 0)),
        (spaces.to_lab, (255, 0, 0), (53.24, 80.09, 67.20)),
        (spaces.to_lab, (0, 0, 255), (32.30, 79.19, -107.86)),
        (spaces.to_lab, (10, 10, 10), (2.74, 0, 0)),
        (spaces.to_luv, (255, 0, 0), (53.24, 175.01, 37.76)),
        (spaces.to_luv, (0, 0, 0), (0, 0, 0)),
        (spaces.to_ycbcr, (0, 255, 0), (149.69, 43.53, 21.23)),
        (spaces.to_hmmd, (200, 50, 125), (330, 150, 125)),
        (spaces.to_lightness, (119, 119, 119), 50.03),
    ],
)
def test_known_colours(convert, rgb, expected):
    for dtype in (np.uint8, float):
        converted = convert(np.array([rgb], dtype))
        assert converted.dtype == np.float32
        assert converted[0] == pytest.approx(expected, abs=0.02)


def test_hsv_agrees_with_the_standard_library():
    expected = np.array([colorsys.rgb_to_hsv(*rgb) for rgb in COLOURS / 255]) * (360, 1, 1)
    np.testing.assert_allclose(spaces.to_hsv(COLOURS), expected, atol=1e-3)
