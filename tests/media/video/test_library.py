import csv
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from findsight import Example, Library
from findsight.search import ranking
from tests.reels import distance, tone, write_reel, write_sound, write_video
from tests.support import blotches, shape

TAGS = {"title": "Harbour reel", "location": "+47.5596+007.5886/", "date": "2019-05-21T10:45:52"}
VIEWS = {"red": shape("red", "circle", (96, 64)), "blue": shape("blue", "triangle", (96, 64))}


@pytest.fixture(scope="module")
def reels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reels").resolve()
    write_reel(folder / "films" / "reel.mp4", [1, 2, 3], sound=True, tags=TAGS)
    shutil.copy(folder / "films" / "reel.mp4", folder / "films" / "copy.mp4")
    both = np.hstack(list(VIEWS.values()))
    lefts = np.clip(4 * (np.arange(100) - 35), 0, 96)
    write_video(folder / "films" / "pan.mkv", [both[:, left : left + 96] for left in lefts])
    write_sound(folder / "films" / "interview.mp3", tone(440, 2), {"title": "The pilot"})
    with Library(folder / "library") as library:
        assert library.add(folder / "films").added == 4
        yield library


def test_a_video_is_a_tree_of_shots_that_inherit_its_fields(reels):
    shots = reels.search(where="name:reel title:harbour date:2019", sort="shot")
    assert [(s.kind, s.start, s.end) for s in shots] == [("shot", n, n + 1) for n in range(3)]
    assert shots[1].fields["latitude"] == 47.5596
    assert (shots[1].fields["codec"], shots[1].fields["duration"]) == ("h264", 3)
    (video,) = reels.search(where="kind:video name:reel")
    assert (video.start, video.fields["shots"], video.path) == (None, 3, shots[0].path)
    assert reels.picture(shots[1].id).startswith(b"\xff\xd8")


def test_a_still_finds_its_shot_in_each_copy(reels):
    hits = reels.search(Example(blotches(2)), k=2)
    assert {(hit.path.name, hit.start) for hit in hits} == {("reel.mp4", 1), ("copy.mp4", 1)}


def test_a_sound_file_is_found_when_its_kind_is_named(reels):
    (sound,) = reels.search("pilot", where="kind:audio")
    assert sound.fields["duration"] == pytest.approx(2, abs=0.1)
    assert sound.id not in [hit.id for hit in reels.search()]


def test_a_shot_that_changes_is_one_hit_found_by_its_best_keyframe(reels, monkeypatch):
    (shot,) = reels.search(where="name:pan")
    for small_library in (10**6, 0):  # the second takes the path of large libraries
        monkeypatch.setattr(ranking, "SMALL_LIBRARY", small_library)
        monkeypatch.setattr(ranking, "_FEW_CANDIDATES", 0)
        for colour, (early, late) in {"red": (0, 4), "blue": (5, 10)}.items():
            hits = reels.search(Example(VIEWS[colour]))
            assert [hit.id for hit in hits].count(shot.id) == 1
            assert (hits[0].id, hits[0].start, hits[0].end) == (shot.id, 0, 10)
            assert hits[0].score > 0.8
            assert early <= hits[0].moment <= late
            shown = Image.open(BytesIO(reels.preview(shot.id, hits[0].moment)))
            assert distance(shown, VIEWS[colour]) < 20
            reasons = reels.explain(Example(VIEWS[colour]), shot.id)
            assert max(reason.score for reason in reasons) > 0.8


def test_copies_of_a_video_are_duplicates_but_its_shots_are_not(reels):
    for where in (None, "title:harbour"):
        (group,) = reels.duplicates(where=where)
        assert sorted((item.kind, item.path.name) for item in group) == [
            ("video", "copy.mp4"),
            ("video", "reel.mp4"),
        ]


def test_listings_give_the_times_of_shots(reels, tmp_path):
    shots = reels.search(where="name:reel", sort="shot")
    assert shots[1].part == "0:01.0–0:02.0"
    reels.export(tmp_path / "shots.csv", shots)
    with (tmp_path / "shots.csv").open(encoding="utf-8-sig") as file:
        assert [(row["shot"], row["start"]) for row in csv.DictReader(file)][2] == ("3", "2.0")
    reels.export(tmp_path / "shots.run", shots)
    assert "reel.mp4#shot=3" in (tmp_path / "shots.run").read_text()
