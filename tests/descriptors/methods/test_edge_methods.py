"""Angular radial partitions of edges and colours, the distortion model and the edge histogram."""

from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight.core.drawing import Drawing
from findsight.core.errors import InputError
from findsight.core.tolerance import Tolerance
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.registry import descriptor_named

ARP, ARCM, IDM, EHD = NAMES = (
    "angular_radial",
    "angular_radial_colour",
    "distortion",
    "edge_histogram",
)
STRICT = {"position": False, "size": False}
SIDE = 448


def polygons(seed):
    random = np.random.default_rng(seed)
    centres = random.uniform(90, SIDE - 90, (3, 1, 2))
    turns = random.uniform(0, 7, (3, 1)) + np.arange(4) * np.pi / 2 + random.normal(0, 0.3, (3, 4))
    return centres + 70 * np.stack([np.cos(turns), np.sin(turns)], axis=-1)


def photo(seed, shapes=None):
    draw = ImageDraw.Draw(image := Image.new("RGB", (SIDE, SIDE), "#d8d8d0"))
    random = np.random.default_rng(seed)
    for corners in polygons(seed) if shapes is None else shapes:
        draw.polygon(corners.ravel().tolist(), tuple(random.integers(0, 150, 3).tolist()))
    return image


def drawing(name, seed, shapes=None, known=None):
    """A painting for the colour descriptor, and a sketch for the others."""
    if name == ARCM:
        image = photo(seed, shapes).convert("RGBA")
    else:
        draw = ImageDraw.Draw(image := Image.new("RGBA", (SIDE, SIDE)))
        for corners in polygons(seed) if shapes is None else shapes:
            draw.polygon(corners.ravel().tolist(), (0, 0, 0, 0), "black", width=3)
    known = np.ones((SIDE, SIDE), bool) if known is None else known
    return Drawing(np.asarray(image) * known[..., None], known)


def rows_of(name, *images):
    return np.array([descriptor_named(name).describe(Picture(image)) for image in images])


@cache
def gallery(name):
    return rows_of(name, *map(photo, range(8)))


def probe_of(name, query, tolerance=None, **options):
    descriptor = descriptor_named(name)
    context = Context(Tolerance(**tolerance or {}), descriptor.Options(**options), None)
    if not isinstance(query, Drawing):
        return descriptor.probe_example(rows_of(name, query)[0], context)
    return (descriptor.probe_paint if name == ARCM else descriptor.probe_sketch)(query, context)


def scores(name, query, tolerance=None, rows=None, **options):
    probe = probe_of(name, query, tolerance, **options)
    return descriptor_named(name).score(probe, gallery(name) if rows is None else rows)


@pytest.mark.parametrize("name", NAMES)
def test_an_example_finds_its_smaller_copy(name):
    assert scores(name, photo(3))[3] >= 1.5
    assert scores(name, photo(3).resize((300, 300))).argmax() == 3


@pytest.mark.parametrize("blank", ["unknown", "empty"])
@pytest.mark.parametrize("name", NAMES)
def test_a_drawing_finds_its_picture(name, blank):
    for seed in (1, 4):
        assert scores(name, drawing(name, seed), {"blank": blank}).argmax() == seed


@pytest.mark.parametrize("name", NAMES)
def test_a_score_does_not_depend_on_the_other_rows(name):
    descriptor, rows = descriptor_named(name), gallery(name)
    for query in (photo(2), drawing(name, 2)):
        probe = probe_of(name, query, {"rotation": True})
        alone = [descriptor.score(probe, row[None])[0] for row in rows]
        assert np.array_equal(descriptor.score(probe, rows), alone)


@pytest.mark.parametrize("name", NAMES)
def test_blank_and_odd_pictures_score_and_illustrate(name):
    descriptor = descriptor_named(name)
    images = [Image.new("RGB", (1, 1)), Image.new("RGB", (40, 2048), "grey"), photo(0)]
    rows = rows_of(name, *images)
    assert rows.shape[1:] == descriptor.shape
    assert rows.dtype == descriptor.dtype
    dot, sliver = np.zeros((448, 448, 4), np.uint8), np.full((1, 448, 4), 255, np.uint8)
    dot[5, 5] = 255
    drawings = [Drawing(pixels, np.ones(pixels.shape[:2], bool)) for pixels in (dot, sliver)]
    for query in (images[0], *drawings):
        probe = probe_of(name, query)
        assert np.isfinite(descriptor.score(probe, rows)).all()
        for row, image in zip(rows, images, strict=True):
            layers = descriptor.illustrate(probe, row, image)
            assert {layer.mode for layer in layers.values()} == {"RGBA"}


@pytest.mark.parametrize("name", [ARP, ARCM])
@pytest.mark.parametrize(
    ("switch", "turn"),
    [("mirror", Image.Transpose.FLIP_LEFT_RIGHT), ("rotation", Image.Transpose.ROTATE_90)],
)
def test_partitions_allow_for_mirroring_and_rotation_only_when_asked(name, switch, turn):
    turned = photo(5).transpose(turn)
    allowed, strict = scores(name, turned, {switch: True}), scores(name, turned)
    assert allowed.argmax() == 5
    assert allowed[5] > max(1.4, strict[5] + 0.3)


def test_turning_tells_a_mirror_image_from_a_rotation_and_spectra_do_not():
    mirrored = photo(5).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    turned = photo(5).transpose(Image.Transpose.ROTATE_90)
    assert scores(ARP, mirrored, {"rotation": True})[5] > 1.4
    assert scores(ARP, turned, {"rotation": True}, rotation_by="turning")[5] > 1.4
    assert scores(ARP, mirrored, {"rotation": True}, rotation_by="turning")[5] < 1.4


@pytest.mark.parametrize("name", [ARP, ARCM])
@pytest.mark.parametrize(
    ("switches", "box"),
    [
        ({"position": True}, (67, 67, 448, 448)),
        ({"size": True}, (67, 0, 381, 448)),
        ({"position": True, "size": True}, (-300, -40, 500, 600)),
    ],
)
def test_crops_allow_for_position_and_size_only_when_asked(name, switches, box):
    (part := Image.new("RGB", (box[2] - box[0], box[3] - box[1]), "#d8d8d0")).paste(
        photo(6), (-box[0], -box[1])
    )
    allowed = scores(name, part, STRICT | switches)
    assert allowed.argmax() == 6
    assert allowed[6] > scores(name, part, STRICT)[6] + 0.1


def test_the_warp_allows_for_position_only_when_asked():
    moved = drawing(IDM, 1, polygons(1) + 36)
    allowed = scores(IDM, moved)
    assert allowed.argmax() == 1
    assert allowed[1] > scores(IDM, moved, STRICT)[1] + 0.3


@pytest.mark.parametrize("name", NAMES)
def test_what_lies_in_a_blank_or_unknown_area_counts_only_if_that_is_empty(name):
    square = np.array([[20, 20], [95, 30], [90, 95], [25, 90]])
    rows = rows_of(name, photo(0, [square]), photo(0, [square, square * 1.5 + 290]))
    known = np.zeros((SIDE, SIDE), bool)
    known[:200, :200] = True
    marked = drawing(name, 0, [square], known)
    unmarked = Drawing(marked.pixels, np.ones_like(known))
    for query, blank in ((unmarked, "unknown"), (marked, "empty")):
        alone, accompanied = scores(name, query, STRICT | {"blank": blank}, rows)
        assert accompanied == pytest.approx(alone, abs=0.02)
    alone, accompanied = scores(name, unmarked, STRICT | {"blank": "empty"}, rows)
    assert accompanied < alone - 0.02


@pytest.mark.parametrize("name", [ARP, IDM])
def test_faint_edges_match_only_at_low_thresholds(name):
    draw = ImageDraw.Draw(image := Image.new("RGB", (SIDE, SIDE), "white"))
    faint, strong = polygons(2)[:1] * 0.5, polygons(3) * 0.5 + 224
    for corners, colour in [(faint[0], "#d8d8d8")] + [(corners, "black") for corners in strong]:
        draw.polygon(corners.ravel().tolist(), colour)
    query, rows = drawing(name, 0, faint), rows_of(name, image)
    low = scores(name, query, STRICT, rows, highest_threshold=2)
    assert low > scores(name, query, STRICT, rows, lowest_threshold=15) + 0.5


def test_the_sieve_ranks_the_match_first():
    descriptor = descriptor_named(IDM)
    codes = descriptor.compact(gallery(IDM))
    assert codes.shape == (8, descriptor.compact_size)
    for query in (photo(4), drawing(IDM, 4)):
        assert descriptor.estimate(probe_of(IDM, query), codes).argmax() == 4


def test_the_sobel_magnitude_alone_ignores_polarity():
    negative = Image.fromarray(255 - np.asarray(photo(2)))
    assert scores(IDM, negative, sobel="magnitude")[2] > 1.5
    assert scores(IDM, negative)[2] < 1.5 > scores(IDM, negative, grey_weight=1)[2]


def test_gradients_ignore_brightness_and_forgive_a_small_shift():
    changed = Image.eval(photo(2, polygons(2) + 24), lambda level: level + 35)
    assert scores(IDM, changed).argmax() == 2
    assert scores(IDM, changed)[2] > scores(IDM, changed, grey_weight=1)[2]
    assert scores(IDM, changed)[2] > scores(IDM, changed, warp_range=0)[2] + 0.3


def test_unknown_areas_need_a_context():
    with pytest.raises(InputError, match="local_context"):
        probe_of(IDM, drawing(IDM, 0), local_context=1)


@pytest.mark.parametrize(
    "options",
    [{"warp_range": 9}, {"local_context": -1}, {"grey_weight": 2}, {"cap": 0}],
    ids=str,
)
def test_distortion_options_are_checked(options):
    with pytest.raises(ValueError, match=r"from 0|above 0"):
        descriptor_named(IDM).Options(**options)


def test_a_dead_zone_forgives_a_small_error_of_colour():
    darker = Image.eval(photo(1), lambda level: max(0, level - 6))
    assert scores(ARCM, darker, STRICT, dead_zone=5)[1] == pytest.approx(1.8)
    assert scores(ARCM, darker, STRICT)[1] < 1.78


@pytest.mark.parametrize(
    ("kind", "block"),
    list(enumerate([[2, 0, 2, 0], [2, 2, 0, 0], [2, 1, 1, 0], [1, 2, 0, 1], [2, 0, 0, 2]])),
)
def test_each_kind_of_edge_fills_its_own_bin_in_its_own_cell(kind, block):
    levels = np.zeros((64, 64), np.uint8)
    levels[:16, 16:32] = np.tile(np.reshape(block, (2, 2)) * 100, (8, 8))
    expected = np.zeros((16, 5))
    expected[1, kind] = 7
    assert np.array_equal(rows_of(EHD, Image.fromarray(levels))[0], expected)


def test_the_extended_histogram_adds_the_global_and_semi_global_means():
    descriptor, rows = descriptor_named(EHD), gallery(EHD)
    local, extended = (
        descriptor.vectors(rows, Context(Tolerance(), descriptor.Options(extended=flag), None))
        for flag in (False, True)
    )
    cells = local.reshape(-1, 4, 4, 5)
    assert extended.shape == (8, 150)
    assert extended[:, 80:85] == pytest.approx(cells.mean(axis=(1, 2)))
    assert extended[:, 85:90] == pytest.approx(cells[:, :, 0].mean(axis=1))
    assert extended[:, 145:] == pytest.approx(cells[:, 1:3, 1:3].mean(axis=(1, 2)))
