import zipfile

import pytest

from findsight import InputError, NotFoundError
from tests.support import listed, save

COPY, MASTER = "scans/town.png", "masters/town.png"


def towns(library):
    return [hit.path.parent.name for hit in library.search(where="name:town")]


def test_joined_files_are_one_hit_with_all_that_was_written(library, fonds, folder, tmp_path):
    [master] = library.search(where="in:masters")
    library.edit(master.id, {"title": "Main Street"})
    library.albums.create("Best", master)
    library.units.file(master, "Towns")
    library.manifestations.join([COPY, MASTER])
    [hit] = library.search(where="title:street album:best in:Towns")
    assert (hit.path, hit.companions) == (folder / COPY, (folder / MASTER,))
    library.export(tmp_path / "a.zip", [hit])
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.namelist() == ["town.png", "town (2).png"]

    library.edit(hit.id, {"title": "Broadway"})
    library.manifestations.show(hit, MASTER)
    assert library.search(where="title:broadway album:best")[0].id == master.id
    library.manifestations.part(master, COPY)
    assert sorted(towns(library)) == ["masters", "scans"]


def test_choices_survive_rescans_and_another_file_stands_in(library, folder, tmp_path):
    library.manifestations.join([COPY, MASTER])
    library.manifestations.set_role(COPY, MASTER, "master")
    save(folder / MASTER, 60)
    library.add()
    assert towns(library) == ["scans"]
    (folder / COPY).rename(tmp_path / "away")
    library.add()
    assert towns(library) == ["masters"]
    (tmp_path / "away").rename(folder / COPY)
    library.add()
    assert [file.role for file in library.manifestations.of(COPY)] == [None, "master"]
    assert towns(library) == ["scans"]


def test_a_raw_file_stays_with_its_jpeg_until_someone_parts_them(library, folder):
    files = library.manifestations.join([MASTER, "a.jpg"])
    assert [file.path.name for file in files] == ["town.png", "a.jpg", "a.dng"]
    library.manifestations.part(MASTER, "a.dng")
    library.manifestations.part(MASTER, "a.jpg")
    save(folder / "camera/a.jpg", 70)
    library.add()
    assert listed(library, "in:camera") == ["a.dng", "a.jpg"]


def test_only_an_items_own_files_can_be_reached_through_it(library):
    [other] = library.search(where="in:masters")
    with pytest.raises(NotFoundError, match="is not a file of item"):
        library.manifestations.original(COPY, other.id)
    with pytest.raises(InputError, match="two files or more"):
        library.manifestations.join([COPY, COPY])
    with pytest.raises(InputError, match="only file"):
        library.manifestations.part(COPY, COPY)


def test_joining_filing_and_deleting_can_be_undone(library, fonds):
    library.manifestations.join([COPY, MASTER])
    library.units.file(COPY, "Towns")
    library.units.delete(fonds, with_parts=True)
    library.history.undo()
    assert listed(library, "in:Towns") == ["town.png"]
    for change in library.history.list()[2:4]:
        library.history.undo(change)
    assert listed(library, "in:Towns") == []
    assert sorted(towns(library)) == ["masters", "scans"]


def test_comments_follow_the_file_that_is_shown(library):
    library.comments.add(MASTER, "A scratch", box=(0, 0, 10, 10))
    library.comments.add("ledger.tif#page=2", "A blot")
    library.manifestations.join([COPY, MASTER, "ledger.tif"])
    assert [comment.text for comment in library.comments.list(COPY)] == ["A scratch", "A blot"]
    library.manifestations.show(COPY, MASTER)
    assert [hit.path.parent.name for hit in library.search(where="comment:scratch")] == ["masters"]
    library.history.undo()
    library.history.undo()
    assert [hit.page for hit in library.search(where="comment:blot")] == [2]


def test_a_catalogue_that_describes_both_joined_files_imports_again_unchanged(library, tmp_path):
    (table := tmp_path / "a.csv").write_text(f"file,title,ppi\n{COPY},Copy,\n{MASTER},Master,600")
    library.import_metadata(table)
    library.manifestations.join([COPY, MASTER])
    report = library.import_metadata(table)
    assert (report.change, report.problems) == (None, [])
    assert listed(library, "title:copy ppi:600") == ["town.png"]
