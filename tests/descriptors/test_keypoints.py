import math

import cv2
import numpy as np
import pytest
from PIL import Image

from findsight.core.matching import Matching
from findsight.descriptors.keypoints.detection import UNIT, Keypoints, detect
from findsight.descriptors.keypoints.fitting import fit, outline_of
from findsight.descriptors.keypoints.gradients import describe
from findsight.descriptors.keypoints.matching import VERIFIED, compare
from findsight.descriptors.keypoints.pairing import neighbours
from tests.posters import poster

CORNERS = np.array([[0, 0], [160, 0], [160, 120], [0, 120]], np.float32)


@pytest.fixture(scope="module")
def query():
    return detect(poster(1))


@pytest.fixture(scope="module")
def unrelated():
    return detect(poster(2))


@pytest.fixture(scope="module")
def turned():
    """By 40°, and 1.5 times as large."""
    return detect(poster(1).resize((240, 180)).rotate(40, Image.Resampling.BICUBIC, expand=True))


def test_a_blob_gives_a_keypoint_of_its_place_size_and_polarity():
    y, x = np.mgrid[:256, :256] + 0.5
    blobs = [(60.3, 70.8, 2, -100), (180.6, 90.2, 5, 100), (120.1, 190.4, 11, -100)]
    bells = (
        depth * np.exp(-((x - across) ** 2 + (y - down) ** 2) / (2 * sigma**2))
        for across, down, sigma, depth in blobs
    )
    found = detect(Image.fromarray(np.rint(128 + sum(bells)).astype(np.uint8)))
    for across, down, sigma, depth in blobs:
        nearest = np.linalg.norm(found.frames[:, :2] - (across, down), axis=1).argmin()
        assert found.frames[nearest, :2] == pytest.approx((across, down), abs=0.3)
        assert found.frames[nearest, 2] == pytest.approx(1.8 * sigma, rel=0.15)
        assert found.is_dark[nearest] == (depth < 0)


@pytest.mark.parametrize("degrees", [0, 33, 100, 217, 358])
def test_a_slope_gives_its_angle_and_fills_only_the_first_direction(degrees):
    y, x = np.mgrid[:40, :40]
    angle = math.radians(degrees)
    levels = np.array([x * math.cos(angle) + y * math.sin(angle)], np.float32)
    _, [found], [descriptor] = describe(levels, np.array([[20, 20, 0, 1.5, 1]], np.float32))
    assert math.cos(found - angle) > math.cos(math.radians(1))
    assert np.linalg.norm(descriptor) == pytest.approx(UNIT, rel=0.01)
    assert np.linalg.norm(descriptor[::8]) > 0.98 * UNIT


def test_a_view_from_the_side_is_outlined(query):
    seen = np.array([[40, 30], [230, 60], [220, 180], [30, 220]], np.float32)
    view = cv2.warpPerspective(
        np.asarray(poster(1)), cv2.getPerspectiveTransform(CORNERS, seen), (260, 240)
    )
    score, points, transform = compare(query, detect(Image.fromarray(view)), 260, Matching())
    assert score > 0.8
    assert outline_of(CORNERS, transform, points) == pytest.approx(seen, abs=3)


def test_unrelated_blank_and_tiny_pictures_are_not_verified(query, unrelated):
    blank = [detect(Image.new("RGB", size, "white")) for size in ((1, 1), (64, 48), (2048, 2))]
    for other in (unrelated, *blank):
        assert len(compare(query, other, 160, Matching()).points) < VERIFIED
        assert compare(other, query, 160, Matching()).score < 0.5


def test_pairs_on_a_line_give_no_transform():
    frames = np.array([[x, x, 4, 0] for x in range(0, 100, 5)], np.float32)
    assert not fit(frames, frames, tolerance=2).inliers.any()


@pytest.mark.parametrize(
    ("limits", "is_found"),
    [
        ({"max_rotation": 45, "max_scale": 1.6}, True),
        ({"max_rotation": 35}, False),
        ({"max_scale": 1.4}, False),
    ],
)
def test_limits_on_rotation_and_scale(query, turned, limits, is_found):
    assert (compare(query, turned, 300, Matching(**limits)).score > 0.5) == is_found


def test_exact_neighbours_are_those_of_brute_force_and_quick_ones_nearly(query, turned):
    differences = query.descriptors[:, None].astype(float) - turned.descriptors
    distances = np.linalg.norm(differences, axis=2) / UNIT
    first, second = np.sort(distances, axis=1).T[:2]
    exact = neighbours(query, turned, exact=True)
    assert exact.distance == pytest.approx(first, abs=1e-5)
    assert exact.second_distance == pytest.approx(second, abs=1e-5)
    clear = first < 0.7 * second
    assert np.mean(neighbours(query, turned).nearest[clear] == exact.nearest[clear]) > 0.95

    turns = np.abs(np.angle(np.exp(1j * (query.frames[:, 3, None] - turned.frames[:, 3]))))
    limited = np.where(turns <= 0.3, distances, math.sqrt(2)).min(axis=1)
    found = neighbours(query, turned, max_turn=0.3, exact=True)
    assert found.distance == pytest.approx(limited, abs=1e-5)


@pytest.mark.parametrize("name", ["ratio", "threshold", "inverse_square"])
def test_springmanns_scores_tell_the_same_from_the_unrelated(query, unrelated, turned, name):
    def score(other, **limits):
        return compare(query, other, 240, Matching(score=name, **limits)).score

    clear = max(0.5, score(unrelated) + 0.05)  # all triangles have something in common
    assert score(detect(poster(1).resize((200, 150)))) > clear
    # Only the inverse-square sum limits the orientation unless it is asked to.
    assert (score(turned) > clear) == (name != "inverse_square")
    assert score(turned, max_rotation=60) > clear
    assert score(Keypoints.from_bytes(b"")) < 0.1
