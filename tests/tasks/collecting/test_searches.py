import numpy as np
import pytest

from findsight import Colour, Example, FilterError, InputError, Paint, Sketch, Text
from tests.support import outline, save, shape


def test_every_kind_of_query_comes_back_without_its_files(kept, ids, tmp_path):
    example = save(tmp_path / "example.jpg", shape("blue", "square"))
    lines = save(tmp_path / "lines.png", outline("triangle"))
    strokes = np.array([[(10, 10), (90, 10), (90, 70), (10, 10)]])
    searches = {
        "words": ("a red circle", {"where": "has:date", "min_score": 0.01}),
        "pictures": (
            (Example(example, using={"subject": np.float32(1)}) | Example(kept.item(ids["tower"])))
            - 0.3 * Text("red"),
            {"exact": True},
        ),
        "drawings": (
            Sketch(strokes, canvas=(100, 80), size=False, unknown=[(0, 0, 0.2, 0.2)])
            & Paint(np.asarray(shape())) + Colour({(255, 0, 0): 0.3, "white": 0.5}),
            {},
        ),
        "detail": (Example(example, box=(60, 30, 200, 180)), {"min_score": np.float32(0)}),
        "paper": (Sketch(lines), {}),
        "marks": (None, {"relevant": kept.item(ids["blue"]), "targets": {ids["tower"]: 0.2}}),
        "listing": (None, {"sort": "date", "irrelevant": [np.int64(ids["blue"])]}),
    }
    expected = {}
    for name, (query, options) in searches.items():
        expected[name] = kept.search(query, **options)
        kept.searches.save(name, query, **options)
    example.unlink()
    lines.unlink()
    for name, hits in expected.items():
        again = kept.searches.run(name)
        assert hits, name
        assert {h.id: h.score for h in again} == pytest.approx(
            {h.id: h.score for h in hits}, abs=0.02 if name == "paper" else 1e-6
        )
    assert kept.searches.get("words").request == {
        "query": {"type": "text", "text": "a red circle"},
        "where": "has:date",
        "min_score": 0.01,
    }
    assert kept.searches.get("pictures").summary == "(an example or an example) + not “red”"


def test_a_saved_search_stays_live_and_follows_its_album(kept, ids):
    album = kept.albums.create("Old name", ids["circle"])
    saved = kept.searches.save("Live", where='(ALBUM:"old name") NOT title:"album:x"')
    kept.albums.add(album, ids["blue"])
    kept.albums.rename(album, 'New "name"')
    assert [hit.id for hit in kept.searches.run(saved)] == [ids["circle"], ids["blue"]]
    assert [hit.id for hit in kept.searches.run("live", where="date:2020")] == [ids["blue"]]


def test_a_blank_filter_does_not_narrow_a_saved_search(kept, ids):
    kept.searches.save("Tower", where="name:tower")
    assert [hit.id for hit in kept.searches.run("Tower", where=" ")] == [ids["tower"]]


def test_names_are_unique_and_what_cannot_run_is_not_saved(kept):
    first = kept.searches.save("Red", Colour("red"))
    with pytest.raises(InputError, match="already a saved search"):
        kept.searches.save("red", Colour("blue"))
    with pytest.raises(FilterError):
        kept.searches.save("Broken", where="titel:x")
    assert kept.searches.save("red", Colour("blue"), replace=True).id == first.id
    kept.searches.rename(first, "Blue")
    [only] = kept.searches.list()
    assert (only.name, only.request["query"]["palette"]) == ("Blue", "blue")


def test_saved_searches_and_samples_have_thumbnails_like_any_hits(kept, ids):
    saved = kept.searches.save("Tower", where="name:tower")
    for hits in kept.searches.run(saved), kept.browse.sample(where="name:tower"):
        assert hits.preview(hits[0]) == kept.preview(ids["tower"])
