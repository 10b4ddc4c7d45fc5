"""The HSV histogram, and MPEG-7's scalable colour and colour structure."""

import numpy as np
import pytest
from PIL import Image

from findsight.descriptors.calibration import references
from findsight.descriptors.methods.colour_structure import ColourStructure, window_shares
from findsight.descriptors.methods.hsv_histogram import HsvHistogram
from findsight.descriptors.methods.scalable_colour import ScalableColour, haar, inverse_haar
from tests.descriptors.probing import bands, context_of, like, painted, rows_of
from tests.support import blotches

HSV, SCALABLE, STRUCTURE = HsvHistogram(), ScalableColour(), ColourStructure()
each = pytest.mark.parametrize("descriptor", [HSV, SCALABLE, STRUCTURE], ids=lambda d: d.name)


def coloured(descriptor, palette, images):
    probe = descriptor.probe_colour(palette, context_of(descriptor))
    return descriptor.score(probe, rows_of(descriptor, *images))


@each
def test_a_mirrored_or_turned_picture_is_a_close_match(descriptor):
    picture = blotches(0).resize((240, 192))
    posed = [picture.transpose(way) for way in Image.Transpose]
    assert like(descriptor, picture, posed).min() > 1.4


@each
def test_more_of_a_colour_ranks_higher_and_a_near_shade_counts(descriptor):
    pictures = [bands("blue"), bands("#1515c8"), bands("blue", "tan", "tan"), bands("tan")]
    blue, shade, third, none = coloured(descriptor, [((0, 0, 255), 0.9)], pictures)
    assert blue >= 1.5
    assert shade > 0.7
    assert blue > third > none
    assert none < 0


@each
def test_a_pixel_serves_only_one_colour_of_a_palette(descriptor):
    palette = [((255, 0, 0), 0.5), ((250, 5, 5), 0.5)]
    assert coloured(descriptor, palette, [bands("red", "blue")]) < 1


@each
def test_the_rest_of_a_painted_canvas_may_be_any_colour(descriptor):
    pictures = [bands("tan", "red"), bands("red", "black"), bands("red", *["black"] * 7)]
    one, other, too_little = painted(descriptor, bands("red", None), pictures)
    assert min(one, other) >= 1.5
    assert too_little < 1


@each
def test_a_palette_that_most_photos_have_is_no_good_match_for_them(descriptor):
    probe = descriptor.probe_colour([((110, 105, 95), 0.6)], context_of(descriptor))
    assert descriptor.score(probe, rows_of(descriptor, bands("blue"))) < 0
    assert np.median(descriptor.score(probe, references(descriptor))) <= 0.1


def test_hsv_bins_hold_the_shares_of_the_picture():
    (row,) = rows_of(HSV, bands("black", "white", "red", "red"))
    assert {int(n): float(row[n]) for n in row.nonzero()[0]} == {0: 0.25, 3: 0.25, 12: 0.5}


def test_the_quadratic_form_knows_that_neighbouring_bins_are_alike():
    pictures = [bands("orangered"), bands("blue")]
    near, far = like(HSV, bands("red"), pictures, distance="minkowski")
    assert near == far
    near, far = like(HSV, bands("red"), pictures, distance="quadratic")
    assert near > far + 0.5


def test_scalable_colour_codes_a_share_in_four_bits():
    codes = inverse_haar(rows_of(SCALABLE, bands("blue", *["white"] * 7)))[0]
    # 15 · (⅛ / 0.4) ^ 0.4 = 9.4
    assert {int(n): int(codes[n]) for n in codes.nonzero()[0]} == {192: 15, 250: 9}


def test_the_haar_transform_can_be_undone():
    histograms = np.random.default_rng(0).integers(0, 16, (5, 256), np.int16)
    assert haar(histograms)[:, 0].tolist() == histograms.sum(axis=1).tolist()
    np.testing.assert_array_equal(inverse_haar(haar(histograms)), histograms)


@pytest.mark.parametrize(("count", "merged"), [(128, 1), (64, 16), (32, 64), (16, 2)])
def test_fewer_coefficients_merge_neighbouring_bins(count, merged):
    one, other = haar(np.eye(256, dtype=np.int16)[[0, merged]])
    assert (one[:count] == other[:count]).all()
    assert (one[: 2 * count] != other[: 2 * count]).any()


@pytest.mark.parametrize("size", [(20, 31), (8, 8), (5, 12), (1, 1)])
def test_window_shares_follow_the_definition(size):
    bins = np.random.default_rng(0).integers(0, 256, size)
    corners = np.ndindex(*(max(1, side - 7) for side in size))
    windows = [bins[y : y + 8, x : x + 8] for y, x in corners]
    expected = np.mean([np.isin(range(256), held) for held in windows], axis=0)
    np.testing.assert_allclose(window_shares(bins), expected)


def test_colour_structure_tells_scattered_from_solid_where_a_histogram_cannot():
    solid, scattered = bands("red", "blue"), [bands(*["red", "blue"] * 12)]
    assert like(HSV, solid, scattered) >= 1.5
    assert rows_of(STRUCTURE, solid).max() < 170
    assert rows_of(STRUCTURE, *scattered).max() == 255


def test_hmmd_bins_run_from_vivid_to_grey():
    colours = np.array([(255, 0, 0), (0, 0, 255), (130, 120, 120), (0, 0, 0), (255,) * 3], np.uint8)
    assert STRUCTURE.bins_of(colours).tolist() == [2, 42, 195, 224, 255]


@pytest.mark.parametrize("bins", [32, 64, 128])
def test_fewer_bins_of_colour_structure_unite_neighbours(bins):
    united = STRUCTURE.vectors(np.eye(256, dtype=np.uint8) * 90, context_of(STRUCTURE, bins=bins))
    targets = united.argmax(axis=1)
    assert set(targets) == set(range(bins))
    assert (united.max(axis=1) == 90).all()
    assert targets[0] == targets[4] != targets[16]
