import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight import Example, InputError, Library, LimitError, NotFoundError, Text
from findsight.encoders.models import Encoders
from tests.support import names, save, shape


@pytest.mark.parametrize(
    ("words", "name"),
    [("a red circle", "a1.jpg"), ("a blue square", "a2.jpg"), ("ein grünes Dreieck", "b1.png")],
)
def test_a_description_finds_a_picture_that_has_no_such_words(shapes, words, name):
    assert names(shapes.search(words, k=1)) == [name]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("harbour", "a2.jpg"),
        ("old harbour at dusk", "a1.jpg"),
        ("ms 0042/7", "a2.jpg"),
        ("dsc0042", "DSC0042.jpg"),
        ("LODZ", "a1.jpg"),
        ("東京", "b1.png"),
    ],
)
def test_catalogue_words_find_a_picture_whatever_it_shows(shapes, words, name):
    [hit] = shapes.search(words, k=1)
    assert hit.path.name == name
    assert hit.score >= 0.5


def test_an_exact_title_beats_the_picture_that_shows_the_words(library, photos):
    save(photos / "1.jpg", shape("red", "circle"))
    save(photos / "2.jpg", shape("blue", "square"))
    library.add(photos)
    library.edit(library.search(where="name:2")[0].id, {"title": "A red circle"})
    assert names(library.search("a red circle")) == ["2.jpg", "1.jpg"]


def test_small_words_in_a_title_do_not_outrank_what_is_shown(shapes):
    assert names(shapes.search("look at a blue square", k=1)) == ["a2.jpg"]


def test_a_misspelt_word_gets_a_suggestion_but_an_ordinary_one_does_not(shapes):
    assert shapes.search("old habrour").suggestion == "old harbour"
    assert shapes.search("dust").suggestion is None


def test_every_form_of_an_example_finds_its_own_picture(shapes):
    [own] = shapes.search(where="name:b1")
    data = own.path.read_bytes()
    image = Image.open(io.BytesIO(data))
    for source in (own, own.id, own.path, str(own.path), data, image, np.asarray(image)):
        [hit] = shapes.search(Example(source), k=1)
        assert hit.id == own.id
        assert hit.score > 0.98


def test_a_copy_of_a_file_in_the_library_is_searched_for_without_a_model(shapes, tmp_path):
    [own] = shapes.search(where="name:b1")
    (copy := tmp_path / "copy.png").write_bytes(own.path.read_bytes())
    with Library(shapes.path) as opened, pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoders, "named", None)
        assert opened.search(Example(copy)) == shapes.search(Example(own))


def test_a_hit_of_another_library_stands_for_its_file(shapes, library, photos):
    save(photos / "0.jpg", 1)
    save(photos / "1.jpg", shape("green", "triangle"))
    library.add(photos)
    [foreign] = library.search(where="name:1")
    assert names(shapes.search(Example(foreign), k=1)) == ["b1.png"]


def test_an_unrelated_picture_scores_low_although_it_ranks_first(library, photos):
    save(photos / "only.jpg", shape())
    library.add(photos)
    minutes = Image.new("RGB", (240, 320), "white")
    ImageDraw.Draw(minutes).text((10, 10), "Minutes of the annual meeting\n" * 18, "black")
    for query in ("a dog running on a beach", Example(minutes)):
        [hit] = library.search(query)
        assert 0 <= hit.score < 0.4


def test_a_score_ignores_k_offset_and_where(shapes):
    query = Text("harbour") + 0.5 * Example(shape())
    everything = shapes.search(query)
    for rank, hit in enumerate(everything):
        assert shapes.search(query, k=1, offset=rank) == [hit]
        assert shapes.search(query, where=f"id:{hit.id}") == [hit]
    assert shapes.search(query, offset=5) == []


def test_operators_combine_queries(shapes):
    red, square = Text("something red"), Text("a square")
    assert names(shapes.search(red & square, k=1)) == ["c1.jpg"]
    assert names(shapes.search(red + np.float32(1) * square, k=1)) == ["c1.jpg"]
    assert names(shapes.search(red - square, k=1)) == ["a1.jpg"]
    either = Example(shape("green", "triangle")) | Example(shape("blue", "square"))
    assert set(names(shapes.search(either, k=2))) == {"a2.jpg", "b1.png"}


def test_subtracting_never_raises_a_score(shapes):
    alone = {hit.id: hit.score for hit in shapes.search("a dog")}
    assert all(hit.score <= alone[hit.id] for hit in shapes.search(Text("a dog") - Text("a war")))


def test_min_score_sorting_and_facets_keep_to_the_good_matches(shapes):
    assert names(shapes.search("harbour", min_score=0.5)) == ["a2.jpg", "a1.jpg"]
    by_date = shapes.search("harbour", sort="date", facets=["folder"])
    assert (names(by_date), by_date.total) == (["a1.jpg", "a2.jpg"], 2)
    assert [(facet.value, facet.count) for facet in by_date.facets["folder"]] == [("2019", 2)]


def test_vectors_are_unit_embeddings_by_item(shapes):
    ids, vectors = shapes.vectors("subject")
    assert ids.tolist() == sorted(hit.id for hit in shapes.search())
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)


def test_an_open_library_sees_what_another_commits(library, photos):
    assert library.search("a red circle") == []
    with Library(library.path) as other:
        other.add(save(photos / "1.jpg", shape()))
    assert names(library.search("a red circle")) == ["1.jpg"]


def deeply_nested():
    query = Text("a")
    for _ in range(20):
        query = (query | Text("b")) & Text("c")


@pytest.mark.parametrize(
    ("attempt", "error"),
    [
        (lambda library: library.search("a", k=-1), InputError),
        (lambda library: library.search("a", k=10**9), LimitError),
        (lambda library: library.search("a", min_score=7), InputError),
        (lambda library: library.search("a" * 10_001), LimitError),
        (lambda library: library.search(shape()), InputError),
        (lambda library: library.search(Example(b"no picture")), InputError),
        (lambda library: library.search(Example("missing.jpg")), NotFoundError),
        (lambda library: library.search(Example(999)), NotFoundError),
        (lambda library: float("nan") * Text("a"), InputError),
        (lambda library: deeply_nested(), LimitError),
    ],
)
def test_bad_input_is_refused(shapes, attempt, error):
    with pytest.raises(error):
        attempt(shapes)


def test_scores_stay_numbers_under_an_enormous_weight(shapes):
    circle, square = (Example(shapes.search(where=f"name:{name}")[0]) for name in ("a1", "a2"))
    hits = shapes.search(circle - 1e300 * square)
    assert len(hits) == 5
    assert all(0 <= hit.score <= 1 for hit in hits)
