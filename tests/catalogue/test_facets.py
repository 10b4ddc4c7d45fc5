import pytest

from findsight import InputError
from tests.support import names


def counts(hits, field):
    return [(facet.value, facet.count) for facet in hits.facets[field]]


def test_values_are_counted_over_the_matches_commonest_first(shapes):
    hits = shapes.search(where="NOT rating:2", facets=["tag", "format"], k=1)
    assert counts(hits, "tag") == [("Work", 2), ("Łódź", 1)]
    assert counts(hits, "format") == [("jpeg", 3), ("png", 1)]


def test_a_vague_date_counts_for_each_of_its_years(shapes):
    years = [(str(year), 1) for year in range(1890, 1900)]
    assert counts(shapes.search(facets=["date"]), "date") == [*years, ("2019", 2), ("2021", 1)]


def test_the_filter_of_a_count_finds_that_many(shapes):
    facets = shapes.search(facets=["tag", "date", "folder", "rating", "title", "identifier"]).facets
    for facet in (facet for field in facets.values() for facet in field):
        assert shapes.search(where=facet.where).total == facet.count, facet


def test_a_listing_is_newest_first_with_unknown_dates_last(shapes):
    assert names(shapes.search()) == ["b1.png", "a2.jpg", "a1.jpg", "DSC0042.jpg", "c1.jpg"]
    assert names(shapes.search(sort="date", k=2, offset=3)) == ["b1.png", "c1.jpg"]


@pytest.mark.parametrize("options", [{"sort": "dat"}, {"sort": "title"}, {"facets": ["tga"]}])
def test_an_unusable_field_is_named(shapes, options):
    with pytest.raises(InputError, match=r"did you mean|neither"):
        shapes.search(**options)
