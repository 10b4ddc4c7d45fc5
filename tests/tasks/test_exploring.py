from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsight import Example, InputError, Library, LimitError, NotFoundError
from findsight.tasks.exploring.weightings import lattice, wins
from tests.fronts import printed
from tests.support import ids_by_name, names, save, shape
from tests.tasks.topics import topic_of, write_topics

COUNT = 2_500  # enough for neighbours to be shortlisted


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    with Library(write_topics(tmp_path_factory.mktemp("large"), COUNT)) as library:
        yield library


def ids(items):
    return [item.id for item in items]


@given(st.integers(1, 16))
def test_weightings_add_up_to_one_and_include_each_descriptor_alone(descriptors):
    weightings = lattice(descriptors)
    assert len(weightings) <= 500
    assert np.allclose(weightings.sum(axis=1), 1)
    assert np.allclose(weightings.max(axis=0), 1)


def test_a_compromise_wins_the_middle_and_a_dominated_candidate_waits_for_the_next_ring():
    strengths = np.array([[1, 0, 0.72, 0.6], [0, 1, 0.72, 0.6]], np.float32)
    found = list(wins(strengths))
    assert [(win.candidate, win.ring) for win in found] == [(2, 1), (0, 1), (1, 1), (3, 2)]
    assert [win.support for win in found] == pytest.approx([9 / 21, 6 / 21, 6 / 21, 1])
    assert found[0].centroid == pytest.approx([0.5, 0.5])
    assert found[1].centroid == pytest.approx([0.875, 0.125])


def test_a_search_with_a_neighbours_weights_finds_it_first(large):
    found = large.explore.neighbours(7, exact=True)
    first_ring = [neighbour for neighbour in found if neighbour.ring == 1]
    assert len(set(found)) == 24 > len(first_ring) > 1
    assert sum(neighbour.support for neighbour in first_ring) == pytest.approx(1)
    for neighbour in first_ring:
        [hit] = large.search(Example(7, using=neighbour.weights), where="-id:7", k=1, exact=True)
        assert (hit.id, hit.score) == (neighbour.id, pytest.approx(neighbour.score, abs=1e-3))


def test_the_shortlist_keeps_the_exhaustive_answer(large):
    kept = [
        len({*ids(large.explore.neighbours(id))} & {*ids(large.explore.neighbours(id, exact=True))})
        for id in range(1, 6)
    ]
    assert sum(kept) >= 0.9 * 5 * 24


def test_judged_pictures_make_way_for_the_next_ring(large):
    found = large.explore.neighbours(7, k=40, exact=True)
    first, second = ([n for n in found if n.ring == ring] for ring in (1, 2))
    assert ids(large.explore.neighbours(7, k=len(second), judged=first, exact=True)) == ids(second)


def test_neighbours_honour_a_filter_and_a_choice_of_descriptors(large):
    assert sorted(ids(large.explore.neighbours(7, where="width:5..9"))) == [5, 6, 8, 9]
    assert large.explore.neighbours(7, where="width:7") == []
    by_subject = large.explore.neighbours(7, using="subject", k=5, exact=True)
    assert ids(by_subject) == ids(large.search(Example(7, using="subject"), k=6))[1:]


def test_links_join_pictures_of_which_one_is_the_others_neighbour(large):
    near, *_, far = large.explore.neighbours(7, k=100)
    assert large.explore.links([far, near, 7]).count((7, near.id)) == 1
    assert large.explore.links([7, far]) == []


def test_more_links_lead_to_hubs_than_to_other_pictures(large):
    where = "width:..90"
    hubs = ids(large.explore.hubs(k=9, where=where))
    targets = [n.id for id in range(1, 91) for n in large.explore.neighbours(id, k=12, where=where)]
    assert max(hubs) <= 90
    assert np.isin(targets, hubs).mean() > 1.25 * 9 / 90


@pytest.mark.parametrize(("count", "aspect"), [(0, 1), (1, 10), (2, 0.1), (3, 1.5), (7, 10)])
def test_a_layout_gives_each_picture_a_cell_of_its_own(large, count, aspect):
    layout = large.explore.layout(range(1, count + 1), aspect=aspect)
    cells = {(spot.column, spot.row) for spot in layout.spots}
    assert len(cells) == count
    assert all(0 <= column < layout.columns and 0 <= row < layout.rows for column, row in cells)


def test_a_layout_puts_pictures_beside_those_that_are_alike_in_the_chosen_way(large):
    def share_on_topic(using):
        spots = large.explore.layout(range(1, 91), aspect=2, using=using).spots
        at = {(spot.column, spot.row): topic_of(spot.id) for spot in spots}
        return np.mean([at[x + 1, y] == topic for (x, y), topic in at.items() if (x + 1, y) in at])

    assert share_on_topic("subject") > 0.7
    assert share_on_topic("colour_grid") < 0.3


def test_each_level_of_the_overview_splits_the_cells_of_the_one_before(large):
    coarse, fine = large.explore.overview(level=1), large.explore.overview(level=2)
    assert (coarse.columns, coarse.rows, fine.columns, fine.rows) == (6, 4, 12, 8)
    assert (coarse.total, coarse.hits) == (COUNT, None)
    for cell in coarse.cells:
        parts = [p for p in fine.cells if (p.column // 2, p.row // 2) == (cell.column, cell.row)]
        assert sum(part.count for part in parts) == cell.count
        assert cell.cover in [part.cover for part in parts]
    assert large.explore.overview(level=99).level == coarse.levels - 1


def test_hits_gather_in_one_part_of_the_overview_and_come_first_in_their_cells(large):
    query = Example(7, using="subject")
    overview = large.explore.overview(query)
    lit = [cell for cell in overview.cells if cell.hits]
    assert overview.hits == sum(c.hits for c in lit) == large.search(query, min_score=0.5).total
    assert 0 < len(lit) < 96 / 4

    spot = large.explore.locate(7)
    contents = large.explore.cell(spot.column, spot.row, query, k=COUNT)
    [cell] = [cell for cell in lit if (cell.column, cell.row) == (spot.column, spot.row)]
    assert (contents.items[0].id, contents.count, contents.hits) == (7, cell.count, cell.hits)
    assert (cell.cover.id, {topic_of(id) for id in ids(contents.items)}) == (7, {7})
    page = large.explore.cell(spot.column, spot.row, query, k=2, offset=3)
    assert page.items == contents.items[3:5]


def test_the_overview_is_the_same_at_every_visit(large):
    with Library(large.path) as again:
        assert again.explore.overview(level=3) == large.explore.overview(level=3)


def test_everything_follows_the_library_as_pictures_come_and_go(library, photos):
    explore = library.explore
    assert (explore.hubs(), explore.overview().cells, explore.layout([]).spots) == ([], [], [])

    def everywhere():
        cells = explore.overview().cells
        mapped = [item for c in cells for item in explore.cell(c.column, c.row).items]
        return sorted(names(mapped)), sorted(names(explore.hubs()))

    first = save(photos / "a.png", shape("red", "circle"))
    library.add(photos)
    a = ids_by_name(library)["a.png"]
    assert (explore.neighbours(a), everywhere()) == ([], (["a.png"], ["a.png"]))

    (photos / "copy.png").write_bytes(first.read_bytes())
    save(photos / "b.png", shape("darkred", "circle"))
    save(photos / "c.png", 1)
    library.add()
    assert names(explore.neighbours(a)) == ["b.png", "c.png"]
    assert everywhere()[0] == ["a.png", "b.png", "c.png", "copy.png"]
    b, c = map(ids_by_name(library).get, ("b.png", "c.png"))
    assert (min(a, b), max(a, b)) in explore.links([a, b, c])

    library.remove(photos / "b.png", photos / "copy.png")
    assert names(explore.neighbours(a, judged=[b])) == ["c.png"]
    assert everywhere() == (["a.png", "c.png"], ["a.png", "c.png"])
    assert explore.links([a, b, c]) == [(min(a, c), max(a, c))]
    assert ids(explore.layout([a, b, c]).spots) == [a, c]


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda e: e.neighbours(10**15), NotFoundError, "no item"),
        (lambda e: e.neighbours(COUNT + 1), NotFoundError, "has no picture"),
        (lambda e: e.neighbours("a.jpg"), InputError, "pass a hit or its id"),
        (lambda e: e.neighbours(1, using="layout"), NotFoundError, "until indexing"),
        (lambda e: e.neighbours(1, using="palette"), InputError, "but not example"),
        (lambda e: e.neighbours(1, k=201), LimitError, "at most 200"),
        (lambda e: e.layout(range(1, 502)), LimitError, "at most 500"),
        (lambda e: e.layout([1], aspect=float("nan")), InputError, "aspect"),
        (lambda e: e.overview(level=-1), InputError, "level"),
        (lambda e: e.cell(3, 0, level=0), NotFoundError, "columns 0 to 2"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(large, ask, error, message):
    with pytest.raises(error, match=message):
        ask(large.explore)


def test_the_commands_give_what_the_library_gives(shapes):
    run = partial(printed, shapes)
    first, second, *rest = hubs = shapes.explore.hubs()
    assert run("hubs").splitlines() == [str(hub.path) for hub in hubs]
    found = run("neighbours", first.id, "--judged", second.id, "--json")
    assert sorted(neighbour["id"] for neighbour in found) == sorted(ids(rest))
    assert {*run("layout").split()} - {"."} == {str(hub.id) for hub in hubs}
    assert run("overview", "--where", "id:" + str(first.id)).count("1/") == 1
    assert run("overview", f"id:{first.id}").count("1/") == 1
    assert {*run("layout", f"id:{first.id}").split()} - {"."} == {str(first.id)}
    spot = shapes.explore.locate(first)
    assert run("locate", first.id) == f"{spot.column} {spot.row}\n"
    assert str(first.path) in run("overview", "--cell", spot.column, spot.row)
    pairs = [tuple(map(int, line.split())) for line in run("links", *ids(hubs)).splitlines()]
    assert pairs == shapes.explore.links(hubs) != []
