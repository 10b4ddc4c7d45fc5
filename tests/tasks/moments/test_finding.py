import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsight import Example, InputError, Text
from findsight.search import ranking
from findsight.search.sequences import range_maxima
from tests.fronts import invoke, printed
from tests.reels import tone, write_sound
from tests.support import blotches

ONE, TWO, THREE, FOUR = (Example(blotches(seed), using="colour_grid") for seed in range(1, 5))
SAME = 0.9


def spans(hits):
    return [(hit.path.stem, hit.start, hit.end) for hit in hits]


def test_a_sequence_keeps_its_order_and_its_time_limit_and_spans_both_shots(films):
    def found(query):
        return spans(films.search(query, min_score=SAME))

    assert found(ONE.then(THREE, within=1)) == [("forward", 0, 3)]
    assert found(THREE.then(ONE)) == [("backward", 0, 4)]
    assert found(ONE.then(THREE, within=0.9)) == found(FOUR.then(THREE)) == []
    assert found(ONE.then(TWO, within=0).then(FOUR, within=1)) == [("forward", 0, 4)]
    assert len(found(ONE.then(THREE) | THREE.then(ONE))) == 2
    reasons = films.explain(ONE.then(THREE), films.search(ONE.then(THREE))[0].id)
    assert [reason.score > SAME for reason in reasons] == [True, True]
    for within in (-1, float("nan"), "soon"):
        with pytest.raises(InputError, match="within"):
            ONE.then(TWO, within=within)


def test_the_scan_of_a_large_library_finds_the_same_sequences(films, monkeypatch):
    first, second = (Example(blotches(seed), using="subject") for seed in (2, 4))
    query = first.then(second - 0.3 * Text("a dog"))
    exact = films.search(query, k=2, exact=True)
    monkeypatch.setattr(ranking, "_is_small", lambda *_: False)
    monkeypatch.setattr(ranking, "_NOT_WORTH_SIFTING", 0)
    assert films.search(query, k=2) == exact
    assert exact.total == 4  # the last shot of each video has no follower


@given(st.lists(st.sampled_from([np.nan, 1, 2, 3, 4, 5]), min_size=1, max_size=12))
def test_the_maxima_of_ranges_pass_over_what_is_unknown(values):
    low, high = np.triu_indices(len(values) + 1, 1)
    expected = [np.fmax.reduce(values[start:end]) for start, end in zip(low, high, strict=True)]
    np.testing.assert_array_equal(range_maxima(np.float32(values), low, high), expected)


def test_grouping_gives_each_file_once_by_its_best_shot(films, shots):
    query = TWO | 0.9 * FOUR + 0.1 * ONE
    hits = films.search(query, group=True, min_score=0)
    assert (len(hits), hits.total, hits[0].id) == (3, 3, shots[1].id)
    assert hits[0].more[0] == shots[3].id
    pages = [films.search(query, group=True, k=1, offset=offset) for offset in range(4)]
    assert [hit.id for page in pages for hit in page] == [hit.id for hit in hits]
    [listed] = films.search(where="name:forward", group=True)
    assert [listed.id, *listed.more] == [shot.id for shot in shots]
    assert spans(films.search(query, group=True, sort="shot", where="name:forward")) == [
        ("forward", 1, 2)
    ]


def test_sequences_and_groups_work_through_every_front_and_are_saved(films, shots, http, tmp_path):
    first, second = ({"type": "item", "id": shots[n].id} for n in (0, 2))
    part = {"type": "then", "first": first, "second": second, "within": 1}
    [hit] = http.post("/search", json={"query": part, "group": True, "k": 1}).json()["hits"]
    assert (hit["id"], hit["end"]) == (shots[0].id, 3)

    one, three = tmp_path / "1.jpg", tmp_path / "3.jpg"
    one.write_bytes(films.preview(shots[0].id))
    three.write_bytes(films.preview(shots[2].id))
    words = ["search", "--like", one, "--then-like", three, "--within", "1", "--group", "--json"]
    assert printed(films, *words)["hits"][0]["end"] == 3

    saved = films.searches.save("In order", ONE.then(THREE, within=1), group=True)
    assert saved.summary == "an example, then an example within 1 s"
    hits = films.searches.run(saved)
    assert spans(hits)[0] == ("forward", 0, 3)
    assert len(hits) == 2


def test_piped_shots_are_plain_paths_unless_their_ids_are_asked_for(films):
    [shot] = films.search(where="kind:shot", k=1)
    words = ["search", "--where", "kind:shot", "-k", "1"]
    paths, ids = invoke(films, *words), invoke(films, *words, "--ids")
    assert (paths.stdout, ids.output) == (f"{shot.path}\n", f"{shot.id}\n")
    assert "--ids" in paths.stderr


def test_a_sound_finds_shots_and_sound_files(films, shots, http, tmp_path):
    example = write_sound(tmp_path / "hum.mp3", tone(660, 1))
    like_it = {("forward", 2, 3), ("whistle", None, None)}
    assert set(spans(films.search(Example(example), k=2))) == like_it
    assert set(spans(films.search(Example(shots[2], using="sound"), k=2))) == like_it
    assert spans(films.search(Example(example), where="kind:shot", k=1)) == [("forward", 2, 3)]
    assert (
        set(spans(films.searches.run(films.searches.save("Hum", Example(example)), k=2))) == like_it
    )
    upload = http.post("/uploads", content=example.read_bytes()).json()["id"]
    hits = http.post("/search", json={"query": {"type": "upload", "id": upload}}).json()["hits"]
    assert {hit["kind"] for hit in hits[:2]} == {"shot", "audio"}


def test_stills_have_no_sound_or_motion_and_are_not_counted_as_undescribed(films):
    [still], [silent, _] = (films.search(where=f"name:{name}") for name in ("still", "backward"))
    assert films.status().undescribed == 0
    assert films.search(Example(silent, using="motion")).notice is None
    assert len(films.vectors("motion")[0]) == 6
    assert films.search(Example(still), relevant=[silent], feedback="reweigh").weights
    assert films.explore.neighbours(silent.id)
    for source in (still, blotches(1)):
        with pytest.raises(InputError, match="a still picture has no motion"):
            films.search(Example(source, using="motion"))
    with pytest.raises(InputError, match="silent"):
        films.search(Example(silent, using="sound"))
