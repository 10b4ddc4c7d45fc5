import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight import Example, Library, Sketch
from findsight.core.drawing import Drawing
from findsight.core.encoding import Encoding
from findsight.core.tolerance import Tolerance
from findsight.descriptors import layout_grid as grid
from findsight.descriptors.base import Context, NoOptions, Picture
from findsight.descriptors.methods.layout import Layout
from findsight.descriptors.sketching import redrawn
from findsight.encoders.siglip import Siglip
from findsight.media.drawings import lines_of
from tests.support import blotches, names, save

SIZE = 320, 240
LEFT, RIGHT = (80, 120, 55), (240, 120, 55)
SCENES = {
    "disc left": [(0, LEFT)],
    "disc right": [(0, RIGHT)],
    "triangle left": [(3, LEFT)],
    "square left": [(4, LEFT)],
    "disc and triangle": [(0, LEFT), (3, RIGHT)],
    "triangle and disc": [(3, LEFT), (0, RIGHT)],
    "large triangle": [(3, (160, 135, 110))],
}
RIGID = {"position": False, "size": False}

layout = Layout()


def rendered(things, paper, **style):
    image = Image.new("RGB", SIZE, paper)
    draw = ImageDraw.Draw(image)
    for corners, circle in things:
        draw.regular_polygon(circle, corners or 64, **style)
    return image


def photo(things):
    return rendered(things, "skyblue", fill="darkred")


def outline(things, pen=3):
    return rendered(things, "white", outline="black", width=pen)


def drawing(image):
    pixels = lines_of(image)
    return Drawing(pixels, np.ones(pixels.shape[:2], bool))


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    for name, things in SCENES.items():
        save(folder / "pictures" / f"{name}.png", photo(things))
    save(folder / "pictures" / "blotches.png", 1)
    with Library(folder / "library") as library:
        library.add(folder / "pictures")
        yield library


@pytest.fixture(scope="module")
def context():
    encoder = Siglip()
    return Context(Tolerance(), NoOptions(), lambda images: list(encoder.encode_pictures(images)))


def scores(library, query):
    return {hit.path.stem: hit.score for hit in library.search(query)}


def row_of(image, context):
    return layout.describe(Picture(image, context.encode([image])[0]))


def random_rows(count):
    tokens = np.random.default_rng(0).normal(size=(count, 14, 14, 768)).astype(np.float32)
    return np.array([layout.describe(Picture(None, Encoding(None, {6: t}))) for t in 4 * tokens])


@pytest.mark.parametrize("name", ["square left", "triangle left", "triangle and disc"])
def test_an_outline_finds_its_shapes_in_their_places(scenes, name):
    hits = scenes.search(Sketch(outline(SCENES[name])))
    assert names(hits)[0] == f"{name}.png"
    assert hits[0].score > 0.5 > scores(scenes, Sketch(outline(SCENES[name])))["blotches"]


@pytest.mark.parametrize(
    ("switch", "circle"), [("position", (200, 150, 110)), ("size", (160, 130, 76))]
)
def test_a_switch_forgives_its_own_kind_of_error(scenes, switch, circle):
    lines = outline([(3, circle)])
    strict, loose = (
        scores(scenes, Sketch(lines, using="layout", **RIGID | {switch: is_on}))["large triangle"]
        for is_on in (False, True)
    )
    assert loose > strict + 0.05


def test_an_empty_canvas_counts_against_things_there_unless_the_area_is_unknown(scenes):
    def lead_of_the_lone_disc(**switches):
        query = Sketch(outline(SCENES["disc left"]), using="layout", **RIGID, **switches)
        found = {name: np.arctanh(2 * s - 1) for name, s in scores(scenes, query).items()}
        return found["disc left"] - found["disc and triangle"]

    empty = lead_of_the_lone_disc(blank="empty")
    assert empty > lead_of_the_lone_disc() + 0.2
    assert empty > lead_of_the_lone_disc(blank="empty", unknown=[(0.5, 0, 0.5, 1)]) + 0.2


def test_an_example_matches_itself_best(scenes):
    hits = scenes.search(Example(photo(SCENES["disc left"]), using="layout"))
    assert names(hits)[0] == "disc left.png"
    assert hits[0].score > 0.98 > 0.2 > hits[-1].score


@pytest.mark.parametrize("canvas", [(400, 300), (40, 2048)])
@pytest.mark.parametrize("stroke", [[(1, 1)], [(5, 100), (35, 120)]], ids=["dot", "dash"])
def test_a_first_stroke_is_no_close_match_for_anything(scenes, stroke, canvas):
    found = scores(scenes, Sketch([stroke], canvas=canvas))
    assert len(found) == len(SCENES) + 1
    assert all(0 <= score < 0.7 for score in found.values())


def test_the_pen_does_not_change_what_the_encoder_sees():
    thin, thick = (
        redrawn(drawing(outline([(0, (160, 120, 80 + pen / 2))], pen))).ink for pen in (2, 10)
    )
    assert thick.sum() == pytest.approx(thin.sum(), rel=0.1)
    assert np.minimum(thin, thick).sum() > 0.6 * thin.sum()


def test_matching_cells_lie_on_the_thing_that_was_drawn(context):
    image = photo(SCENES["disc and triangle"])
    probe = layout.probe_sketch(drawing(outline([(3, RIGHT)])), context)
    [layer] = layout.illustrate(probe, row_of(image, context), image).values()
    left, right = np.hsplit(np.asarray(layer)[..., 3], 2)
    assert right.mean() > 10 > left.mean()


@pytest.mark.parametrize("size", [(1, 1), (40, 2048)])
def test_a_blank_picture_is_a_poor_match(context, size):
    probe = layout.probe_sketch(drawing(outline(SCENES["disc left"])), context)
    assert -2 < layout.score(probe, row_of(Image.new("RGB", size, "grey"), context)[None]) < 0.7


def test_the_estimate_puts_a_displaced_match_first(context):
    images = [photo(SCENES["triangle and disc"]), photo(SCENES["disc right"]), blotches(1)]
    rows = np.array([*(row_of(image, context) for image in images), *random_rows(20)])
    lines = outline([(3, (115, 140, 45)), (0, (245, 140, 45))])
    estimates = layout.estimate(layout.probe_sketch(drawing(lines), context), layout.compact(rows))
    assert estimates.argmax() == 0


def test_a_score_is_the_weighted_agreement_of_bits_and_ignores_other_rows():
    rows = random_rows(9)
    probe = layout.probe_example(rows[0], Context(Tolerance(**RIGID), NoOptions(), None))
    bits = np.unpackbits(rows[:, grid.COMPACT.itemsize :], axis=1)
    agreement = 2 * (bits == bits[0]).mean(axis=1) - 1
    assert probe.fine.best_for(rows)[0] == pytest.approx(agreement, abs=0.005)
    alone = [layout.score(probe, row[None])[0] for row in rows]
    np.testing.assert_array_equal(layout.score(probe, rows), alone)


def test_a_picture_that_varies_as_sketches_do_is_a_hub():
    fitted = grid.statistics()
    noise = np.random.default_rng(0).normal(size=fitted.photo_mean.shape).astype(np.float32)
    sketchlike = np.broadcast_to(fitted.sketch_axes[:, None, None, :, 0], noise.shape)
    low, high = (
        grid.spread_of(values, fitted.sketch_axes, fitted.sketch_covariance)
        for values in (noise, sketchlike)
    )
    assert low < fitted.usual_spread < high


def test_importing_it_loads_no_heavy_library():
    code = "import sys, findsight.descriptors.methods.layout; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "cv2", "PIL"} & set(loaded)
