"""Whatever happens to a file, its id and what people wrote stay with it."""

import shutil

import pytest

from findsight import InputError
from tests.media.samples import dng
from tests.support import listed, save, shape

pytestmark = pytest.mark.usefixtures("without_models")


@pytest.fixture
def item(library, photos):
    save(photos / "other.jpg", 2)
    library.add(save(photos / "in/a.jpg", 1, date="2019:05:21 10:45:52").parents[1])
    return library.edit(library.search(where="name:a")[0].id, {"title": "Mine"})


def whereabouts(library):
    return [(hit.id, hit.path) for hit in library.search(where="title:mine")]


def test_a_slow_move_that_is_indexed_half_way(library, photos, item):
    shutil.copytree(photos / "in", photos / "out")
    library.add(photos)
    shutil.rmtree(photos / "in")
    report = library.add(photos)
    assert (report.moved, report.gone) == (1, 0)
    assert whereabouts(library) == [(item.id, photos / "out/a.jpg")]
    assert listed(library, "folder:out") == ["a.jpg"]


def test_deleting_a_duplicate_leaves_the_other_its_id(library, photos, item):
    copy = shutil.copy(photos / "other.jpg", photos / "in")
    library.add(photos)
    before = library.search(where="folder:in")
    (photos / "other.jpg").unlink()
    library.add(photos)
    assert library.search(where="folder:in") == before
    assert copy in [str(hit.path) for hit in before]


def test_a_root_that_becomes_a_link(library, photos, item):
    bigger = photos.rename(photos.with_name("bigger"))
    photos.symlink_to(bigger, target_is_directory=True)
    library.add(photos)
    library.add()
    assert [id for id, _ in whereabouts(library)] == [item.id]
    assert listed(library) == ["a.jpg", "other.jpg"]


def test_a_backup_stands_in_only_until_the_drive_is_back(library, photos, item):
    backup = shutil.copytree(photos, photos.with_name("backup"))
    unplugged = photos.rename(photos.with_name("unplugged"))
    library.add(backup)
    unplugged.rename(photos)
    library.add()
    assert whereabouts(library) == [(item.id, item.path)]
    assert listed(library) == ["a.jpg", "a.jpg", "other.jpg", "other.jpg"]


def test_a_file_that_is_renamed_and_given_other_metadata(library, photos, item):
    item.path.unlink()
    library.add(save(photos / "b.jpg", 1, date="1999:01:01 00:00:00").parent)
    assert whereabouts(library) == [(item.id, photos / "b.jpg")]


def test_a_photo_that_comes_back_retouched(library, photos, item):
    item.path.unlink()
    library.add(photos)
    save(item.path, 7, date="2019:05:21 10:45:52")
    library.add(photos)
    assert whereabouts(library) == [(item.id, item.path)]


def test_a_linked_file_on_an_absent_drive(library, photos, item):
    drive = (photos / "in").rename(photos.with_name("drive"))
    (photos / "a.jpg").symlink_to(drive / "a.jpg")
    library.add(photos)
    drive.rename(photos.with_name("unplugged"))
    library.add(photos)
    library.prune()
    assert whereabouts(library) == [(item.id, photos / "a.jpg")]


def test_an_edited_raw_file_is_not_hidden_by_its_new_jpeg(library, photos):
    (photos / "a.dng").write_bytes(dng(shape()))
    library.add(photos)
    raw = library.edit(library.search()[0].id, {"title": "Mine"})
    library.add(save(photos / "a.jpg", 1).parent)
    [hit] = library.search()
    assert (hit.id, hit.companions) == (raw.id, (photos / "a.jpg",))


def test_a_root_mounted_elsewhere_keeps_its_exclusions(library, photos, item):
    library.add(photos, exclude="other*")
    library.add(photos.rename(photos.with_name("elsewhere")))
    assert (listed(library), library.add().skipped) == (["a.jpg"], [])


def test_the_librarys_own_folder_cannot_be_added(library):
    with pytest.raises(InputError, match="own folder"):
        library.add(library.path)


def test_a_folder_takes_no_edits_that_a_rename_would_lose(library, item):
    with pytest.raises(InputError, match="folder"):
        library.edit(library.search(where="kind:folder")[0].id, {"title": "x"})
