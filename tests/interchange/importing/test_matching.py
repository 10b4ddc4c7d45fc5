import pytest

from findsight import InputError
from findsight.interchange.importing.engine import import_records
from findsight.interchange.records import Record
from tests.interchange.importing.looking import fields_of, kinds, titles
from tests.support import listed, save


def test_files_are_found_however_they_are_named(archive, table):
    report = archive.import_metadata(
        table(
            "title,where it is",
            r"One,D:\Scans\A.TIF",
            "Two,https://example.org/cafe%CC%81.jpg?size=2",
            "Three,0042; ./box2/twin.jpg",
            "Four,box2/lost.jpg",
        )
    )
    assert [column.heading for column in report.columns if column.matches] == ["where it is"]
    assert listed(archive, "title:three") == ["0042.jpg", "twin.jpg"]
    assert titles(archive) == ["One", "Three", "Three", "Two"]
    assert [(miss.origin, miss.message) for miss in report.unmatched] == [
        ("row 5", "box2/lost.jpg")
    ]
    assert [path.parent.name for path in report.undescribed] == ["box1"]
    assert titles(archive, "kind:unit") == ["Four"]


def test_identifiers_keep_their_zeros_and_lead_later_catalogues_to_the_file(archive, table):
    archive.import_metadata(table("id,title", "0042,Padded", "42,Bare"))
    assert (titles(archive), fields_of(archive, "0042")["identifier"]) == (["Padded"], "0042")
    archive.import_metadata(table("file,identifier", "a.jpg,PG 89.1", name="numbers.csv"))
    archive.import_metadata(table("donor,object", "Conley,pg 89.1", name="donors.csv"))
    assert fields_of(archive, "a.jpg")["donor"] == "Conley"


def test_what_can_be_meant_in_two_ways_is_reported_until_it_is_settled(archive, table):
    archive.edit(archive.search(where="name:0042")[0].id, {"title": "Mine"})
    path = table(
        "file,title,date",
        "a.jpg,First,1891",
        "A.JPG,Second,1891",
        "twin.jpg,Twin,1891",
        "0042.jpg,Theirs,01/02/1891",
        "café.jpg,Clear,24/03/1891",
    )
    report = archive.import_metadata(path)
    assert kinds(report) == ["conflict", "date", "namesakes", "repeated"]
    assert titles(archive) == ["Clear", "Mine"]
    assert fields_of(archive, "0042")["date"] == "01/02/1891"
    assert fields_of(archive, "café")["date"] == "1891-03-24"

    report = archive.import_metadata(
        path, repeated="last", where="NOT folder:box2", day_first=True, conflicts="replace"
    )
    assert (kinds(report), titles(archive)) == ([], ["Clear", "Second", "Theirs", "Twin"])
    assert listed(archive, "date:1891-02-01") == ["0042.jpg", "a.jpg", "twin.jpg"]
    assert archive.import_metadata(path, namesakes="all", dry_run=True).matched == 4
    with pytest.raises(InputError, match="repeated is one of"):
        archive.import_metadata(path, repeated="any")


def test_rows_wait_for_their_scans_and_bring_their_edits(library, photos, table, without_models):
    path = table(
        "file,title,date", "one.tif,Shaft,ca. 1890", "box2/two.jpg,Hoist,n.d.", "box3/two.jpg,Pump,"
    )
    library.import_metadata(path)
    [waiting] = library.search(where="kind:unit AND title:shaft")
    library.edit(waiting.id, {"tag": "checked"})

    save(photos / "One.jpg", 1, date="2011:03:01 10:00:00")
    save(photos / "box2/two.jpg", 2, date="2011:03:01 10:00:00")
    library.add(photos)
    assert listed(library, "title:shaft AND tag:checked AND date:1888") == ["One.jpg"]
    assert (fields_of(library, "two")["date"], listed(library, "date:2011")) == ("n.d.", [])
    assert titles(library, "kind:unit") == ["Pump"]
    assert library.import_metadata(path).change is None

    (photos / "One.jpg").rename(photos / "renamed.jpg")
    library.add(photos)
    assert library.import_metadata(path).change is None


def test_a_span_describes_the_shots_that_it_overlaps(archive):
    [film] = archive.search(where="name:a.jpg")
    with archive._store.catalogue.write() as db:  # three shots of ten seconds, without a video
        db.execute("UPDATE nodes SET kind = 'video' WHERE id = ?", [film.id])
        for place, picture in enumerate((1, 2, 3)):
            db.execute("INSERT INTO shots VALUES (?, ?, ?)", [picture, 10 * place, 10 * place + 10])
            insert = "INSERT INTO nodes (kind, parent, position, picture) VALUES ('shot', ?, ?, ?)"
            db.execute(insert, [film.id, place, picture])
    spans = [Record({"tag": ["ore"]}, start=5, end=20), Record({"tag": ["pit"]}, start=12, end=13)]
    import_records(archive._workspace, [Record({"title": ["Mine"]}, None, ["a"], spans)], "source")
    shots = archive.search(where="title:mine AND has:tag")
    assert {hit.start: hit.fields["tag"] for hit in shots} == {0: ["ore"], 10: ["ore", "pit"]}
    assert titles(archive, "kind:unit") == []
