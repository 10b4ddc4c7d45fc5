import csv

import pytest

from findsight import FilterError, NotFoundError
from findsight.catalogue.values import Source, set_fields
from tests.support import listed

FILED = ["ledger.tif", "ledger.tif", "shaft 10.jpg", "shaft 9.jpg"]


def one(library, name):
    return library.search(where=f'name:"{name}"')[0]


def test_a_units_fields_are_found_on_all_below_it(library, fonds):
    assert listed(library, "creator:carleton") == listed(library, "has:place") == FILED
    assert listed(library, "butte") == FILED
    assert listed(library, "level:series") == []
    [place] = library.search(facets="place").facets["place"]
    assert (place.value, place.count) == ("Butte", 4)
    assert "level" not in one(library, "ledger").fields


def test_a_description_beats_the_date_of_scanning_on_every_path(library, fonds):
    assert one(library, "shaft 9").fields["date"] == "1891"
    assert listed(library, "date:2019") == []
    assert [hit.name for hit in library.search(where="name:shaft", sort="date")] == [
        "shaft 9.jpg",
        "shaft 10.jpg",
    ]
    years = library.search(where="name:shaft", facets="date").facets["date"]
    assert [year.value for year in years] == ["1891", "1893"]
    periods = library.browse.dates(where="name:shaft").periods
    assert {period.value[:4] for period in periods if period.count} == {"1891", "1893"}


def test_a_files_date_within_the_units_is_kept_until_the_unit_changes(library, fonds):
    assert one(library, "shaft 10").fields["date"].startswith("1893-07-01")
    assert listed(library, "date:1897 name:shaft") == []
    library.edit(fonds.id, {"date": "1897"})
    assert listed(library, "date:1897 name:shaft") == ["shaft 10.jpg"]


def test_a_person_beats_the_unit_and_only_an_item_beats_a_files_title(library, fonds):
    scans = [one(library, name).id for name in ("shaft 9", "shaft 10")]
    with library._store.catalogue.write() as db:
        for scan in scans:
            set_fields(db, scan, Source.FILE, {"title": ["Embedded"]})
    assert [library.item(id).fields["title"] for id in scans] == ["Shaft", "Embedded"]
    assert listed(library, "title:embedded") == ["shaft 10.jpg"]
    library.edit(scans[0], {"date": "1950"})
    assert listed(library, "date:1950") == ["shaft 9.jpg"]


def test_a_cleared_field_stops_the_inheritance(library, fonds):
    library.edit(library.units.get("Shaft").id, {"creator": ""})
    assert listed(library, "creator:carleton") == FILED[:3]
    assert "creator" not in one(library, "shaft 9").fields


def test_the_description_tells_where_each_value_comes_from(library, fonds):
    scan = one(library, "shaft 9")
    said = {statement.name: statement for statement in library.units.description(scan)}
    assert (said["creator"].origin.name, said["creator"].origin.level) == ("Watkins", "fonds")
    assert (said["date"].source, said["date"].overruled) == ("person", ["2019-05-21T10:00:00"])
    assert (said["name"].source, said["name"].origin) == ("file", None)
    own = {statement.name for statement in library.units.description(scan, full=False)}
    assert "name" in own
    assert not own & {"date", "creator"}


def test_in_takes_a_units_title_identifier_or_id(library, fonds):
    [top] = library.browse.tree(of="units", unfold={fonds.id: 0}).branches
    for where in ("in:mines", "in:007", f"in:#{fonds.id}", top.where):
        assert listed(library, where) == FILED
    assert [unit.name for unit in library.search(where="in:Mines kind:unit")] == ["Shaft"]
    with pytest.raises(FilterError, match="nor such a unit"):
        library.search(where="NOT in:Mine")


def test_the_tree_counts_matches_and_lists_units_without_media(library, fonds):
    def tree(**options):
        found = library.browse.tree(of="units", depth=3, **options).branches
        return [(unit.depth, unit.name, unit.count) for unit in found]

    assert tree() == [(0, "Watkins", 4), (1, "Mines", 4), (2, "Shaft", 1), (1, "Towns", 0)]
    assert tree(where="name:ledger") == [(0, "Watkins", 2), (1, "Mines", 2)]
    assert tree(named="tow") == [(0, "Towns", 0)]
    scan = one(library, "shaft 9")
    assert [unit.level for unit in library.browse.place(scan, of="units")] == [
        "fonds",
        "series",
        "item",
    ]
    assert [branch.name for branch in library.browse.place(scan)] == ["scans"]
    assert library.browse.place(fonds) == library.browse.place("scans", of="units") == []


def test_units_are_found_by_words_and_exported_without_a_path(library, fonds, tmp_path):
    best = library.search("towns", where="kind:unit")[0]
    assert (best.name, best.path, best.score > 0.5) == ("Towns", None, True)
    with pytest.raises(NotFoundError, match="description unit"):
        library.original(best.id)
    library.export(tmp_path / "a.csv", where="kind:unit title:towns")
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["path"], row["level"], row["creator"]) == ("", "series", "Carleton")
    for suffix in ("zip", "pdf", "run", "json", "xlsx"):
        assert library.export(tmp_path / f"a.{suffix}", where="kind:unit").finished


def test_filing_survives_a_move_and_counts_as_peoples_work(library, fonds, folder):
    (folder / "scans/shaft 9.jpg").rename(folder / "masters/moved.jpg")
    library.add()
    assert listed(library, "in:Shaft") == ["moved.jpg"]
    assert library.remove(folder / "masters/moved.jpg").edited == 1
    assert listed(library, "in:Shaft") == []
    assert library.prune().edited == 1


def test_a_scan_is_found_by_the_title_of_its_series_but_not_called_by_it(library, fonds):
    shown = {hit.name: hit.title for hit in library.search(where="title:mines OR title:shaft")}
    assert shown == {"shaft 9.jpg": "Shaft", "shaft 10.jpg": None, "ledger.tif": None}
