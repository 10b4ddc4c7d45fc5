import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight import Paint
from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors.calibration import dead_leaves
from findsight.descriptors.methods.colour_grid import ColourGrid
from tests.descriptors.probing import EXACTLY, bands, context_of, drawing_of, like, painted, rows_of
from tests.support import blotches, names, save

GRID = ColourGrid()
CLEAR = (0, 0, 0, 0)


def disc(background, colour, x=0.5, radius=0.2):
    image = Image.new("RGBA" if background == CLEAR else "RGB", (200, 200), background)
    ImageDraw.Draw(image).circle((200 * x, 100), 200 * radius, colour)
    return image


def remembered(image, seed):
    """In five misjudged colours, shifted, and with the right third left out."""
    flat = image.resize((48, 48), Image.Resampling.BOX).quantize(5, Image.Quantize.MEDIANCUT)
    errors = np.random.default_rng(seed).normal(0, 15, 15)
    flat.putpalette(np.clip(flat.getpalette() + errors, 0, 255).astype(int).tolist())
    painting = Image.new("RGBA", flat.size)
    painting.paste(flat.convert("RGBA").crop((0, 4, 28, 48)), (4, 0))
    return painting


@pytest.fixture(scope="module")
def scenes():
    images = [dead_leaves(100 + seed).image for seed in range(60)]
    return images, rows_of(GRID, *images)


def test_a_rough_painting_finds_its_picture_and_unrelated_ones_are_near_zero(scenes):
    images, rows = scenes
    for number in range(10):
        probe = GRID.probe_paint(drawing_of(remembered(images[number], number)), context_of(GRID))
        strengths = GRID.score(probe, rows)
        assert strengths.argmax() == number
        assert strengths[number] > 0.6
        assert abs(np.median(strengths)) < 0.3


def test_estimates_follow_the_scores(scenes):
    images, rows = scenes
    probe = GRID.probe_paint(drawing_of(remembered(images[0], 0)), context_of(GRID))
    estimates, strengths = GRID.estimate(probe, GRID.compact(rows)), GRID.score(probe, rows)
    assert np.corrcoef(estimates, strengths)[0, 1] > 0.9
    assert np.abs(estimates - strengths).mean() < 0.15


def test_scores_are_the_same_in_a_batch_of_many_blocks(scenes):
    images, rows = scenes
    probe = GRID.probe_paint(drawing_of(images[0]), context_of(GRID))
    many = GRID.score(probe, np.tile(rows, (12, 1, 1)))
    assert many.tobytes() == GRID.score(probe, rows).tobytes() * 12


def test_the_right_outlines_in_misjudged_colours_beat_the_right_colours_without_them():
    painting = disc((120, 120, 150), (150, 125, 115))
    misjudged, plain = disc((90, 95, 125), (140, 110, 90)), disc((124, 121, 146), (124, 121, 146))
    right, wrong = painted(GRID, painting, [misjudged, plain])
    assert right > wrong


def test_colours_still_count_where_the_outlines_are_the_same():
    pictures = [bands("#3366cc", "#44aa33"), bands("#44aa33", "#3366cc")]
    right, swapped = painted(GRID, bands("blue", "green"), pictures)
    assert right > 0.7 > swapped


def test_one_dab_finds_its_colour_in_its_place():
    pictures = [disc("grey", "red", 0.25), disc("grey", "red", 0.75), disc("grey", "blue", 0.25)]
    right, *wrong = painted(GRID, disc(CLEAR, "red", 0.25, 0.05), pictures, Tolerance())
    assert right > 1.5
    assert max(wrong) < 0.5


@pytest.mark.parametrize(
    ("switch", "moved"), [("position", {"x": 0.62}), ("size", {"radius": 0.2 * 1.18})]
)
def test_a_switch_forgives_its_own_difference(switch, moved):
    painting, picture = disc("white", "navy"), disc("white", "navy", **moved)
    strengths = {
        on: painted(GRID, painting, [picture], Tolerance(**vars(EXACTLY) | {on: True}))[0]
        for on in ("position", "size")
    }
    assert strengths[switch] > min(strengths.values()) + 0.05


def test_unknown_blank_canvas_says_nothing():
    pictures = [bands("red", "blue", "white"), bands("red", "blue", "black")]
    one, other = painted(GRID, bands("red", "blue", None, None).crop((0, 0, 72, 72)), pictures)
    assert one == pytest.approx(other, abs=0.01)
    assert one > 1.5


def test_empty_blank_canvas_asks_for_a_plain_background_of_any_colour():
    busy = blotches(1).resize((200, 200))
    ImageDraw.Draw(busy).circle((100, 100), 40, "red")
    pictures = [disc("white", "red"), disc("black", "red"), busy, disc("red", "red")]
    strengths = painted(GRID, disc(CLEAR, "red"), pictures, Tolerance(blank="empty"))
    assert strengths[:2].min() > max(1, strengths[2:].max() + 0.3)


@pytest.mark.parametrize("blank", ["unknown", "empty"])
def test_what_is_not_known_is_ignored(blank):
    pixels = drawing_of(bands("red", None, "blue", None)).pixels
    known = np.ones(pixels.shape[:2], bool)
    known[:, known.shape[1] // 2 :] = False
    context = context_of(GRID, Tolerance(position=False, size=False, blank=blank))
    rows = rows_of(
        GRID, bands("red", "white", "blue", "white"), bands("red", "white", "tan", "teal")
    )
    one, other = GRID.score(GRID.probe_paint(Drawing(pixels, known), context), rows)
    assert one == pytest.approx(other, abs=0.01)


@pytest.mark.parametrize("image", [bands("grey"), blotches(3), disc("#888", "#999")])
def test_plain_and_detailed_examples_match_themselves(image):
    own, other = like(GRID, image, [image, blotches(4)])
    assert own >= 1.5 > other


def test_the_illustration_tints_the_painted_cells_that_agree():
    picture = bands("red", "yellow", "white")
    probe = GRID.probe_paint(drawing_of(bands("red", "blue", None)), context_of(GRID, EXACTLY))
    (layer,) = GRID.illustrate(probe, rows_of(GRID, picture)[0], picture).values()
    agreeing, differing, blank = (layer.getpixel((x, 16))[3] for x in (48, 176, 336))
    assert agreeing > 100
    assert differing == blank == 0


def test_a_library_answers_paintings_from_the_first_add(library, photos, without_models):
    for seed in range(12):
        save(photos / f"{seed}.png", seed)
    library.add(photos)
    assert names(library.search(Paint(remembered(blotches(7), 0)), k=1)) == ["7.png"]
