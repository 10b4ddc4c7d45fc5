import numpy as np
import pytest
from PIL import Image

from findsight.descriptors.methods.correlogram import Correlogram, autocorrelation
from tests.descriptors.probing import bands, like, rows_of
from tests.support import blotches

CORRELOGRAM = Correlogram()


@pytest.mark.parametrize("reach", [1, 3, 7])
def test_autocorrelation_follows_the_definition(reach):
    colours = np.random.default_rng(0).integers(0, 3, (6, 13), np.uint8)
    places, flat = np.indices(colours.shape).reshape(2, -1), colours.ravel()
    first, second = np.nonzero(abs(places[:, None] - places[..., None]).max(axis=0) == reach)
    expected = [np.mean(flat[second[flat[first] == colour]] == colour) for colour in range(3)]
    np.testing.assert_allclose(autocorrelation(colours, reach), expected + [0] * 61)


def test_thin_stripes_are_less_coherent_than_a_patch_of_the_same_colour():
    solid, striped = rows_of(CORRELOGRAM, bands("red", "blue"), bands(*["red", "blue"] * 24))
    assert solid[1, 48] > 0.95
    assert striped[1, 48] < 0.6


def test_mirroring_and_turning_change_nothing():
    picture = blotches(0).resize((200, 200))
    posed = [picture.transpose(way) for way in Image.Transpose]
    assert like(CORRELOGRAM, picture, posed) == pytest.approx(1.8)
