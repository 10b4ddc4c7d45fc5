"""A catalogue leaves one library and arrives in another."""

import csv
import re
import shutil
import zipfile
from dataclasses import replace

import pytest

from findsight import Library
from findsight.core.errors import InputError
from findsight.interchange.formats import FORMATS
from tests.reels import write_reel
from tests.support import MODELLED, blotches, ids_by_name, save

EVERYTHING = "kind:unit OR kind:picture"
AID = """<ead><eadheader><eadid>pg89</eadid></eadheader><archdesc level="fonds">
  <did><unittitle>Watkins</unittitle><unitid>0089</unitid>
    <origination>Watkins, C.</origination></did>
  <dsc><c id="mines" level="series">
      <did><unittitle>Mines</unittitle><unitdate>1890s</unitdate></did>
      <c level="file"><did><unittitle>=Lost prints</unittitle></did></c>
      <c level="item"><did><unittitle>Shaft</unittitle><dao href="box 1/a.jpg"/></did></c></c>
    <c level="series"><did><unittitle>Letters</unittitle></did></c></dsc></archdesc></ead>"""
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">\r
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><!-- darktable -->\r
<r:Description xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:dc="urn:other" dc:crop = '0.5'>\r
<d:title><r:Alt><r:li xml:lang="x-default">Old</r:li>\r
<r:li xml:lang="de">Alt</r:li></r:Alt></d:title>\r
<d:rights>Ours</d:rights></r:Description></r:RDF></x:xmpmeta>"""


def indexed(folder, photos):
    with Library(folder) as library:
        library.descriptors.disable(*MODELLED, wait=False)
        library.add(photos)
    return folder


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("standards").resolve()
    for seed, name in enumerate(["box 1/a.jpg", "box 2/a.jpg", "box 2/b.jpg"]):
        save(folder / "scans" / name, seed)
    return indexed(folder / "blank", folder / "scans")


@pytest.fixture(scope="module")
def source(blank):
    (aid := blank.with_name("aid.xml")).write_text(AID)
    with Library(shutil.copytree(blank, blank.with_name("source"))) as library:
        library.import_metadata(aid)
        own = {"mine": "Łódź <&>", "tag": ["ore", "men"], "rating": 4, "caption": "One\n\ntwo"}
        library.edit(ids_by_name(library)["b.jpg"], own | {"latitude": 46.5, "longitude": -112.25})
        lists = {"box": ["A; =1", "B"], "creator": "Daly | Sons", "note": '["as typed"]'}
        library.edit(ids_by_name(library)["b.jpg"], lists | {"transcription": "To Mr Daly"})
        library.comments.add("b.jpg", "A scratch", box=(1, 2, 30, 20))
        library.comments.add("b.jpg", quote="Mr Daly", mark="person", name="Marcus Daly")
        fonds = library.units.create("Donations", "fonds")
        for _ in range(2):
            library.comments.add(library.units.create("Album", "file", parent=fonds).id, "Damp")
        library.import_upload(b"file,mine\nlate.tif,Alice\n,Lexington\n,Lexington", "rows.csv")
        yield library


def descriptions(library, where, without=()):
    found = library.search(where=where)
    pairs = ((hit.where, [p for p in hit.fields.items() if p[0] not in without]) for hit in found)
    return sorted(repr((name, sorted(fields))) for name, fields in pairs)


def outline(library):
    """Without one's own fields, whose order is free."""
    return re.sub(rb"<Setting .*", b"", b"".join(library.exporting(format="mpeg7")))


@pytest.mark.parametrize(
    "format", ["jsonl", "ead", "mpeg7", "didl", "dc", "csv", "xlsx", "json", "xmp"]
)
def test_export_then_import_keeps_every_field(blank, source, format, tmp_path):
    path = source.export(tmp_path / f"out{FORMATS[format].suffixes[0]}").path
    with Library(shutil.copytree(blank, tmp_path / "target")) as target:
        report = target.import_metadata(path)
        awaited = [] if format in ("json", "xmp") else ["late.tif"]
        assert (report.problems, [miss.message for miss in report.unmatched]) == ([], awaited)
        where = "kind:picture" if format in ("json", "xmp") else EVERYTHING
        without = ["identifier"] if format == "dc" else []
        assert descriptions(target, where, without) == descriptions(source, where, without)
        if format in ("jsonl", "ead", "mpeg7", "didl"):
            assert outline(target) == outline(source)
        assert target.import_metadata(path).change is None
        at_home = source.import_metadata(path)
        # Its own export has other ids, and here takes the place of the one that it came from.
        before = descriptions(target, EVERYTHING)
        assert target.import_metadata(target.export(path, overwrite=True).path).added == 0
        assert descriptions(target, EVERYTHING) == before
    assert (at_home.change, at_home.problems, at_home.undescribed) == (None, [], [])


def test_a_corrected_export_changes_only_what_was_corrected(source, tmp_path):
    text = b"".join(source.exporting(format="csv")).decode("utf-8-sig")
    corrected = text.replace("Letters", "Post")
    (path := tmp_path / "out.csv").write_bytes(corrected.replace("1890s", "1880s", 1).encode())
    before = descriptions(source, EVERYTHING)
    report = source.import_metadata(path)
    found = source.search(where="kind:unit AND (title:post OR level:series date:1885)")
    assert [unit.name for unit in sorted(found, key=lambda unit: unit.name)] == ["Mines", "Post"]
    assert len(source.search(where="kind:unit level:series")) == 2
    assert source.import_metadata(path).change is None
    source.history.undo(report.change)
    assert descriptions(source, EVERYTHING) == before


def test_json_lines_carry_comments(blank, source, tmp_path):
    path = source.export(tmp_path / "out.jsonl").path
    with Library(shutil.copytree(blank, tmp_path / "target")) as target:
        assert target.import_metadata(path).comments == 4
        theirs, ours = (
            [replace(comment, id=0) for comment in library.comments.list("b.jpg")]
            for library in (source, target)
        )
        assert (len(ours), ours) == (2, theirs)
        assert len(target.search(where="kind:unit comment:damp")) == 2
        target.comments.edit(target.comments.list("b.jpg")[0], "A hair")
        assert target.import_metadata(path).change is None
        with pytest.raises(InputError, match="line 1: a comment is not as"):
            target.import_upload(b'{"fields": {}, "comments": [{"box": 3}]}', "bad.jsonl")


def test_what_was_said_of_one_shot_or_page_stays_with_it(tmp_path, photos):
    write_reel(photos / "film.mp4", [1, 2, 3], rate=13)
    blotches(4).save(photos / "book.pdf", save_all=True, append_images=[blotches(5)])
    blank = indexed(tmp_path / "blank", photos)
    with Library(shutil.copytree(blank, tmp_path / "source")) as source:
        parts = [hit.id for hit in source.search(where="shot:2 OR page:2")]
        assert len(parts) == 2
        for part in parts:
            source.edit(part, {"caption": "Chosen"})
        source.comments.add(parts[0], "Is this Butte?")
        for format in ("jsonl", "ead", "mpeg7", "didl", "dc"):
            report = source.export(path := tmp_path / f"out{FORMATS[format].suffixes[0]}")
            told = ["1 comment" in str(report.notices), "2 shots" in str(report.notices)]
            assert told == [format != "jsonl", format not in ("jsonl", "mpeg7")], format
            with Library(shutil.copytree(blank, tmp_path / format)) as target:
                target.import_metadata(path)
                assert [hit.id for hit in target.search(where="caption:Chosen")] == parts, format
                assert not target.search(where="kind:unit")


def test_a_unit_brings_its_parts_and_a_picture_the_units_above_it(source):
    [mines] = source.search(where="kind:unit level:series title:Mines")
    [shaft] = source.search(where="title:Shaft")
    of_unit, of_picture = (
        b"".join(source.exporting([item], format="ead")).decode() for item in (mines, shaft)
    )
    assert of_unit.index("Watkins") < of_unit.index("Lost prints") < of_unit.index("Shaft")
    assert 'id="mines"' in of_picture
    assert "Lost prints" not in of_picture
    assert "Letters" not in of_unit + of_picture


def test_a_restricted_unit_is_in_no_export(source, blank, tmp_path):
    with Library(shutil.copytree(blank, tmp_path / "library")) as library:
        library.import_metadata(blank.with_name("aid.xml"))
        library.accounts.add("ada", None, role="archivist")
        library.accounts.add("eve", None, role="editor")
        library.access.restrict(library.search(where="kind:unit level:series title:Mines")[0].id)
        editor = library.seen_by("eve")
        [fonds] = editor.search(where="kind:unit level:fonds")
        for format in ("jsonl", "ead", "mpeg7", "didl", "dc", "csv"):
            for what in (None, [fonds]):
                text = b"".join(editor.exporting(what, format=format)).decode()
                assert "Letters" in text
                assert not any(word in text for word in ("Mines", "Shaft", "Lost", "box 1"))


def test_a_table_lists_units_with_level_and_parent(source, tmp_path):
    with source.export(tmp_path / "all.csv").path.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["title"]: row for row in csv.DictReader(file)}
    lost = rows["'=Lost prints"]
    assert (lost["path"], lost["level"], lost["parent"]) == ("", "file", rows["Mines"]["id"])
    assert rows["Shaft"]["parent"] == rows["Mines"]["id"]


def test_sidecars_go_into_a_zip_or_a_folder_but_not_among_the_originals(blank, source, tmp_path):
    names = ["box 1/a.jpg.xmp", "box 2/a.jpg.xmp", "box 2/b.jpg.xmp"]
    with zipfile.ZipFile(source.export(tmp_path / "a.zip", format="xmp").path) as archive:
        assert sorted(archive.namelist()) == names
        source.export(tmp_path / "out", format="xmp")
        assert (tmp_path / "out" / names[0]).read_bytes() == archive.read(names[0])
    assert len(source.export(tmp_path / "out", format="xmp").skipped) == 3
    with pytest.raises(InputError, match="among the originals"):
        source.export(blank.with_name("scans") / "new", format="xmp")
    with pytest.raises(InputError, match=r"\.ead\.xml"):
        source.export(tmp_path / "which.xml")


def test_a_sidecar_beside_an_original_keeps_all_else(tmp_path, photos):
    for seed, name in enumerate(["a.jpg", "broken.jpg", "untouched.jpg"]):
        save(photos / name, seed)
    (sidecar := photos / "a.jpg.xmp").write_bytes(SIDECAR.encode())
    (photos / "broken.jpg.xmp").write_text("<x:xmp")
    with Library(indexed(tmp_path / "library", photos)) as library:
        for name in ("a.jpg", "broken.jpg"):
            library.edit(ids_by_name(library)[name], {"title": "New", "mine": "Anaconda"})
        sidecar.write_bytes(SIDECAR.replace("Ours", "Since changed").encode())
        report = library.write_sidecars()
        assert (report.exported, [path.name for path, _ in report.skipped]) == (1, ["broken.jpg"])
        assert library.write_sidecars().exported == 0
    merged = sidecar.read_bytes().decode()
    assert merged.startswith(SIDECAR[: SIDECAR.index("<d:title>")].rstrip())
    assert merged.endswith(
        SIDECAR[SIDECAR.index("\r\n<d:rights>") :].replace("Ours", "Since changed")
    )
    assert all(text in merged for text in (">New<", '"de">Alt<', ">Anaconda<"))
    assert "Old" not in merged
    assert not (photos / "untouched.jpg.xmp").exists()
