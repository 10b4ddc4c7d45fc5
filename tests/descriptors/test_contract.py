"""What every descriptor promises the search, whoever wrote it."""

import pickle
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight.core.tolerance import Tolerance
from findsight.descriptors.base import Picture
from findsight.descriptors.calibration import REFERENCE_FOLDER, references
from findsight.descriptors.registry import all_names, descriptor_named
from findsight.descriptors.vectors import VectorDescriptor
from tests.descriptors.probing import EXACTLY, context_of, drawing_of, rows_of
from tests.support import blotches

DESCRIPTORS = [
    d for d in map(descriptor_named, all_names()) if d.reads == "preview" and not d.needs_encoder
]
DISTANCES = ["minkowski", "quadratic", "intersection", "cosine"]
FIGURES = [  # the colours behind and inside a polygon, and its centre, radius and corners
    ("skyblue", "darkred", (90, 120, 75), 3),
    ("darkgreen", "yellow", (225, 85, 70), 4),
    ("tan", "navy", (165, 135, 95), 12),
]
ODD = [
    Image.new("RGB", (64, 48), "white"),
    Image.new("RGB", (64, 48), "black"),
    Image.new("RGB", (1, 1), "red"),
    blotches(1).convert("L").convert("RGB"),
    blotches(2).resize((40, 2048)),
    blotches(3).resize((2048, 3)),
]

each = pytest.mark.parametrize("descriptor", DESCRIPTORS, ids=lambda d: d.name)
each_that_takes_examples = pytest.mark.parametrize(
    "descriptor", [d for d in DESCRIPTORS if "example" in d.answers], ids=lambda d: d.name
)


def figure(background, colour, circle, corners):
    image = Image.new("RGB", (320, 240), background)
    ImageDraw.Draw(image).regular_polygon(circle, corners, fill=colour)
    return image


@cache
def gallery(descriptor):
    """The rows of the figures, and then of the odd pictures."""
    return rows_of(descriptor, *(figure(*parts) for parts in FIGURES), *ODD)


def probe_for(descriptor, kind, number, tolerance=None, **options):
    """A query of that kind for one of the figures."""
    *_, circle, corners = FIGURES[number]
    context = context_of(descriptor, tolerance, **options)
    if kind == "example":
        return descriptor.probe_example(gallery(descriptor)[number], context)
    if kind == "paint":
        return descriptor.probe_paint(drawing_of(figure(*FIGURES[number])), context)
    if kind == "colour":
        counts = figure(*FIGURES[number]).getcolors()
        return descriptor.probe_colour([(rgb, n / (320 * 240)) for n, rgb in counts], context)
    lines = Image.new("RGBA", (320, 240))
    ImageDraw.Draw(lines).regular_polygon(circle, corners, outline="black", width=2)
    return descriptor.probe_sketch(drawing_of(lines), context)


def each_kind(test):
    pairs = [(descriptor, kind) for descriptor in DESCRIPTORS for kind in descriptor.answers]
    ids = [f"{descriptor.name}-{kind}" for descriptor, kind in pairs]
    return pytest.mark.parametrize(("descriptor", "kind"), pairs, ids=ids)(test)


def assert_independent(score, rows):
    together = score(rows)
    assert (together.dtype, together.shape) == (np.float32, (len(rows),))
    assert np.isfinite(together).all()
    assert score(rows[::-1].copy())[::-1].tobytes() == together.tobytes()
    assert b"".join(score(row[None]).tobytes() for row in rows) == together.tobytes()


@each
def test_rows_have_the_declared_shape_and_type_and_are_repeatable(descriptor):
    row = descriptor.describe(Picture(ODD[3]))
    assert (row.shape, row.dtype) == (descriptor.shape, np.dtype(descriptor.dtype))
    assert row.tobytes() == gallery(descriptor)[len(FIGURES) + 3].tobytes()
    assert np.isfinite(gallery(descriptor)).all()


@each_that_takes_examples
def test_a_picture_matches_itself_best(descriptor):
    for number in range(len(FIGURES)):
        strengths = descriptor.score(probe_for(descriptor, "example", number), gallery(descriptor))
        assert strengths[number] >= 1.5
        assert strengths[number] > np.delete(strengths, number).max()


@each_that_takes_examples
def test_odd_pictures_are_examples_like_any_other(descriptor):
    rows = gallery(descriptor)
    for row in rows[len(FIGURES) :]:
        probe = descriptor.probe_example(row, context_of(descriptor))
        assert np.isfinite(descriptor.score(probe, rows)).all()


@each_kind
def test_each_kind_of_query_finds_its_figure(descriptor, kind):
    rows = gallery(descriptor)[: len(FIGURES)]
    for number in range(len(FIGURES)):
        probe = probe_for(descriptor, kind, number, EXACTLY)
        assert descriptor.score(probe, rows).argmax() == number


@each_kind
@pytest.mark.parametrize(
    "tolerance",
    [Tolerance(), Tolerance(position=False, size=False, mirror=True, rotation=True, blank="empty")],
    ids=["default", "opposite"],
)
def test_a_score_depends_on_no_other_row(descriptor, kind, tolerance):
    probe, rows = probe_for(descriptor, kind, 0, tolerance), gallery(descriptor)
    assert_independent(lambda some: descriptor.score(probe, some), rows)
    codes = descriptor.compact(rows) if descriptor.compact_size else rows
    assert not descriptor.compact_size or codes.shape == (len(rows), descriptor.compact_size)
    assert_independent(lambda some: descriptor.estimate(probe, some), codes)


@each
@pytest.mark.parametrize("size", [(448, 448), (448, 2)])
def test_a_single_dot_is_a_drawing(descriptor, size):
    dot = Image.new("RGBA", size)
    dot.putpixel((1, 1), (0, 0, 0, 255))
    for kind in descriptor.answers.keys() & {"sketch", "paint"}:
        probe = getattr(descriptor, f"probe_{kind}")(drawing_of(dot), context_of(descriptor))
        assert np.isfinite(descriptor.score(probe, gallery(descriptor))).all()


@pytest.mark.parametrize(
    "descriptor", [d for d in DESCRIPTORS if isinstance(d, VectorDescriptor)], ids=lambda d: d.name
)
@pytest.mark.parametrize("distance", DISTANCES)
def test_vectors_keep_the_contract_under_every_distance(descriptor, distance):
    probe, rows = probe_for(descriptor, "example", 0, distance=distance), gallery(descriptor)
    assert descriptor.score(probe, rows)[0] >= 1.5
    assert_independent(lambda some: descriptor.score(probe, some), rows)


@pytest.mark.parametrize("file", sorted(REFERENCE_FOLDER.glob("*.npz")), ids=lambda f: f.stem)
def test_shipped_references_are_those_of_the_current_version(file):
    with np.load(file) as stored:
        np.testing.assert_array_equal(references(descriptor_named(file.stem)), stored["rows"])


@each_kind
def test_a_probe_scores_the_same_after_a_journey_to_a_worker(descriptor, kind):
    probe, rows = probe_for(descriptor, kind, 0), gallery(descriptor)
    sent, sent_probe = pickle.loads(pickle.dumps((descriptor, probe)))
    assert sent.score(sent_probe, rows).tobytes() == descriptor.score(probe, rows).tobytes()
