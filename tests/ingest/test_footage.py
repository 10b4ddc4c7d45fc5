"""These need no descriptions, so they run without the model."""

import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from PIL import ExifTags, Image

from findsight import Library
from findsight.ingest import footage, indexing
from tests.reels import write_reel
from tests.support import blotches, listed, save


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_describe", lambda *_: None)
    with Library(tmp_path / "library") as opened:
        yield opened


def count(library, table, file="findsight.sqlite"):
    with closing(sqlite3.connect(library.path / file)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def shots(library):
    return [(hit.id, hit.start) for hit in library.search(sort="shot", k=100)]


def test_a_moved_or_copied_video_is_not_decoded_again(library, photos, monkeypatch):
    write_reel(photos / "a.mp4", [1, 2])
    library.add(photos)
    before = shots(library)
    library.edit(before[1][0], {"title": "second"})
    monkeypatch.delattr(footage, "survey")
    (photos / "a.mp4").rename(photos / "b.mp4")
    assert library.add(photos).moved == 1
    assert shots(library) == before
    shutil.copy(photos / "b.mp4", photos / "c")
    assert library.add(photos).added == 1
    assert (len(shots(library)), count(library, "pictures")) == (4, 2)
    assert listed(library, "title:second") == ["b.mp4"]


def test_editing_removing_and_pruning_leave_nothing_behind(library, photos):
    write_reel(photos / "a.mp4", [1, 2, 3])
    write_reel(photos / "b.mp4", [4, 5])
    save(photos / "c.jpg", 6)
    library.add(photos)
    write_reel(photos / "a.mp4", [7, 8])
    assert library.add(photos).updated == 1
    assert count(library, "shots") == len(listed(library, "kind:shot")) == 4
    library.remove(photos / "a.mp4")
    (photos / "b.mp4").unlink()
    library.add(photos)
    library.prune()
    assert count(library, "shots") == count(library, "keyframes") == 0
    assert count(library, "previews", "previews.sqlite") == 1


def test_check_makes_lost_keyframes_again(library, photos):
    write_reel(photos / "a.mp4", [1, 2])
    library.add(photos)
    before = shots(library)
    preview = library.preview(before[1][0])
    with closing(sqlite3.connect(library.path / "previews.sqlite")) as db, db:
        db.execute("DELETE FROM previews WHERE position = 1")
    assert not library.check().problems
    assert (shots(library), library.preview(before[1][0])) == (before, preview)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_damaged_tail_keeps_the_shots_before_it(library, photos, suffix):
    path = write_reel(photos / f"a.{suffix}", range(12))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    (photos / "junk.mov").write_bytes(b"\0\0\0\x14ftypqt  \0\0\0\0qt  ")
    ((skipped, reason),) = library.add(photos).skipped
    assert skipped.name == "junk.mov"
    assert "header is broken or missing" in reason
    assert [start for _, start in shots(library)][:4] == pytest.approx(range(4), abs=0.11)
    assert 4 <= len(listed(library, "has:damage")) < 12


def test_photos_come_first_and_a_cancelled_video_leaves_no_shots(library, photos, monkeypatch):
    write_reel(photos / "a.mp4", range(5))
    save(photos / "b.jpg", 9)
    survey, messages = footage.survey, []

    def slowly(path):
        stream = (found for found in survey(path) if not isinstance(found, footage.Reached))
        for number, found in enumerate(stream):
            if number == 1:
                save(photos / "late.jpg", 10)
            if number == 4:
                assert listed(library) == ["b.jpg", "late.jpg"]
                messages.append("midway")
                while True:
                    time.sleep(0.01)
                    yield footage.Reached(2, 5)
            yield from [found, footage.Reached(2, 5)]

    def cancel(progress):
        if messages:
            messages.append(progress.message)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(footage, "survey", slowly)
        patch.setattr(footage, "_PREVIEWS_HELD", 1)
        patch.setattr(indexing, "_SECONDS_BETWEEN_LOOKS", 0)
        patch.setattr(indexing, "_WALKS_TO_REST", 0)
        with pytest.raises(KeyboardInterrupt):
            library.add(photos, progress=cancel)
    assert messages == ["midway", "Reading a.mp4"]
    assert (count(library, "shots"), library.status().unread) == (0, 1)
    assert library.add(photos).added == 1
    assert len(listed(library, "kind:shot")) == 5


def test_a_live_photo_is_one_hit_but_a_film_with_a_poster_is_not(library, photos):
    live = {"com.apple.quicktime.content.identifier": "A1"}
    write_reel(photos / "IMG_1.MOV", [1], seconds=3, tags=live)
    write_reel(photos / "IMG_2.MP4", [2], seconds=2)
    write_reel(photos / "film.mp4", [3], seconds=8)
    for seed, name in enumerate(("IMG_1.JPG", "IMG_2.JPG", "film.jpg")):
        save(photos / name, seed)
    library.add(photos)
    assert listed(library) == ["IMG_1.JPG", "IMG_2.JPG", "film.jpg", "film.mp4"]
    assert library.search(where="name:IMG_1")[0].companions == (photos / "IMG_1.MOV",)
    (photos / "IMG_1.JPG").unlink()
    library.add(photos)
    assert [(hit.start, hit.end) for hit in library.search(where="name:IMG_1")] == [(0, 3)]


def test_a_stamp_in_utc_becomes_local_time(library, photos):
    stamp = {"creation_time": "2019-12-31T22:30:00Z"}
    write_reel(photos / "VID_20200101_040000.mp4", [1], tags=stamp)
    write_reel(photos / "tokyo.mp4", [2], tags=stamp | {"location": "+35.6586+139.7454/"})
    write_reel(photos / "alone" / "home.mp4", [3], tags=stamp)
    write_reel(photos / "trip" / "beside.mp4", [3], tags=stamp)
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({0x9003: "2019:12:31 14:00:00", 0x9011: "-08:00"})
    blotches(4).save(photos / "trip" / "photo.jpg", exif=exif)
    library.add(photos)
    assert {hit.path.stem: hit.fields["date"] for hit in library.search(where="kind:shot")} == {
        "VID_20200101_040000": "2020-01-01T04:00:00",
        "tokyo": "2020-01-01T07:30:00",
        "beside": "2019-12-31T14:30:00",
        "home": datetime(2019, 12, 31, 22, 30, tzinfo=UTC).astimezone().isoformat()[:19],
    }


def test_a_video_is_placed_as_a_whole_between_two_others(library, photos):
    for minute, place in enumerate(("+47.5596+007.5886/", "", "+47.5600+007.5890/")):
        tags = {"date": f"2019-05-21T10:0{minute}:00", "location": place}
        write_reel(photos / f"{minute}.mp4", [minute, 9], tags=tags)
    library.add(photos)
    assert len(library.places.interpolate(where="folder:photos").guesses) == 1
    assert len(library.places.confirm(where="folder:photos")) == 1
    assert len(listed(library, "has:latitude")) == 6
