import shutil

import pytest

from findsight import Example, Library
from tests.reels import tone, write_reel, write_sound
from tests.support import blotches

TAGS = {"title": "Harbour reel", "location": "+47.5596+007.5886/", "date": "2019-05-21T10:45:52"}


@pytest.fixture(scope="module")
def reels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reels").resolve()
    write_reel(folder / "films" / "reel.mp4", [1, 2, 3], sound=True, tags=TAGS)
    shutil.copy(folder / "films" / "reel.mp4", folder / "films" / "copy.mp4")
    write_sound(folder / "films" / "interview.mp3", tone(440, 2), {"title": "The pilot"})
    with Library(folder / "library") as library:
        assert library.add(folder / "films").added == 3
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
