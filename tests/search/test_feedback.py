import itertools

import numpy as np
import pytest

from findsight import Colour, Example, InputError, Library, LimitError, NotFoundError, Sketch, Text
from findsight.search import ranking
from findsight.search.reweighing import on_simplex
from tests.fronts import printed
from tests.support import ids_by_name, names, outline, save, shape

COLOURS = "red", "green", "blue", "yellow"
FORMS = "circle", "square", "triangle"
METHODS = "learn", "move", "expand", "reweigh", "hide"


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    """Every colour in every form, named by two digits so that words tell nothing."""
    folder = tmp_path_factory.mktemp("grid")
    for (c, colour), (f, form) in itertools.product(enumerate(COLOURS), enumerate(FORMS)):
        save(folder / "pictures" / f"{c}{f}.png", shape(colour, form))
    with Library(folder / "library") as library:
        library.add(folder / "pictures")
        yield library


@pytest.fixture(scope="module")
def id_of(grid):
    ids = ids_by_name(grid)
    return lambda *codes: [ids[f"{code}.png"] for code in codes]


@pytest.mark.parametrize("feedback", METHODS)
@pytest.mark.parametrize(
    "query",
    ["a shape", Example(shape()), Sketch(outline()), Colour("red"), Text("red") & Text("round")],
    ids=["text", "example", "sketch", "colour", "both"],
)
def test_the_relevant_lead_and_the_irrelevant_leave(grid, id_of, query, feedback):
    hits = grid.search(query, relevant=id_of("22"), irrelevant=id_of("00"), feedback=feedback)
    assert (names(hits)[0], hits.total) == ("22.png", 11)
    assert "00.png" not in names(hits)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_the_same_words_learn_a_colour_or_a_form(grid, id_of):
    blue = grid.search("a shape", relevant=id_of("20", "21"), irrelevant=id_of("00", "11", "32"))
    square = grid.search("a shape", relevant=id_of("01", "21"), irrelevant=id_of("00", "22"))
    assert names(blue)[2] == "22.png"
    assert set(names(square)[2:4]) == {"11.png", "31.png"}


def test_one_mark_leaves_its_kin_among_the_good_matches(grid, id_of):
    good = grid.search("a triangle", relevant=id_of("02"), irrelevant=id_of("00"), min_score=0.5)
    assert sorted(names(good)) == ["02.png", "12.png", "22.png", "32.png"]


@pytest.mark.parametrize("feedback", ["learn", "move", "expand"])
def test_marks_alone_are_a_query(grid, id_of, feedback):
    hits = grid.search(relevant=id_of("02", "12"), irrelevant=id_of("00"), feedback=feedback, k=4)
    assert all(name.endswith("2.png") for name in names(hits))


def test_negatives_alone_favour_what_was_passed_over(grid, id_of):
    query = Example(id_of("00")[0])
    before = grid.search(query)
    spared, rejected = before[:2], before[2:4]
    after = {hit.id: hit.score for hit in grid.search(query, irrelevant=rejected)}
    assert after[spared[1].id] > spared[1].score
    assert after[before[-1].id] < before[-1].score
    assert len(grid.search(irrelevant=rejected)) == 10


def test_a_filter_changes_no_score_and_binds_the_relevant_too(grid, id_of):
    for marks in ({"relevant": id_of("00")}, {"irrelevant": id_of("00")}):
        whole = {hit.id: hit.score for hit in grid.search("a shape", **marks)}
        some = grid.search("a shape", where="name:1*", **marks)
        assert sorted(names(some)) == ["10.png", "11.png", "12.png"]
        assert [hit.score for hit in some] == [whole[hit.id] for hit in some]


@pytest.mark.parametrize("query", ["a shape", Sketch(outline()), None])
def test_the_scan_finds_what_exact_scoring_does(grid, id_of, monkeypatch, query):
    marks = {"relevant": id_of("20", "21"), "irrelevant": id_of("00"), "k": 3}
    expected = grid.search(query, exact=True, **marks)
    monkeypatch.setattr(ranking, "_is_small", lambda *_: False)
    monkeypatch.setattr("findsight.search.feedback._DEPTH_OF_A_LEADER", 6)
    assert grid.search(query, **marks) == expected


def test_reweighing_moves_weight_to_the_descriptor_that_agrees(grid, id_of):
    example = Example(id_of("00")[0], using=["subject", "colour_grid"])
    for_red = {"relevant": id_of("01", "02"), "irrelevant": id_of("10", "20")}
    for_round = {"relevant": id_of("10", "20"), "irrelevant": id_of("01", "02")}
    red, round = (grid.search(example, feedback="reweigh", **m) for m in (for_red, for_round))
    assert red.weights["example"]["colour_grid"] > 0.5 > round.weights["example"]["colour_grid"]
    assert sum(red.weights["example"].values()) == pytest.approx(1, abs=0.01)
    again = grid.search(
        Example(example.source, using=red.weights["example"]), **for_red, feedback="hide"
    )
    assert again == red


@pytest.mark.parametrize("feedback", ["learn", "reweigh"])
def test_a_target_draws_a_hit_up_or_down(grid, id_of, feedback):
    example, [far] = Example(id_of("00")[0], using=["subject", "colour_grid"]), id_of("20")

    def rank(**marks):
        return [hit.id for hit in grid.search(example, feedback=feedback, **marks)].index(far)

    assert rank(targets={far: 0.01}) >= rank() >= rank(targets={far: 0.99})
    assert rank(targets={far: 0.01}) > rank(targets={far: 0.99})


def test_weights_on_the_simplex_recover_a_mixture():
    strengths = np.random.default_rng(0).normal(size=(200, 3))
    found = on_simplex(strengths, strengths @ [0.7, 0.3, 0], np.full(3, 1 / 3))
    assert found == pytest.approx([0.7, 0.3, 0], abs=0.01)


def test_marks_may_be_hits_and_may_outlive_their_items(library, photos):
    for seed in range(3):
        save(photos / f"{seed}.png", seed)
    library.add(photos)
    gone, kept, _ = library.search()
    library.remove(gone.path)
    assert library.search("colours", relevant=[gone, kept])[0].id == kept.id
    assert library.search("colours", relevant=kept)[0].id == kept.id


@pytest.mark.parametrize(
    ("marks", "error", "words"),
    [
        ({"relevant": [10**6]}, NotFoundError, "no item"),
        ({"relevant": ["a.jpg"]}, InputError, "hits or their ids"),
        ({"relevant": [2], "irrelevant": [2]}, InputError, "both"),
        ({"irrelevant": range(1, 3000)}, LimitError, "2,000"),
        ({"targets": {2: 7}}, InputError, "0 to 1"),
        ({"feedback": "guess"}, InputError, "learn"),
        ({"diverse": True, "sort": "date"}, InputError, "choose one"),
    ],
)
def test_bad_marks_are_named(grid, marks, error, words):
    with pytest.raises(error, match=words):
        grid.search("a shape", **marks)


def test_shares_tell_which_part_made_the_score(grid, id_of):
    def shares(query, **marks):
        reasons = grid.explain(query, id_of("00")[0], **marks)
        assert sum(abs(reason.share) for reason in reasons) == pytest.approx(1)
        return [reason.share for reason in reasons]

    own, other = Text("a red circle"), Text("a blue square")
    assert shares(own | other) == [1, 0]
    assert shares(own & other)[0] == 0
    wanted, unwanted = shares(own - 0.3 * Text("a circle"))
    assert wanted > 0 > unwanted
    assert shares(other, relevant=id_of("10", "01"))[-1] > 0.5


def test_keywords_have_their_own_share(shapes):
    [hit] = shapes.search("MS-0042/7", k=1)
    assert max(shapes.explain("MS-0042/7", hit.id), key=lambda r: r.share).descriptor == "keywords"


def test_diverse_hits_put_off_repeats_and_still_page(library, photos):
    for number in range(3):
        save(photos / f"same{number}.png", shape("red", "circle", (320 + number, 240)))
    save(photos / "other.png", shape("orange", "circle"))
    library.add(photos)
    query = "a circle"
    assert set(names(library.search(query, diverse=True, k=2))) & {"other.png"}
    whole = library.search(query, diverse=True)
    assert whole[2:] == library.search(query, diverse=True, offset=2)
    assert sorted(whole, key=lambda hit: -hit.score) == library.search(query)


def test_the_command_takes_marks(grid, id_of):
    [relevant, irrelevant] = id_of("22", "00")
    marks = "--relevant", relevant, "--irrelevant", irrelevant
    found = printed(grid, "search", "--colour", "red", *marks, "--json")
    assert (found["hits"][0]["id"], found["total"]) == (relevant, 11)


def test_the_command_takes_targets_and_explains(grid, id_of):
    [far] = id_of("22")
    query = "--colour", "red", "--target", far, 0.9, "--json"
    expected = grid.search(Colour("red"), targets={far: 0.9})
    assert [hit["id"] for hit in printed(grid, "search", *query)["hits"]] == [
        hit.id for hit in expected
    ]
    assert [reason["part"] for reason in printed(grid, "explain", far, *query)] == [
        "colour",
        "marks",
    ]


def test_raising_one_hit_keeps_the_good_matches(grid, id_of):
    good = names(grid.search("a triangle", targets={id_of("00")[0]: 0.9}, min_score=0.5))
    assert {"02.png", "12.png", "22.png", "32.png"} <= set(good)
