"""The approximate path, which only a large library takes."""

import numpy as np
import pytest

from benchmarks.synthetic import write_library
from findsight import Example, Library
from findsight.descriptors.methods.subject import Subject

COUNT = 40_000


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Item n has the width n. Its vector is one of 400 subjects, with noise."""
    random = np.random.default_rng(0)
    vectors = random.standard_normal((400, 768), np.float32)[random.integers(0, 400, COUNT)]
    vectors[1000::1000] = (vectors[0] + vectors[1]) / np.sqrt(2)  # like both of items 1 and 2
    vectors += 0.5 * random.standard_normal((COUNT, 768), np.float32) + 0.8
    rows = Subject().quantise(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    folder = tmp_path_factory.mktemp("large")
    write_library(folder, {"subject": rows})
    with Library(folder) as library:
        yield library


@pytest.mark.parametrize("passing", [3, 400, 20_000, COUNT])
def test_filters_act_before_the_cut_at_any_selectivity(large, passing):
    for example in (7, 25_000, COUNT):
        options = {"where": f"width:<={passing}", "k": 10}
        hits = large.search(Example(example), **options)
        assert hits == large.search(Example(example), **options, exact=True)
        assert (len(hits), hits.total) == (min(10, passing), passing)


def test_what_a_narrow_filter_passes_is_sifted_without_a_scan(large, monkeypatch):
    options = {"where": "width:<=5000", "k": 10}
    expected = large.search(Example(7), **options, exact=True)
    monkeypatch.setattr("findsight.search.ranking._SIFTED_FOR_A_SCAN", 2)
    monkeypatch.delattr("findsight.store.column.Column.scan")
    hits = large.search(Example(7), **options)
    assert (hits, hits.total) == (expected, 5000)


@pytest.mark.parametrize("combine", [Example.__and__, Example.__or__, Example.__sub__])
def test_estimates_are_fused_before_the_shortlist(large, combine):
    query = combine(Example(1), Example(2))
    found, best = (set(large.search(query, k=20, exact=exact)) for exact in (False, True))
    assert len(found & best) >= 19


def test_a_range_search_finds_every_good_match(large):
    hits = large.search(Example(5), min_score=0.5, k=1000)
    assert 50 < hits.total == len(hits) < 200
    assert hits == large.search(Example(5), min_score=0.5, k=1000, exact=True)


def test_a_keyword_match_is_found_however_unlike_it_looks(large):
    large.edit(12_345, {"identifier": "ZX-81"})
    assert large.search("zx-81", k=1)[0].id == 12_345
