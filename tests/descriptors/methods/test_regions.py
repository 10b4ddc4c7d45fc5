import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight import Example, Paint
from findsight.core.tolerance import Tolerance
from findsight.descriptors.methods.regions import WEIGHT_SETS, RegionOptions, Regions
from tests.descriptors.probing import bands, context_of, drawing_of, painted, rows_of
from tests.support import names, save

REGIONS = Regions()


def discs(background, **places):
    """`places` gives each colour's x."""
    image = Image.new("RGB" if background else "RGBA", (200, 150), background or 0)
    for colour, x in places.items():
        ImageDraw.Draw(image).circle((x, 75), 24, colour)
    return image


@pytest.mark.parametrize(
    "options",
    [
        *({"weights": name} for name in WEIGHT_SETS),
        {"matching": "within_level"},
        {"matching": "across_levels"},
        {"penalty_from": "nearest"},
        {"penalty_from": "constant"},
        {"axes": "deviations"},
    ],
    ids=str,
)
def test_an_incomplete_painting_finds_the_picture_that_holds_its_regions(options):
    pictures = [discs("white", red=40, blue=160), discs("white", red=160), discs("white", blue=40)]
    right, *wrong = painted(REGIONS, discs(None, red=40), pictures, **options)
    assert right > 1.5 > max(wrong)


def test_without_a_weight_for_position_a_shape_is_found_anywhere():
    pictures = [discs("white", red=160), discs("white", blue=40)]
    moved, other = painted(REGIONS, discs(None, red=40), pictures, weights=(1, 0, 1, 1))
    assert moved > 1.5 > other


def test_two_painted_regions_cannot_share_one():
    painting, pictures = discs(None, red=70, crimson=130), [discs("white", red=100)]
    options = {"weights": (1, 0, 0, 0), "penalty_from": "constant"}
    assert painted(REGIONS, painting, pictures, **options)[0] < 0.7
    assert painted(REGIONS, painting, pictures, matching="within_level", **options)[0] > 1.5


def test_empty_blank_canvas_is_a_white_region():
    pictures = [discs("white", red=40), discs("green", red=40)]
    assert np.ptp(painted(REGIONS, discs(None, red=40), pictures)) < 0.05
    white, green = painted(REGIONS, discs(None, red=40), pictures, Tolerance(blank="empty"))
    assert white > green + 0.5


def test_the_illustration_outlines_all_regions_and_tints_those_that_matched():
    picture = discs("white", red=40, blue=160)
    probe = REGIONS.probe_paint(drawing_of(discs(None, red=40)), context_of(REGIONS))
    layer = REGIONS.illustrate(probe, rows_of(REGIONS, picture)[0], picture)["Regions"]
    alpha = np.asarray(layer)[75, :, 3]
    assert alpha[40] > 0 == alpha[100] == alpha[160]
    assert alpha[130:142].max() == 255


@pytest.mark.parametrize(
    "options",
    [{"weights": (0, 0, 0, 0)}, {"weights": (1, -1, 1, 1)}, {"threshold": 0}, {"penalty": np.nan}],
)
def test_options_out_of_range_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        RegionOptions(**options)


def test_once_switched_on_it_answers_paintings_and_examples(library, photos, without_models):
    save(photos / "a.png", bands("navy", "tan"))
    path = save(photos / "b.png", discs("white", red=40))
    library.add(photos)
    library.descriptors.enable("regions")
    using = {"regions": {"weights": [1, 2, 2, 1], "threshold": 1}}
    for query in Paint(discs(None, red=45), using=using), Example(path, using="regions"):
        assert names(library.search(query)) == ["b.png", "a.png"]
