"""Adding again follows what has happened to the files."""

import os
import shutil

import pytest
from PIL import Image

from findsight import Example, NotFoundError
from tests.support import blotches, bytes_below, ids_by_name, listed, names, save, shape, write_xmp

pytestmark = pytest.mark.usefixtures("without_models")


def counts(report):
    return report.added, report.updated, report.moved, report.gone


def add_counting_descriptions(library, *paths):
    progress = []
    report = library.add(*paths, progress=progress.append)
    return report, progress[-1].done


def test_only_what_has_changed_is_counted(library, photos):
    for number in range(4):
        save(photos / f"{number}.jpg", number)
    assert counts(library.add(photos)) == (4, 0, 0, 0)
    assert counts(library.add(photos)) == (0, 0, 0, 0)
    save(photos / "0.jpg", 10)
    os.utime(photos / "1.jpg", (1, 1))
    (photos / "2.jpg").unlink()
    save(photos / "new/4.jpg", 4)
    assert counts(library.add()) == (1, 1, 0, 1)
    assert listed(library) == ["0.jpg", "1.jpg", "3.jpg", "4.jpg"]


def test_originals_are_only_read(library, photos):
    path = save(photos / "a.jpg", 1)
    before = path.read_bytes(), path.stat().st_mtime_ns
    library.add(photos)
    library.edit(library.search()[0].id, {"title": "x"})
    library.check()
    library.remove(photos)
    assert (bytes_below(photos), path.stat().st_mtime_ns) == before


def test_an_edited_file_keeps_its_id_and_is_described_afresh(library, photos):
    library.descriptors.enable("subject", wait=False)
    save(photos / "a.bmp", shape("red"))
    save(photos / "b.bmp", shape("blue", "triangle"))
    library.add(photos)
    before, stat = ids_by_name(library), (photos / "a.bmp").stat()
    old_preview = library.preview(before["a.bmp"])
    save(photos / "a.bmp", shape("blue", "square"))
    os.utime(photos / "a.bmp", ns=(stat.st_atime_ns, stat.st_mtime_ns + (os.name == "nt") * 1000))
    assert library.add(photos).updated == 1
    assert ids_by_name(library) == before
    assert names(library.search(Example(shape("blue", "square")), min_score=0.99)) == ["a.bmp"]
    assert library.preview(before["a.bmp"]) != old_preview


def test_a_file_that_was_still_being_copied_is_refreshed(library, photos):
    library.descriptors.enable("subject", wait=False)
    whole = save(photos / "a.jpg", shape()).read_bytes()
    (photos / "a.jpg").write_bytes(whole[: len(whole) // 2])
    library.add(photos)
    [partial] = library.search(where="has:damage")
    (photos / "a.jpg").write_bytes(whole)
    library.add(photos)
    [hit] = library.search(Example(whole), where="NOT has:damage", min_score=0.99)
    assert hit.id == partial.id


def test_moved_files_keep_ids_and_edits_and_nothing_is_recomputed(library, photos):
    for number in range(3):
        save(photos / f"old/{number}.jpg", number)
    library.add(photos)
    before = ids_by_name(library)
    library.edit(before["0.jpg"], {"title": "Kept"})
    (photos / "old/0.jpg").rename(photos / "renamed.jpg")
    shutil.copytree(photos / "old", photos / "new")
    shutil.rmtree(photos / "old")
    report, described = add_counting_descriptions(library, photos)
    assert (counts(report), described) == ((0, 0, 3, 0), 0)
    assert ids_by_name(library) == {"renamed.jpg": before.pop("0.jpg"), **before}
    assert listed(library, "title:kept folder:photos") == ["renamed.jpg"]
    assert listed(library, "kind:folder") == ["new", "photos"]


def test_ids_follow_the_pictures_when_a_series_is_renumbered(library, photos):
    for number in (1, 2):
        save(photos / f"{number}.jpg", number)
    library.add(photos)
    before = ids_by_name(library)
    (photos / "2.jpg").rename(photos / "3.jpg")
    (photos / "1.jpg").rename(photos / "2.jpg")
    save(photos / "1.jpg", 9)
    assert counts(library.add(photos)) == (1, 0, 2, 0)
    after = ids_by_name(library)
    assert (after["2.jpg"], after["3.jpg"]) == (before["1.jpg"], before["2.jpg"])
    (photos / "2.jpg").rename(photos / "spare")
    (photos / "3.jpg").rename(photos / "2.jpg")
    (photos / "spare").rename(photos / "3.jpg")
    library.add(photos)
    assert ids_by_name(library) == after | {"2.jpg": after["3.jpg"], "3.jpg": after["2.jpg"]}


def test_a_root_mounted_elsewhere_keeps_its_items(library, photos):
    save(photos / "trip/a.jpg", 1)
    save(photos / "b.jpg", 2)
    library.add(photos)
    before = ids_by_name(library)
    elsewhere = shutil.copytree(photos, photos.with_name("elsewhere"))
    shutil.rmtree(photos)
    report, described = add_counting_descriptions(library, elsewhere)
    assert (counts(report), described) == ((0, 0, 2, 0), 0)
    assert ids_by_name(library) == before
    assert all(hit.path.exists() for hit in library.search())


def test_identical_files_are_separate_results_described_once(library, photos):
    library.descriptors.enable("subject", wait=False)
    shutil.copy(save(photos / "a.jpg", 1), photos / "b.jpg")
    assert add_counting_descriptions(library, photos)[1] == 1
    shutil.copy(photos / "a.jpg", photos / "c.jpg")
    library.add(photos)
    assert names(library.search(Example(photos / "a.jpg"))) == ["a.jpg", "b.jpg", "c.jpg"]


def test_what_people_wrote_outlives_the_file_until_a_prune(library, photos):
    library.descriptors.enable("subject", wait=False)
    save(photos / "other.jpg", 2)
    data = save(photos / "a.jpg", 1).read_bytes()
    library.add(photos)
    item = library.edit(ids_by_name(library)["a.jpg"], {"title": "Kept"})
    for prune, titled in ((False, ["a.jpg"]), (True, [])):
        (photos / "a.jpg").unlink()
        library.add(photos)
        assert names(library.search("kept")) == ["other.jpg"]
        with pytest.raises(NotFoundError):
            library.preview(item.id)
        if prune:
            assert library.prune().removed == 1
        (photos / "a.jpg").write_bytes(data)
        library.add(photos)
        assert listed(library, "title:kept") == titled


def test_another_picture_under_a_vanished_name_inherits_nothing(library, photos):
    save(photos / "other.jpg", 2)
    library.add(save(photos / "a.jpg", 1).parent)
    library.edit(ids_by_name(library)["a.jpg"], {"title": "Kept"})
    (photos / "a.jpg").unlink()
    library.add(photos)
    library.add(save(photos / "a.jpg", 3).parent)
    assert listed(library, "has:title") == []


def test_a_sidecar_is_read_again_when_it_changes(library, photos):
    save(photos / "a.jpg", 1)
    library.add(photos)
    for title in ("First", "The second"):
        write_xmp(photos / "a.jpg.xmp", title)
        report, described = add_counting_descriptions(library, photos)
        assert (report.updated, described, report.skipped) == (1, 0, [])
        assert library.search()[0].fields["title"] == title
    (photos / "a.jpg.xmp").unlink()
    library.add(photos)
    assert listed(library, "has:title") == []


def test_each_page_is_found_and_inherits_from_its_file(library, photos):
    library.descriptors.enable("subject", wait=False)
    pages = [shape("red"), shape("blue", "square"), blotches(1)]
    save(photos / "book.tif", pages[0], save_all=True, append_images=pages[1:])
    write_xmp(photos / "book.xmp", "Ledger")
    assert library.add(photos).added == 1
    [hit] = library.search("a blue square", where="title:ledger", k=1)
    assert (hit.page, hit.path.name, hit.fields["title"]) == (2, "book.tif", "Ledger")
    library.edit(hit.id, {"title": "Receipt"})
    assert [hit.page for hit in library.search(where="title:ledger")] == [1, 3]
    assert [f.count for f in library.search(facets=["title"]).facets["title"]] == [2, 1]
    assert [hit.page for hit in library.search(where="kind:document")] == [None]
    save(photos / "book.tif", Image.new("RGB", (50, 50)))
    library.add(photos)
    assert [(hit.kind, hit.page) for hit in library.search()] == [("picture", None)]
