"""Colour moments and Gabor moments."""

import numpy as np
import pytest
from PIL import Image

from findsight.descriptors.methods.colour_moments import ColourMoments
from findsight.descriptors.methods.gabor_moments import GaborMoments, filter_bank, responses
from findsight.descriptors.moments import colour_moments
from findsight.descriptors.region_layouts import five_fuzzy
from tests.descriptors.probing import bands, like, painted

COLOUR, GABOR = ColourMoments(), GaborMoments()


def grating(frequency, degrees):
    y, x = np.indices((128, 128))
    along = x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees))
    return np.cos(2 * np.pi * frequency * along).astype(np.float32)


def half_striped(side):
    pixels = np.full((128, 128), 128.0)
    pixels[:, side] += 100 * grating(0.2, 90)[:, side]
    return Image.fromarray(pixels.astype(np.uint8)).convert("RGB")


def test_colour_moments_follow_the_definition():
    colours = np.random.default_rng(0).gamma(2, 10, (12, 15, 3)).astype(np.float32)
    regions, pixels = five_fuzzy(12, 15), colours.reshape(-1, 3)
    for weights, found in zip(
        regions.reshape(5, -1), colour_moments(regions, colours), strict=True
    ):
        means = np.average(pixels, 0, weights)
        covariances = np.cov(pixels.T, aweights=weights, ddof=0)
        expected = [
            means,
            covariances.diagonal(),
            covariances[[0, 1, 2], [1, 2, 0]],
            np.average((pixels - means) ** 3, 0, weights),
        ]
        powers = np.sign(found) * abs(found) ** [[1], [2], [2], [3]]
        np.testing.assert_allclose(powers, expected, rtol=1e-3)


@pytest.mark.parametrize("layout", ["grid", "overlapping", "fuzzy"])
@pytest.mark.parametrize(
    ("descriptor", "picture", "swapped"),
    [
        (COLOUR, bands("red", "blue"), bands("blue", "red")),
        (GABOR, half_striped(slice(64)), half_striped(slice(64, None))),
    ],
    ids=["colour", "gabor"],
)
def test_only_the_global_layout_ignores_where_things_are(descriptor, picture, swapped, layout):
    assert like(descriptor, picture, [swapped], layout="global") >= 1.5
    assert like(descriptor, picture, [swapped], layout=layout) < 1.1


def test_unpainted_regions_may_hold_anything():
    pictures = [bands("teal", "white", "red"), bands("red", "white", "teal")]
    same, mirrored = painted(COLOUR, bands("teal", None, None), pictures, layout="grid")
    assert same >= 1.5
    assert mirrored < 0.7


@pytest.mark.parametrize(("scale", "orientation"), [(0, 0), (1, 1), (2, 3), (3, 5)])
def test_a_grating_excites_the_filter_that_is_tuned_to_it(scale, orientation):
    magnitudes = responses(50 + 20 * grating(0.4 / 2**scale, 30 * orientation))[..., 64, 64]
    assert magnitudes[scale, orientation] == magnitudes.max() == pytest.approx(10, rel=0.01)


def test_neighbouring_scales_touch_at_half_their_peaks():
    between = filter_bank(30, 30)[:2, 0, 0, 8]  # at 4/15 cycles per pixel
    assert between == pytest.approx([0.5, 0.5], abs=1e-4)
