from dataclasses import replace

import numpy as np
import pytest

from findsight.core.tolerance import Tolerance
from findsight.descriptors.calibration import Scale, dead_leaves
from findsight.descriptors.samples import painting_sample, picture_sample
from findsight.descriptors.vectors import Variant, VectorDescriptor, VectorOptions, moved
from tests.descriptors.probing import EXACTLY, bands, context_of, drawing_of, painted, rows_of


class Strip(VectorDescriptor):
    """The colours of ten upright bands. It has no shipped references."""

    name = label = "strip"
    shape = (10, 3)

    def describe(self, picture):
        return picture_sample(picture.image, (10, 1)).rgb[0]

    def drawn_variants(self, drawing, context):
        rgb, weights = painting_sample(drawing, context.tolerance, (10, 1))
        return [Variant(rgb[0], weights.T)]


class EitherWay(Strip):
    def vectors(self, rows, context):
        return np.stack([rows, rows[:, ::-1]], axis=1).reshape(len(rows), 2, -1)


STRIP = Strip()


@pytest.fixture(scope="module")
def unrelated():
    return rows_of(STRIP, *(dead_leaves(seed).image for seed in range(100, 200)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"exponent": 0.5},
        {"exponent": np.inf},
        {"cap": 40, "dead_zone": 5},
        {"distance": "quadratic"},
        {"distance": "cosine"},
    ],
    ids=str,
)
def test_strengths_stay_calibrated_whatever_the_distance(unrelated, options):
    context = context_of(STRIP, **options)
    table = np.array([STRIP.score(STRIP.probe_example(r, context), unrelated) for r in unrelated])
    others = table[~np.eye(len(table), dtype=bool)]
    assert table.diagonal().min() >= 1.5
    assert abs(np.median(others)) < 0.2
    assert 0.001 < (others > 0.7).mean() < 0.06


def test_a_query_that_is_far_from_everything_still_tells_close_from_identical():
    scale = Scale.of(np.array([99, 100, 101], np.float32))
    same, half, typical = scale.strengths(np.array([0, 50, 100], np.float32))
    assert same >= 1.5 > 1.3 > half > 0.7 > typical == 0


def test_many_rows_are_scored_like_few(unrelated):
    probe = STRIP.probe_example(unrelated[0], context_of(STRIP))
    many = STRIP.score(probe, np.tile(unrelated, (100, 1, 1)))
    np.testing.assert_array_equal(many, np.tile(STRIP.score(probe, unrelated), 100))
    assert STRIP.score(probe, unrelated[:0]).shape == (0,)


def test_blank_canvas_is_anything_unless_it_is_empty():
    painting, pictures = bands("red", None), [bands("red", "black"), bands("red", "white")]
    assert painted(STRIP, painting, pictures).min() >= 1.5
    black, white = painted(STRIP, painting, pictures, replace(EXACTLY, blank="empty"))
    assert black < 1.5 <= white


def test_unknown_areas_count_for_nothing_even_if_blank_is_empty():
    drawing = drawing_of(bands("red", None))
    drawing.known[:, 224:] = False
    probe = STRIP.probe_paint(drawing, context_of(STRIP, replace(EXACTLY, blank="empty")))
    assert STRIP.score(probe, rows_of(STRIP, bands("red", "black"))) >= 1.5


def test_a_query_without_weight_matches_nothing():
    assert painted(STRIP, bands(None), [bands("red")]) == 0


@pytest.mark.parametrize(
    ("switch", "painting", "picture"),
    [("position", "...rr.....", "....rr...."), ("size", ".rr.", "...rrrr...")],
)
def test_a_tolerance_forgives_its_own_kind_of_error(switch, painting, picture):
    painting, picture = (
        bands(*({"r": "red", ".": "blue"}[letter] for letter in text), size=(200, 20))
        for text in (painting, picture)
    )
    assert painted(STRIP, painting, [picture]) < 1.7
    tolerant = replace(EXACTLY, **{switch: True})
    assert painted(STRIP, painting, [picture], tolerant) == pytest.approx(1.8)


def test_what_moves_onto_the_canvas_is_unknown():
    shifted = moved(drawing_of(bands("red")), across=0.25, down=0)
    assert shifted.known[0].tolist() == [False] * 112 + [True] * 336
    assert not shifted.pixels[:, :112].any()


def test_placements_that_leave_the_canvas_are_dropped():
    at_the_edge = drawing_of(bands("red", *[None] * 11))
    assert len(list(STRIP.placements(at_the_edge, Tolerance(size=False)))) == 6


def test_the_nearest_stored_variant_counts():
    mirrored = [bands("blue", "red")]
    assert painted(STRIP, bands("red", "blue"), mirrored) < 0.7
    assert painted(EitherWay(), bands("red", "blue"), mirrored) >= 1.5


@pytest.mark.parametrize(
    "options", [{"exponent": 0}, {"exponent": np.nan}, {"cap": 0}, {"dead_zone": -1}], ids=str
)
def test_options_out_of_range_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        VectorOptions(**options)
