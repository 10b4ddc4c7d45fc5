import numpy as np
import pytest

from findsight import InputError, LimitError, NotFoundError
from findsight.catalogue.values import Source, set_fields
from findsight.descriptors.calibration import SAME
from findsight.tasks.labels.voting import Poll, fitted_weights, weights_by_distance
from tests.support import save, shape


def guess(library, id, field, value):
    with library._store.catalogue.write() as db:
        set_fields(db, id, Source.GUESS, {field: [value]})


def test_one_near_neighbour_beats_two_far_ones_only_by_distance():
    strengths, ballots = SAME - np.array([0.1, 0.2, 0.2]), [["near"], ["far"], ["far"]]
    assert weights_by_distance(strengths, "distance") == pytest.approx([4 / 6, 1 / 6, 1 / 6])
    for vote, winner in (("distance", "near"), ("steep", "near"), ("plain", "far")):
        assert Poll(ballots, [1, 1, 1], weights_by_distance(strengths, vote)).labels[0] == winner
    assert weights_by_distance(np.array([SAME, 1]), "steep") == pytest.approx([1, 0])


def test_a_tie_goes_to_the_nearest():
    assert Poll([["b"], ["a"], ["c"]], [1, 1, 1], [1 / 3] * 3).labels == ["b", "a", "c"]


def test_in_the_fitted_vote_a_burst_of_shots_has_one_voice():
    picture, other, burst = np.array([0.55, 0.5, 0.67]), np.eye(3)[0], np.eye(3)[1]
    neighbours = np.array([other, *[burst] * 7]) * 2
    strengths, ballots = neighbours @ picture * 2, ["other", *["burst"] * 7]
    weights = fitted_weights(strengths, neighbours @ neighbours.T, ballots)
    assert weights.sum() == pytest.approx(1)
    assert weights[0] > 0.5 > weights_by_distance(strengths / 2, "distance")[0]


@pytest.mark.parametrize("vote", [None, "steep", "distance", "plain"])
def test_pictures_get_the_label_of_their_neighbours(clusters, vote):
    clusters.label("animal", "owl", "hawk", "trout")
    found = clusters.labels.suggest(field="animal", where="id:..30", vote=vote)
    assert [one.label for one in found] == ["owl"] * 5 + ["hawk"] * 5 + ["trout"] * 5
    assert (found.total, found.labelled) == (15, 15)
    assert min(one.confidence for one in found) > 0.8
    assert clusters.classify(32, field="animal", vote=vote).confidence < 0.1
    assert "animal" not in clusters.item(6).fields


def test_the_neighbours_are_the_evidence(clusters):
    clusters.label("animal", "owl", "hawk", "trout")
    result = clusters.classify(31, field="animal", k=12)
    assert {one.label for one in result.candidates[:2]} == {"owl", "hawk"}
    assert result.confidence < 0.75
    scores = [voter.score for voter in result.neighbours]
    assert (len(scores), scores) == (12, sorted(scores, reverse=True))
    assert sum(voter.weight for voter in result.neighbours) == pytest.approx(1)
    assert all(voter.labels == [voter.fields["animal"]] for voter in result.neighbours)
    assert clusters.classify(31, field="animal", among="NOT animal:owl").label == "hawk"


def test_neither_the_item_itself_nor_a_guess_votes(clusters):
    clusters.label("animal", "owl", "hawk", "trout")
    clusters.edit(21, {"animal": "mistake"})
    for id in range(26, 31):
        guess(clusters, id, "animal", "guess")
    result = clusters.classify(clusters.item(21), field="animal", k=33)
    assert result.label == "trout"
    assert {21, 26, 30}.isdisjoint(voter.id for voter in result.neighbours)
    clusters.edit(1, {"alone": "yes"})
    assert clusters.classify(1, field="alone").label is None


def test_each_of_several_values_has_a_vote_whatever_its_case(clusters):
    for id, tags in {1: ["Bird", "owl"], 2: ["bird", "brown"], 3: ["bird"], 21: ["fish"]}.items():
        clusters.edit(id, {"tag": tags})
    result = clusters.classify(6, field="tags")
    assert (result.label, round(result.confidence)) == ("bird", 1)
    assert {"owl", "brown"} <= {one.label for one in result.candidates}


def test_suggestions_come_in_pages(clusters):
    clusters.label("animal", "owl", "hawk", "trout")
    page = clusters.labels.suggest(field="animal", after=8, limit=3)
    assert ([one.item.id for one in page], page.total) == ([9, 10, 16], 18)
    assert len(clusters.labels.suggest(field="animal", relabel=True)) == 33


def test_accepting_never_overwrites_unasked_and_can_be_withdrawn(clusters):
    clusters.label("animal", "owl", "hawk", "trout")
    guess(clusters, 7, "animal", "guess")
    found = clusters.labels.suggest(field="animal")
    clusters.edit(6, {"animal": "eagle"})  # while the suggestions were being looked at
    saved = clusters.labels.accept(found, min_confidence=0.8)
    assert saved.kept == [6]
    assert saved.written == [7, 8, 9, 10, *range(16, 21), *range(26, 31), 33]
    assert [clusters.item(id).fields.get("animal") for id in (6, 7, 32)] == ["eagle", "owl", None]
    assert 8 in [voter.id for voter in clusters.classify(1, field="animal").neighbours]

    assert clusters.labels.withdraw(found).written == saved.written
    assert [clusters.item(id).fields.get("animal") for id in (6, 8)] == ["eagle", None]
    assert clusters.labels.accept(found[0], replace=True).written == [6]
    assert clusters.item(6).fields["animal"] == "owl"


def test_a_tag_joins_those_of_the_file_which_count_again_once_it_is_withdrawn(clusters):
    def file_says(*tags):
        with clusters._store.catalogue.write() as db:
            set_fields(db, 1, Source.FILE, {"tag": tags})

    file_says("old")
    assert clusters.labels.accept({1: "owl"}, field="tag").written == [1]
    assert clusters.labels.accept({1: "Owl"}, field="tag").written == []
    assert clusters.item(1).fields["tag"] == ["old", "owl"]
    assert clusters.labels.withdraw({1: "old"}, field="tag").kept == [1]
    assert clusters.labels.withdraw({1: "owl"}, field="tag").written == [1]
    file_says("new")
    assert clusters.item(1).fields["tag"] == ["new"]


@pytest.mark.parametrize(
    ("choices", "error", "message"),
    [
        ({"field": "animl"}, InputError, "did you mean animal"),
        ({"field": "tag"}, InputError, "no picture has a value for tag"),
        ({"k": 0}, InputError, "1 or more"),
        ({"k": 501}, LimitError, "at most 500"),
        ({"vote": "loud"}, InputError, "one of fitted"),
        ({"vote": "fitted", "using": "layout"}, InputError, "needs embeddings"),
        ({"using": "distortion"}, InputError, "switched off"),
        ({"sure": float("nan")}, InputError, "between 0 and 1"),
        ({"supercode": 2}, InputError, "needs paths or codes"),
        ({"words": "cat"}, InputError, "a list of labels"),
        ({"words": [" "]}, InputError, "not empty"),
    ],
    ids=str,
)
def test_a_refusal_names_its_cause(clusters, choices, error, message):
    clusters.label("animal", "owl", "hawk")
    with pytest.raises(error, match=message):
        clusters.classify(6, **{"field": "animal"} | choices)


def test_nothing_is_saved_if_any_of_it_is_wrong(clusters):
    with pytest.raises(NotFoundError):
        clusters.labels.accept({1: "owl", 999: "owl"}, field="animal")
    with pytest.raises(InputError, match="never moved"):
        clusters.labels.accept({1: "owl"}, field="folder")
    with pytest.raises(InputError, match="name the field"):
        clusters.labels.accept({1: "owl"})
    assert "animal" not in clusters.item(1).fields


@pytest.mark.parametrize("using", [None, "distortion"])
def test_an_inbox_is_sorted_by_the_other_folders(sorted_shapes, using):
    found = sorted_shapes.labels.suggest(sorted_shapes.top / "inbox", using=using)
    assert sorted((one.path.name.split()[0], one.label) for one in found) == [
        *[("circle", "round")] * 2,
        *[("triangle", "pointed")] * 2,
    ]


def test_an_indexed_file_does_not_vote_for_itself(sorted_shapes):
    file = sorted_shapes.top / "forms/round/red.png"
    result = sorted_shapes.classify(str(file), field="path", among="path:forms", sure=0)
    assert (result.label, result.item.path) == ("forms/round", file)
    assert file not in [voter.path for voter in result.neighbours]


def test_files_outside_the_library_are_labelled_but_cannot_be_accepted(sorted_shapes, photos):
    save(photos / "deep/a.png", shape("black", "triangle", (64, 48)))
    (photos / "broken.jpg").write_bytes(b"no picture")
    (photos / "notes.txt").touch()
    broken, found = sorted_shapes.labels.suggest(photos, among="path:forms", using="distortion")
    assert (broken.label, broken.path.name, bool(broken.problem)) == (None, "broken.jpg", True)
    assert (found.label, found.item) == ("pointed", None)
    with pytest.raises(InputError, match="not in the library"):
        sorted_shapes.labels.accept(found, field="tag")


def test_words_need_no_examples(sorted_shapes):
    words = ["form/circle", "form/triangle"]
    found = sorted_shapes.labels.suggest(where="folder:inbox", words=words)
    assert [one.label for one in found] == [f"form/{one.path.name.split()[0]}" for one in found]
    assert len(found) == 4
    assert sorted_shapes.classify(found[0].item, words=["horse"]).confidence < 0.3


@pytest.mark.parametrize("field", ["two words", "width", "\ud800"])
def test_a_field_that_cannot_be_written_is_refused_before_any_work(library, field):
    with pytest.raises(InputError, match="cannot"):
        library.labels.accept({}, field=field)
