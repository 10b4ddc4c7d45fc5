import zipfile
from datetime import date

import pytest
from xlsxwriter import Workbook

from findsight import InputError, LimitError
from tests.interchange.importing.looking import fields_of, kinds, titles


@pytest.mark.parametrize(
    "content",
    [
        'filename,title,latitude\ncafé.jpg,"Zoë, 1",46.5\n'.encode(),
        "\ufeffMines;;\r\n;;\r\nFile name;Title;Lat\r\n\r\nCAFÉ.JPG;Zoë, 1;46,5\r\n".encode(),
        "sep=;\nfilename;title;latitude\ncafé.jpg ; Zoë, 1 ;46,5;;\nTotal;;46,5".encode("cp1252"),
        "dc:title\tfilename\tlatitude\nZoë, 1\tcafé\t46.5".encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_result(archive, content):
    report = archive.import_upload(content, "table.txt")
    own = fields_of(archive, "café")
    assert (report.records, own["title"], own["latitude"]) == (1, "Zoë, 1", 46.5)


def test_headings_get_sensible_fields_and_lose_nothing(archive, table):
    path = table(
        "id,file,name,dc.title,Date created,year,format,width,rating,Keywords,Taken by,notes",
        "007,a.jpg,Shaft,Main shaft,ca. 1890,1891,glass,8 in,good,ore; pit,Watkins,private",
    )
    report = archive.import_metadata(path, columns={"taken by": "creator", "notes": None})
    own = fields_of(archive, "a.jpg")
    assert own == own | {
        "identifier": "007",
        "name": "a.jpg",
        "catalogue_name": "Shaft",
        "title": "Main shaft",
        "date": "ca. 1890",
        "catalogue_year": "1891",
        "format": "jpeg",
        "catalogue_format": "glass",
        "catalogue_width": "8 in",
        "catalogue_rating": "good",
        "tag": ["ore", "pit"],
        "creator": ["Watkins"],
    }
    assert ("notes" in own, kinds(report)) == (False, ["value"])
    with pytest.raises(InputError, match="has no column 'nots'"):
        archive.import_metadata(path, columns={"nots": None})


def test_a_workbook_is_read_as_excel_shows_it(archive, tmp_path):
    with Workbook(path := tmp_path / "catalogue.dat") as book:
        book.add_worksheet("Notes").write_column(0, 0, ["About", "these", "plates"])
        sheet = book.add_worksheet("Plates")
        sheet.merge_range("A1:E1", "The Watkins plates")
        sheet.write_row("A3", ["Number", "Title", "Date", "Printed", "Shelf"])
        sheet.write("A4", 42, book.add_format({"num_format": "0000"}))
        sheet.write_formula("B4", '="Sha"&"ft"', None, "Shaft")
        sheet.write("C4", date(1921, 3, 4), book.add_format({"num_format": "m/d/yy"}))
        sheet.write("D4", date(1922, 5, 1), book.add_format({"num_format": "mmm yyyy"}))
        sheet.write("E4", 7, book.add_format({"num_format": '"PG-"000'}))
    report = archive.import_metadata(path)
    own = fields_of(archive, "0042")
    shown = [own[name] for name in ("number", "title", "date", "printed", "shelf")]
    assert shown == ["0042", "Shaft", "1921-03-04", "1922-05", "PG-007"]
    assert (report.sheets, report.records) == (["Notes", "Plates"], 1)


def test_what_is_no_table_is_refused_with_its_cause(library, tmp_path):
    with zipfile.ZipFile(bomb := tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", bytes(21_000_000))
    with pytest.raises(LimitError, match="unpacks to 21 MB"):
        library.import_metadata(bomb)
    for content, cause in {
        b"": "holds no table",
        b"The licence\n\nUse, copy, and share it,\nas is.\nNo warranty, none.": "is plain text",
        b"verb=Identify\n00000.xml\nverb=ListSets\n00001.xml": "is plain text",
        b"a.jpg,Shaft\nb.jpg,Hoist": "a row of headings is missing",
        b"file,title\na.jpg,Shaft, east": "row 2: there are more cells than headings",
        b"id,parent\n1,2\n2,1": "its parents lead in a circle",
        b"PK\x03\x04 cut short": "damaged workbook",
        b"\xd0\xcf\x11\xe0": "old or encrypted workbook",
    }.items():
        with pytest.raises(InputError, match=cause):
            library.import_upload(content, "table")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_comes_back_with_its_fields_and_its_tree(archive, table, tmp_path, suffix):
    rows = "id,parentid,file,title,tags", "s,,,Series,", "007,s,a.jpg,=1+1,-a; @b; c"
    first = archive.import_metadata(table(*rows))
    before = fields_of(archive, "a.jpg")
    assert (before["title"], before["tag"]) == ("=1+1", ["-a", "@b", "c"])
    archive.export(path := tmp_path / f"out.{suffix}", where="kind:unit OR kind:picture")
    archive.history.undo(first.change)
    assert titles(archive, "kind:unit OR has:title") == []
    archive.import_metadata(path)
    assert fields_of(archive, "a.jpg") == before
    assert titles(archive, "in:Series") == ["=1+1"]


def test_numbers_in_a_field_of_ones_own_compare_however_they_are_written(library, table):
    depths = ["1,200", "1 200", "1200", "01200", "1.200", "1.200,5", "4,5", "-3,000.25", "1,2,3"]
    library.import_metadata(table("title;depth", *(f"{depth};{depth}" for depth in depths)))
    for where, expected in {
        "depth>1,000": ["01200", "1 200", "1,200", "1.200,5", "1200"],
        "depth:1200": ["1 200", "1,200", "1200"],
        "depth:1..5": ["1.200", "4,5"],
        "depth<-3000": ["-3,000.25"],
    }.items():
        assert titles(library, f"kind:unit AND {where}") == expected


def test_blank_cells_do_not_decide_which_column_names_the_parents(library, table):
    rows = "legacyId,parentId,identifier,title", "1,,,Fonds", "2,1,1,Letter", "3,1,,Plan"
    library.import_metadata(table(*rows))
    assert titles(library, "kind:unit AND in:Fonds AND NOT title:fonds") == ["Letter", "Plan"]


def test_years_and_positions_survive_the_number_formats_of_spreadsheets(library, table):
    rows = "1,891;112,5-;1.200", "1891.0;112.5 W;800", "1\xa0891;-\uff11\uff11\uff12.5;"
    report = library.import_metadata(table("date;longitude;depth", *rows))
    found = [(u.fields["date"], u.fields["longitude"]) for u in library.search(where="kind:unit")]
    assert (found, report.problems) == ([("1891", -112.5)] * 3, [])
    assert ["1.200 is compared as a fraction" in notice for notice in report.notices] == [True]


def test_a_date_that_lost_its_format_is_reported_and_one_that_has_it_is_read(library, tmp_path):
    with Workbook(path := tmp_path / "dates.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["title", "a", "b", "c", "d"])
        sheet.write_column("B1", ["date", None, 7750, 44197, 1921])
        sheet.write("B2", 7750, book.add_format({"num_format": "dd/mm/yyyy"}))
    report = library.import_metadata(path)
    assert titles(library, "kind:unit date:1921") == ["a", "d"]
    assert [problem.message.partition(";")[0] for problem in report.problems] == [
        "“7750” may be a spreadsheet's 1921-03-20",
        "“44197” may be a spreadsheet's 2021-01-01",
    ]
