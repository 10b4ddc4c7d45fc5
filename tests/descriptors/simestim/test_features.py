"""Segmentation, merging, and what is measured of the regions."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight.descriptors.colour_spaces import to_luv
from findsight.descriptors.simestim.colour_bins import LARGEST_GAP
from findsight.descriptors.simestim.dissimilarity import dissimilarities
from findsight.descriptors.simestim.features import divide_painting, divide_picture
from findsight.descriptors.simestim.merging import merge
from findsight.descriptors.simestim.records import LEVELS, MOST_IN_LEVEL, MOST_REGIONS
from findsight.descriptors.simestim.segmentation import segment
from tests.descriptors.probing import bands
from tests.support import blotches


def patch(left, top, width, height, colour="red"):
    image = Image.new("RGBA", (200, 160))
    image.paste(colour, (left, top, left + width, top + height))
    pixels = np.asarray(image)
    return divide_painting(pixels[..., :3], pixels[..., 3] > 0).regions


def test_noise_and_specks_dissolve_into_the_areas_around_them():
    image = bands("navy", "orange", "navy", size=(150, 100))
    ImageDraw.Draw(image).rectangle((10, 10, 11, 11), "orange")
    noisy = np.clip(np.random.default_rng(0).normal(np.asarray(image), 6), 0, 255)
    segments = segment(to_luv(noisy), np.ones((100, 150), bool))
    assert [len(np.unique(third)) for third in np.hsplit(segments, 3)] == [1, 1, 1]
    assert segments.max() == 2


def test_regions_of_one_colour_merge_without_touching():
    regions = divide_picture(np.asarray(bands("navy", "orange", "navy"))).regions
    coarsest, finest = regions[regions["coarsest"] == 0], regions[regions["finest"] == 1]
    np.testing.assert_allclose(sorted(coarsest["size"]), [1 / 3, 2 / 3], atol=0.01)
    np.testing.assert_allclose(finest["size"], [1 / 3] * 3, atol=0.01)


def test_each_level_is_a_partition_with_one_region_more_than_the_last():
    regions, members, _ = divide_picture(np.asarray(blotches(5).resize((200, 160))))
    levels = [(regions["coarsest"] <= n) & (n <= regions["finest"]) for n in range(LEVELS)]
    assert all((members[level].sum(axis=0) == 1).all() for level in levels)
    assert (np.diff(np.sum(levels, axis=1)) == 1).all()
    assert levels[0].sum() <= MOST_IN_LEVEL
    assert len(regions) <= MOST_REGIONS


def test_merging_takes_the_closest_pair_by_the_thesis_formula():
    random = np.random.default_rng(0)
    regions = [  # x, y, L*, u* and v* of each pixel
        random.normal([*random.uniform(0, 200, 2), *random.uniform(0, 50, 3)], 4, (40, 5))
        for _ in range(14)
    ]

    def distance(group, other):
        a, b = (np.concatenate([regions[n] for n in members]) for members in (group, other))
        within, both = (
            sum(len(p) * (np.cov(p[:, :2].T, bias=True) + np.eye(2) / 12) for p in parts)
            for parts in ([a, b], [np.concatenate([a, b])])
        )
        count, ratio = len(a) + len(b), np.linalg.det(both) / np.linalg.det(within)
        spatial = np.sqrt((ratio - 1) * count * (count - 2) / (len(a) * len(b)))
        colour = np.linalg.norm(a[:, 2:].mean(axis=0) - b[:, 2:].mean(axis=0)) / LARGEST_GAP
        return 0.1 * np.tanh(spatial / 58.61) + 0.9 * colour

    groups = {frozenset([n]) for n in range(len(regions))}
    while distance(*(pair := min(combinations(groups, 2), key=lambda p: distance(*p)))) <= 0.1:
        groups = groups - set(pair) | {pair[0] | pair[1]}

    terms = [[x**0, x, y, x * x, x * y, y * y, *luv] for x, y, *luv in (r.T for r in regions)]
    members = merge(np.sum(terms, axis=2), limit=0.1, most=14, levels=1).members
    assert 1 < len(groups) < 10
    assert {frozenset(np.flatnonzero(row).tolist()) for row in members} == groups


def test_a_patch_is_measured_against_the_whole_canvas_centred_in_a_square():
    (region,) = patch(20, 0, 20, 80)
    measured = [region[name] for name in ("size", "x", "y", "elongation", "angle")]
    np.testing.assert_allclose(np.abs(measured), [0.05, 0.15, 0.3, 16, np.pi / 2], rtol=1e-4)


@pytest.mark.parametrize(
    ("other", "expected"),  # in size, position, colour and shape
    [
        ((80, 70, 40, 20), (0, 0, 0, 0)),
        ((60, 60, 80, 40), (0.075 / (0.05 + 0.95 * 0.125), 0, 0, 0)),
        ((140, 150, 40, 10), (0.0125 / (0.05 + 0.95 * 0.0375), np.hypot(0.3, 0.375), 0, 0.5)),
        ((90, 60, 20, 40), (0, 0, 0, 0.75)),
    ],
)
def test_each_difference_goes_into_its_own_term(other, expected):
    wanted, regions = patch(80, 70, 40, 20), patch(*other)
    terms = [
        dissimilarities(wanted, regions, weights, 1)[0, 0] for weights in np.eye(4, dtype="f4")
    ]
    np.testing.assert_allclose(terms, expected, atol=1e-3)


def test_the_colour_term_grows_with_the_difference_in_colour():
    others = np.concatenate([patch(0, 0, 40, 20, c) for c in ("red", "crimson", "orange", "blue")])
    (terms,) = dissimilarities(patch(0, 0, 40, 20), others, np.eye(4, dtype="f4")[2], 1)
    assert (np.diff(terms) > 0.1).all()
