import csv
import io
import json
import os
import zipfile
from pathlib import Path

import pypdfium2
import pytest

from findsight import Example, InputError, NotFoundError
from findsight.interchange.originals import Names
from findsight.interchange.tables import TextFile


def exported(library, what=None, **options):
    return b"".join(library.exporting(what, **options))


def test_csv_keeps_text_as_text_and_reads_back(kept, ids, tmp_path):
    report = kept.export(tmp_path / "a.csv", [ids["square"], ids["tower"]])
    content = report.path.read_bytes()
    assert (report.exported, content[:6], content[-2:]) == (2, b"\xef\xbb\xbfid,", b"\r\n")
    square, tower = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (square["title"], square["tag"], square["date"]) == ("'=1+1", "'-a; Łódź", "")
    assert (tower["name"], tower["width"], "camera" in tower) == ("東京 tower.jpg", "320", False)
    assert next(TextFile.read(content, "").rows({}, ["path"])).cells["title"] == "=1+1"


def test_a_workbook_holds_no_formula(kept, ids):
    kept.edit(ids["square"], {"caption": "<r><f>1</f></r>"})
    content = exported(kept, ids["square"], format="xlsx")
    kept.edit(ids["square"], {"caption": None})
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert ("<t>=1+1</t>" in sheet, "<v>320</v>" in sheet, "<f>" in sheet) == (True, True, False)


def test_a_query_exports_its_good_matches_and_an_album_its_order(kept, ids):
    query = Example(ids["blue"])
    hits = kept.search(query, min_score=0.5)
    listed = json.loads(exported(kept, query, format="json"))
    assert [(row["id"], row["score"]) for row in listed] == [(hit.id, hit.score) for hit in hits]
    assert json.loads(exported(kept, hits, format="json")) == listed
    assert len(kept.exporting(kept.searches.save("Blue", query), format="json", k=5)) == 5

    album = kept.albums.create("A/B", [ids["square"], ids["circle"], ids["blue"]])
    stream = kept.exporting(album, format="json", where="has:date")
    assert [row["id"] for row in json.loads(b"".join(stream))] == [ids["circle"], ids["blue"]]
    assert stream.filename == "A_B.json"
    assert json.loads(exported(kept, [], format="json")) == []
    with pytest.raises(NotFoundError):
        kept.exporting([999], format="csv")


def test_a_zip_has_each_original_once_and_lists_the_missing(kept, ids, pictures, away):
    away("0042.png")
    chosen = [ids[name] for name in ("blue", "circle", "page2", "page1", "square", "tower")]
    stream = kept.exporting(chosen, format="zip")
    with zipfile.ZipFile(io.BytesIO(b"".join(stream))) as archive:
        names = ["a.jpg", "a (2).jpg", "book.tif", "東京 tower.jpg", "Not exported.txt"]
        assert archive.namelist() == names
        assert archive.read("a (2).jpg") == (pictures / "2019/a.jpg").read_bytes()
        assert b"0042.png: it is not on this computer" in archive.read(names[-1])
    assert (stream.report.exported, stream.report.skipped[0].path.name) == (4, "0042.png")


def test_a_zip_is_sent_as_it_is_made_and_can_be_abandoned(kept, ids):
    stream = kept.exporting([ids["circle"], ids["blue"]], format="zip")
    chunks = iter(stream)
    assert next(chunks).startswith(b"PK")
    chunks.close()
    assert (stream.report.exported, stream.report.finished) == (0, False)


def test_names_in_a_zip_differ_on_any_system():
    names = Names()
    given = [["A.JPG"], ["a (2).jpg"], ["a.jpg", "a.cr2"], ["nul.jpg"], ["a:\n\udce9.jpg"]]
    assert [names.for_files(list(map(Path, files))) for files in given] == [
        ["A.JPG"],
        ["a (2).jpg"],
        ["a (3).jpg", "a (3).cr2"],
        ["_nul.jpg"],
        ["a__\ufffd.jpg"],
    ]


def test_a_contact_sheet_shows_pictures_and_their_names(kept, ids):
    content = exported(kept, [ids["blue"], ids["tower"]], format="pdf", title="<b>Ω & " + "x" * 300)
    with pypdfium2.PdfDocument(content) as document:
        [page] = document
        text = page.get_textpage().get_text_range()
        red, _, blue = page.render().to_pil().convert("RGB").getpixel((96, 133))
    assert ("東京 tower.jpg" in text, "<b>Ω & x" in text, "2020-05-21" in text) == (True,) * 3
    assert red < 50 < 200 < blue
    with pypdfium2.PdfDocument(exported(kept, [], format="pdf", title="\u200b")) as document:
        assert len(document) == 1


def test_a_trec_run_names_each_item_unmistakably(kept, ids, pictures):
    chosen = [ids[name] for name in ("tower", "page2", "blue")]
    lines = exported(kept, chosen, format="trec", topic="7").decode().splitlines()
    assert [line.split()[:5] for line in lines] == [
        ["7", "Q0", "東京%20tower.jpg", "1", "1.000000"],
        ["7", "Q0", "book.tif#page=2", "2", "0.999999"],
        ["7", "Q0", (pictures / "2020/a.jpg").as_posix(), "3", "0.999998"],
    ]


def test_originals_are_never_overwritten(kept, pictures, tmp_path):
    (notes := pictures / "catalogue.csv").write_text("years of work")
    (unindexed := tmp_path / "photo.jpg").write_text("a photo")
    os.link(pictures / "0042.png", linked := tmp_path / "linked.csv")
    for path in (notes, unindexed, linked, pictures / "0042.png", kept.path / "findsight.sqlite"):
        with pytest.raises(InputError, match="never overwritten"):
            kept.export(path, format="csv", overwrite=True)
    assert notes.read_text() == "years of work"
    notes.unlink()


def test_an_earlier_export_stays_until_a_whole_new_one_is_asked_for(kept, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    (earlier := tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(InputError, match="exists"):
        kept.export(earlier)
    with pytest.raises(KeyboardInterrupt):
        kept.export(earlier, overwrite=True, progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    assert kept.export(earlier, overwrite=True).exported == 6
