"""What the search adds around the descriptors: poses, areas, weights, fusion and explanations."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight import Colour, Example, InputError, Library, LimitError, Paint, Sketch, Text
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.models import Encoders
from tests.support import names, outline, save, shape

LEFT, RIGHT, TOP = (0, 0, 0.5, 1), (0.5, 0, 0.5, 1), (0, 0, 1, 0.5)


def painting(**areas):
    """Colours by area, on transparency."""
    image = Image.new("RGBA", (200, 200))
    for colour, (x, y, width, height) in areas.items():
        box = 200 * x, 200 * y, 200 * (x + width), 200 * (y + height)
        ImageDraw.Draw(image).rectangle(box, colour)
    return image


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flags")
    for name, areas in {
        "red-blue": {"red": LEFT, "blue": RIGHT},
        "red-green": {"red": LEFT, "green": RIGHT},
        "yellow-black": {"yellow": LEFT, "black": RIGHT},
    }.items():
        save(folder / f"pictures/{name}.png", painting(**areas))
    with Library(folder / "library") as library:
        library.add(folder / "pictures")
        library.descriptors.enable("hsv_histogram")
        yield library


def scores(hits):
    return {hit.path.stem: hit.score for hit in hits}


def test_a_sketch_finds_its_shape_as_a_picture_or_as_strokes(shapes):
    assert names(shapes.search(Sketch(outline("triangle")), k=1)) == ["b1.png"]
    strokes = [[(160, 40), (229, 160), (91, 160), (160, 40)]]
    assert names(shapes.search(Sketch(strokes, canvas=(320, 240)), k=1)) == ["b1.png"]


def test_a_sketch_combines_with_words_colour_and_filters(shapes):
    square = Sketch(outline("square"))
    assert names(shapes.search(square + Text("red"), k=1)) == ["c1.jpg"]
    assert names(shapes.search(square + Colour({"blue": 0.15}), k=1)) == ["a2.jpg"]
    assert names(shapes.search(square, where="has:date", k=1)) == ["a2.jpg"]


@pytest.mark.parametrize(
    ("switch", "areas"),
    [
        ("mirror", {"black": LEFT, "yellow": RIGHT}),
        ("rotation", {"black": (0, 0, 1, 1), "yellow": TOP}),
    ],
)
def test_a_switch_lets_the_picture_be_mirrored_or_turned(flags, switch, areas):
    strict, loose = (
        scores(flags.search(Paint(painting(**areas), **{switch: on})))["yellow-black"]
        for on in (False, True)
    )
    assert strict < 0.5 < loose


def test_an_unknown_area_is_ignored_and_an_unwanted_one_counts_against(flags):
    patches = painting(red=LEFT, blue=RIGHT)
    assert names(flags.search(Paint(patches), k=1)) == ["red-blue.png"]
    unknown = scores(flags.search(Paint(patches, unknown=[RIGHT])))
    assert unknown["red-green"] == pytest.approx(unknown["red-blue"], abs=0.05)
    unwanted = scores(flags.search(Paint(patches, unwanted=[RIGHT])))
    assert unwanted["red-green"] > 0.5 > unwanted["red-blue"]


def test_a_wholly_unwanted_drawing_only_lowers_scores(flags):
    words = Text("a giraffe")
    alone = scores(flags.search(words))
    query = words + Paint(painting(blue=RIGHT), unwanted=[RIGHT])
    hits = flags.search(query)
    assert all(score <= alone[name] for name, score in scores(hits).items())
    assert names(hits)[-1] == "red-blue.png"
    assert [reason.part for reason in flags.explain(query, hits[0].id)] == [
        "text",
        "unwanted paint",
    ]


def test_a_painting_saved_on_white_is_the_same_painting(flags):
    patches = painting(yellow=LEFT)
    on_white = Image.alpha_composite(Image.new("RGBA", patches.size, "white"), patches)
    expected = scores(flags.search(Paint(patches)))
    assert scores(flags.search(Paint(on_white.convert("RGB")))) == pytest.approx(expected, abs=0.05)


def test_rank_fusion_makes_no_good_match_of_what_merely_ranks_first(flags):
    example = Example(painting(magenta=LEFT, cyan=RIGHT), using=["hsv_histogram"], fuse="rank")
    assert flags.search(example)[0].score < 0.5


def test_a_colour_is_found_by_name_by_code_or_with_shares(flags):
    for palette in ("yellow", "#ff0", "FFFF00", (255, 255, 0), {"yellow": 50, "black": 50}):
        assert names(flags.search(Colour(palette), k=1)) == ["yellow-black.png"]


def test_descriptors_are_weighed_by_score_or_by_rank(flags):
    example = painting(blue=LEFT, red=RIGHT)

    def logit(using):
        score = scores(flags.search(Example(example, using=using)))["red-blue"]
        return np.log(score / (1 - score))

    blend = (3 * logit("hsv_histogram") + logit("colour_grid")) / 4
    assert logit({"hsv_histogram": 3, "colour_grid": {"weight": 1}}) == pytest.approx(blend, 1e-3)
    ranked = Example(
        painting(red=LEFT, blue=RIGHT), using={"hsv_histogram": 1, "subject": 1}, fuse="rank"
    )
    hits = flags.search(ranked)
    assert names(hits) == ["red-blue.png", "red-green.png", "yellow-black.png"]
    assert flags.search(ranked, where="name:yellow") == hits[2:]


def test_estimates_choose_what_is_scored_past_the_depth(flags, monkeypatch):
    query = Paint(painting(yellow=LEFT))
    expected = flags.search(query, k=1, exact=True)
    monkeypatch.setattr(type(descriptor_named("colour_grid")), "depth", 2)
    hits = flags.search(query, k=1)
    assert (hits, hits.total) == (expected, 3)


def test_a_hit_is_explained_by_each_descriptor_with_layers(shapes):
    query = Sketch(outline("triangle")) + Text("green")
    reasons = shapes.explain(query, shapes.search(query, k=1)[0].id)
    by_name = {(reason.part, reason.descriptor): reason for reason in reasons}
    assert by_name["text", "subject"].weight == 1
    assert sum(reason.weight for reason in reasons if reason.part == "sketch") == pytest.approx(1)
    [layer] = by_name["sketch", "layout"].layers.values()
    assert np.asarray(Image.open(io.BytesIO(layer)))[..., 3].any()


def test_a_traced_photo_finds_itself(shapes):
    tracing = shapes.trace(Example(shape("green", "triangle")))
    assert names(shapes.search(Sketch(tracing.strokes, canvas=tracing.canvas), k=1)) == ["b1.png"]


def test_a_descriptor_is_back_filled_without_the_originals_and_freed_again(library, photos):
    library.add(save(photos / "a.jpg", shape()).parent)
    (photos / "a.jpg").unlink()
    before = set((library.path / "descriptors").iterdir())
    with pytest.raises(InputError, match="--enable correlogram"):
        library.search(Example(shape(), using="correlogram"))
    library.descriptors.enable("correlogram")
    assert names(library.search(Example(shape(), using="correlogram"), min_score=0.9)) == ["a.jpg"]
    library.descriptors.disable("correlogram")
    assert set((library.path / "descriptors").iterdir()) == before


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (Sketch(Image.new("RGB", (90, 90), "white")), "canvas is empty"),
        (Sketch([], canvas=(90, 90)), "canvas is empty"),
        (Paint(painting()), "canvas is empty"),
        (Paint(painting(red=LEFT), unknown=[(0, 0, 1, 1)]), "canvas is empty"),
        (Sketch([[(0, 0), (9, 9)]]), "canvas="),
        (Paint(painting(red=LEFT), unknown=[(0, 0, 90, 90)]), "shares of the canvas"),
        (Paint(Image.new("RGB", (90, 90), "white")), "canvas is empty"),
        (Paint(painting(red=LEFT), unknown=None), "shares of the canvas"),
        (Colour(["red", "blue"]), "dict of colours"),
        (Colour("bleu"), "not a colour"),
        (Colour({"red": -1}), "share above 0"),
        (Sketch(outline(), using="layuot"), "did you mean layout"),
        (Sketch(outline(), using="hsv_histogram"), "but not sketch"),
        (Example(shape(), using={"subject": -1}), "weight of subject"),
        (Example(shape(), using={"subject": 0}), "no descriptor"),
        (Example(shape(), using={"hsv_histogram": {"distanse": 1}}), "did you mean distance"),
        (Example(shape(), using={"hsv_histogram": {"distance": "far"}}), "hsv_histogram distance"),
    ],
)
def test_bad_input_is_refused_with_its_cause(flags, query, cause):
    with pytest.raises(InputError, match=cause):
        flags.search(query)


def test_an_oversized_sketch_is_refused_before_a_model_is_loaded(shapes, monkeypatch):
    monkeypatch.setattr(Encoders, "named", None)
    with pytest.raises(LimitError, match="10,000 strokes"):
        shapes.search(Sketch([[(0, 0)]] * 10_001, canvas=(90, 90)))
