import json
import shutil
from collections import Counter
from functools import partial

import pytest

from findsight import FilterError, InputError, Library, NotFoundError
from findsight.core.plain import to_json
from tests.fronts import printed
from tests.support import blotches, listed, names, save, with_only

DATES = {
    "trips/2019/scan 10.jpg": "2019-05-21T10:45:52",
    "trips/2019/scan 9.jpg": "2019-05-21T10:45:52",
    "trips/2019/Scan 11.jpg": "2019-05-21T08:00:00",
    "trips/2019/deep/er/e.jpg": ["2019-07-01", "2019-07-02", "2019"],
    "trips/2019/book.tif": "1893",
    "trips/ro'll 9/2019/f.jpg": "1890s",
    "trips/ro'll 10/g.jpg": "c. 1900",
    "trips/h.jpg": None,
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browsing").resolve()
    picture = save(folder / "picture.jpg", 0)
    for name in DATES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(picture, folder / name)
    (folder / "trips/empty").mkdir()
    pages = [blotches(seed) for seed in (2, 3)]
    save(folder / "trips/2019/book.tif", 1, save_all=True, append_images=pages)
    with Library(folder / "library") as library:
        with_only(library).add(folder / "trips")
        for item in library.search(where="kind:picture OR kind:document"):
            library.edit(item.id, {"date": DATES[item.path.relative_to(folder).as_posix()]})
        yield library


def one(library, where):
    [hit] = library.search(where=where)
    return hit


def outline(tree):
    return [(branch.depth, branch.name, branch.count) for branch in tree.branches]


def bars(timeline):
    return [(bar.value, bar.count, bar.vague) for bar in timeline.periods if bar.count]


def test_the_tree_counts_all_descendants_and_sorts_numbers_as_numbers(archive):
    assert outline(archive.browse.tree(depth=9)) == [
        (0, "trips", 10),
        (1, "2019", 7),
        (2, "book.tif", 3),
        (2, "deep", 1),
        (3, "er", 1),
        (1, "ro'll 9", 1),
        (2, "2019", 1),
        (1, "ro'll 10", 1),
    ]


def test_the_filter_of_each_branch_finds_what_it_counts(archive):
    for where in ("NOT id:0", "date:1895"):
        for branch in archive.browse.tree(where=where, depth=9).branches:
            assert archive.search(where=f"{where} {branch.where}").total == branch.count
            assert archive.search(where=f"{where} in:#{branch.id}").total == branch.count


def test_the_tree_counts_the_good_matches_of_a_query(shapes):
    assert outline(shapes.browse.tree("Anaconda Mine")) == [(0, "pictures", 1), (1, "2021 trip", 1)]
    hit = shapes.search("Anaconda Mine")[0]
    assert shapes.browse.tree(where="has:mine", irrelevant=[hit]).branches == []
    assert shapes.browse.tree(among=[hit, 10**30]) == shapes.browse.tree("Anaconda Mine")
    assert bars(shapes.browse.dates(among=hit)) == [("2021-03", 1, 0)]


def test_long_levels_are_paged_and_single_branches_unfolded_or_kept(archive):
    top, year, nine, ten = archive.browse.tree().branches
    page = archive.browse.tree(below=top, k=1, offset=1)
    assert (outline(page), page.total) == ([(0, "ro'll 9", 1)], 3)
    tree = archive.browse.tree(where="date:2019", unfold={top.id: 1, year.id: 5}, keep=[ten.id])
    assert outline(tree)[1:] == [(1, "2019", 4), (2, "deep", 1), (1, "ro'll 10", 0)]
    assert archive.browse.tree(named="RO'LL", k=1).branches[0].id == nine.id
    assert archive.browse.tree(named="2019", below=nine).total == 1


def test_in_takes_whole_names_from_the_end_of_a_path(archive):
    assert len(listed(archive, "in:2019")) == 8
    assert listed(archive, "in:2019/DEEP/") == ["e.jpg"]
    assert listed(archive, "in:book.tif") == ["book.tif"] * 3
    assert listed(archive, "in:deep kind:folder") == ["er"]
    for fault in ("NOT in:eep", "in:#999999", 'in:""'):
        with pytest.raises(FilterError, match="no folder or document"):
            archive.search(where=fault)


def test_a_page_lies_in_its_document(archive):
    line = archive.browse.place(one(archive, "page:2"))
    assert [(branch.name, branch.kind) for branch in line[1:]] == [
        ("2019", "folder"),
        ("book.tif", "document"),
    ]
    assert archive.browse.place(line[-1].path) == line
    with pytest.raises(InputError, match="2 paths end in"):
        archive.browse.place("2019")
    with pytest.raises(NotFoundError):
        archive.browse.place(10**30)


def test_the_histogram_closes_in_from_decades_to_hours(archive):
    dates = archive.browse.dates
    assert bars(dates()) == [("1890s", 5, 1), ("1900s", 1, 1), ("2010s", 4, 0)]
    assert dates().undated == 1
    assert bars(dates(periods=3)) == [("1800-1899", 5, 1), ("1900-1999", 1, 1), ("2000-2099", 4, 0)]
    assert bars(dates(where="date:1892..1895")) == [
        ("1892", 1, 1),
        ("1893", 4, 1),
        ("1894", 1, 1),
        ("1895", 2, 2),
    ]
    assert bars(dates(where="date:1893")) == [("1893", 4, 1)]
    assert bars(dates(where="date:2019"))[4:7] == [
        ("2019-05", 4, 1),
        ("2019-06", 1, 1),
        ("2019-07", 1, 0),
    ]
    assert bars(dates(where="name:scan")) == [("2019-05-21T08", 1, 0), ("2019-05-21T10", 2, 0)]
    assert dates(where="name:h").periods == []


@pytest.mark.parametrize(
    "where",
    ["NOT id:0", "date:2019-07", "date:<1899", "date:1891 date:1894", "date:1895 OR page:1"],
)
def test_the_filter_of_each_period_finds_what_it_counts(archive, where):
    periods = archive.browse.dates(where=where).periods
    assert periods
    for period in periods:
        assert archive.search(where=f"({where}) {period.where}", k=0).total == period.count


def test_a_sample_is_seeded_pages_without_repeats_and_keeps_its_order_under_a_filter(archive):
    def drawn(**options):
        return [hit.id for hit in archive.browse.sample(**options)]

    everything = drawn(seed=7)
    assert drawn(seed=7, k=4) + drawn(seed=7, offset=4) == everything != drawn(seed=8)
    assert everything == [hit.id for hit in archive.search(sort="random:7")]
    some = drawn(seed=7, where="in:2019")
    assert len(some) == 8
    assert some == [id for id in everything if id in some]
    firsts = Counter(drawn(seed=seed, k=1)[0] for seed in range(300))
    assert len(firsts) == 10
    assert 15 < min(firsts.values()) <= max(firsts.values()) < 45


def test_equal_dates_go_by_name_and_page_wherever_the_strip_is_centred(archive):
    whole = archive.browse.around(one(archive, "name:e"), reach=20)
    assert names(whole.items) == [
        *["f.jpg", "book.tif", "book.tif", "book.tif", "g.jpg"],
        *["Scan 11.jpg", "scan 9.jpg", "scan 10.jpg", "e.jpg"],
    ]
    for place, item in enumerate(whole.items):
        strip = archive.browse.around(item, order="date", reach=1)
        assert strip.items == whole.items[max(place - 1, 0) : place + 2]
        assert (strip.offset + strip.centre, strip.total) == (place, 9)


def test_a_strip_takes_the_first_order_that_its_item_has(archive):
    book = archive.browse.around(one(archive, "kind:document"))
    assert ([item.page for item in book.items], book.orders) == (
        [1, 2, 3],
        ["page", "date", "file"],
    )
    folder = archive.browse.around(book.items[2], order="file", reach=3)
    assert names(folder.items)[2:] == ["book.tif", "scan 9.jpg", "scan 10.jpg", "Scan 11.jpg"]
    undated = archive.browse.around(one(archive, "name:h"), order="date")
    assert (undated.order, names(undated.items)) == ("file", ["h.jpg"])


def test_an_empty_library_has_no_tree_and_no_dates(library):
    assert (library.browse.tree().total, library.browse.dates().periods) == (0, [])


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        ("tree", {"k": -1}),
        ("dates", {"periods": 10**6}),
        ("sample", {"seed": -1}),
        ("around", {"item": 1}),
        ("around", {"item": 1, "order": "size"}),
    ],
)
def test_what_cannot_be_done_is_refused(archive, verb, options):
    with pytest.raises(InputError):
        getattr(archive.browse, verb)(**options)


def test_the_commands_print_what_the_library_returns(archive):
    run = partial(printed, archive)
    page = one(archive, "page:2")
    assert "        3      book.tif\n" in run("tree")
    assert f"1890s         5 {'#' * 40}{'?' * 10}\n" in run("dates")
    assert run("around", page.id).splitlines() == [str(page.path)] * 3
    expected = json.loads(to_json(archive.browse.tree(below="deep", depth=2)))
    assert run("tree", "deep", "--json") == expected
