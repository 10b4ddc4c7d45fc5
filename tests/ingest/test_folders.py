"""What a walk takes, passes over and reports."""

import os
import shutil
import sys

import pytest

from findsight import Library, NotFoundError
from findsight.ingest import walk
from tests.media.samples import dng
from tests.support import ids_by_name, listed, save, shape

pytestmark = pytest.mark.usefixtures("without_models")


def reasons(report):
    return {path.name: reason for path, reason in report.skipped}


def test_an_unreadable_file_is_listed_and_the_others_keep_their_metadata(library, photos):
    save(photos / "a.jpg", 1, date="2001:01:01 00:00:00")
    (photos / "b.jpg").write_bytes(b"\xff\xd8\xff\xe0 and no more")
    save(photos / "c.jpg", 2, date="2003:01:01 00:00:00")
    (photos / "d.png").touch()
    (photos / "notes.txt").write_text("not a picture")
    library.add(photos)
    assert (listed(library, "date:2001"), listed(library, "date:2003")) == (["a.jpg"], ["c.jpg"])
    again = reasons(library.add(photos))
    assert (list(again), again["d.png"]) == (["b.jpg", "d.png"], "it is empty")


def test_the_content_decides_and_not_the_name(library, photos):
    for seed, name in enumerate(["a.HEIC", "b", "c.JPG"]):
        save(photos / name, seed, format="JPEG")
    library.add(photos)
    assert listed(library, "format:jpeg") == ["a.HEIC", "b", "c.JPG"]


def test_awkward_names_are_indexed_and_found(library, photos):
    awkward = ["Cre\u0301mieux.jpg", "50% #1 'x'.jpg"]
    if sys.platform == "linux":
        awkward += ['"new\nline".jpg', os.fsdecode(b"caf\xe9.jpg")]
    for seed, name in enumerate(awkward):
        save(photos / name[:3] / name, seed)
    assert library.add(photos).added == len(awkward)
    assert listed(library) == sorted(awkward)
    assert all(hit.path.exists() for hit in library.search())
    assert listed(library, "name:crémieux") == [awkward[0]]
    assert library.add(photos).added == 0


def test_clutter_is_passed_over(photos):
    for seed, name in enumerate(
        [
            *("._a.jpg", ".hidden/a.jpg", ".Trash-1000/a.jpg", "@eaDir/a.jpg", "#recycle/a.jpg"),
            *("$RECYCLE.BIN/a.jpg", "My Previews.lrdata/a.jpg", "a.jpg_original"),
            "P.photoslibrary/resources/derivatives/a.jpg",
            "P.photoslibrary/originals/0/kept.jpg",
            "index/a.jpg",
        ]
    ):
        save(photos / name, seed, format="JPEG")
    with Library(photos / "index") as library:
        assert library.add(photos).skipped == []
        assert listed(library) == ["kept.jpg"]


def test_links_are_followed_once_and_dangling_ones_reported(library, photos):
    save(photos / "real/a.jpg", 1)
    outside = save(photos.parent / "outside/b.jpg", 2).parent
    single = save(photos.parent / "sibling/c.jpg", 3)
    save(photos.parent / "sibling/not linked.jpg", 4)
    for name, target in {
        "a link": photos / "real",
        "a link.jpg": photos / "real/a.jpg",
        "outside": outside,
        "outside again": outside,
        "c.jpg": single,
        "real/c again.jpg": single,
        "real/up": photos.parent,
        "loop": photos / "loop",
        "dangling.jpg": photos / "nothing",
    }.items():
        (photos / name).symlink_to(target, target_is_directory=target.is_dir())
    for _ in range(2):
        report = library.add(photos)
        assert listed(library) == ["a.jpg", "b.jpg", "c.jpg"]
        assert reasons(report)["dangling.jpg"] == "the link leads nowhere"
    outside.rename(outside.with_name("unplugged"))
    library.add(photos)
    assert [hit.offline for hit in library.search(where="name:b")] == [True]


@pytest.mark.parametrize("leaves_mount_point", [True, False])
def test_an_absent_drive_stays_searchable(library, photos, leaves_mount_point):
    library.descriptors.enable("subject", wait=False)
    save(photos / "trip/a.jpg", shape())
    library.add(photos)
    before = ids_by_name(library)
    away = photos.rename(photos.with_name("away"))
    if leaves_mount_point:
        photos.mkdir()
    for path in (photos, photos / "trip"):
        report = library.add(path)
        assert (report.gone, list(reasons(report))) == (0, ["photos"])
    assert library.prune().removed == 0
    [hit] = library.search("a red circle")
    assert hit.offline
    assert library.picture(hit.id) == library.preview(hit.id)
    assert library.status().roots[0].offline
    shutil.rmtree(photos, ignore_errors=True)
    away.rename(photos)
    assert (library.add(photos).skipped, ids_by_name(library)) == ([], before)
    assert not library.item(hit.id).offline


def test_an_unreadable_folder_loses_nothing(library, photos, monkeypatch):
    save(photos / "locked/inner/a.jpg", 1)
    library.add(photos)
    list_folder = walk.list_folder

    def refuse(path):  # permissions do not bind root, nor work so on Windows
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return list_folder(path)

    monkeypatch.setattr(walk, "list_folder", refuse)
    assert "permission denied" in reasons(library.add(photos))["locked"]
    assert listed(library) == ["a.jpg"]


def test_a_mistyped_path_is_an_error(library, photos):
    with pytest.raises(NotFoundError, match="does not exist"):
        library.add(photos / "Pcitures")
    assert library.status().roots == []


def test_an_evicted_file_is_listed_and_stays_searchable(library, photos):
    data = save(photos / "a.jpg", 1).read_bytes()
    library.add(photos)
    before = ids_by_name(library)
    (photos / "a.jpg").unlink()
    for name in ("a.jpg", "never here.jpg"):
        (photos / f".{name}.icloud").write_bytes(b"bplist00")
    skipped = reasons(library.add(photos))
    assert list(skipped) == ["a.jpg", "never here.jpg"]
    assert "cloud" in skipped["a.jpg"]
    assert ids_by_name(library) == before
    (photos / "a.jpg").write_bytes(data)
    assert list(reasons(library.add(photos))) == ["never here.jpg"]
    assert ids_by_name(library) == before


def test_a_raw_file_and_its_jpeg_are_one_hit(library, photos):
    (photos / "IMG_1.DNG").write_bytes(dng(shape()))
    save(photos / "IMG_1.jpg", 1)
    library.add(photos)
    [hit] = library.search()
    assert (hit.path.name, hit.companions) == ("IMG_1.jpg", (photos / "IMG_1.DNG",))
    (photos / "IMG_1.jpg").unlink()
    library.add(photos)
    assert listed(library) == ["IMG_1.DNG"]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("*.PNG", "a c"),
        ("private", "a b"),
        ("private/", "a b"),
        ("**/private/**", "a b"),
        ("trip/*", "a"),
        ("trip/**/*.png", "a c"),
        ("photos", "a b c"),
    ],
)
def test_an_exclusion_is_remembered(library, photos, pattern, left):
    for seed, name in enumerate(["a.jpg", "trip/b.png", "trip/private/c.jpg"]):
        save(photos / name, seed)
    library.add(photos, exclude=pattern)
    library.add(photos)
    assert [name[0] for name in listed(library)] == left.split()


def test_exclusions_can_be_added_and_lifted_later(library, photos):
    save(photos / "a.jpg", 1)
    save(photos / "private/b.jpg", 2)
    library.add(photos)
    before = ids_by_name(library)
    library.add(photos, exclude=["private"])
    assert listed(library) == ["a.jpg"]
    library.add(photos, unexclude=["private"])
    assert ids_by_name(library) == before


def test_overlapping_paths_give_each_file_once(library, photos):
    for seed, name in enumerate(["a.jpg", "b.jpg", "trip/c.jpg", "trip/day/d.jpg"]):
        save(photos / name, seed)
    assert library.add(photos / "a.jpg").added == 1
    assert library.add(photos / "trip/day").added == 1
    assert library.add(photos).added == 2
    save(photos / "trip/new/e.jpg", 5)
    assert library.add(photos / "trip/new").added == 1
    assert [root.path for root in library.status().roots] == [photos]
    shutil.rmtree(photos / "trip")
    assert library.add().gone == 3


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_that_is_added_is_reported_and_never_opened(library, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert [path.name for path, _ in library.add(tmp_path / "pipe").skipped] == ["pipe"]
