import shutil

import pytest

from findsight import InputError, NotFoundError
from findsight.core.annotations import Cue
from tests.annotators.documents import found, merge, write_srt
from tests.reels import tone, write_reel, write_sound
from tests.support import bytes_below

CUES = (
    (0.2, 0.9, "Good morning."),
    (1.2, 2.05, "Have you seen the old"),
    (2.1, 2.9, "lighthouse keeper today?"),
    (3.5, 4.6, "He rowed ashore."),
)


@pytest.fixture
def film(photos):
    """Three shots of two seconds."""
    write_srt(photos / "film.en.srt", *CUES)
    return write_reel(photos / "film.mp4", [1, 2, 3], seconds=2)


def test_words_find_their_shot_and_their_moment(library, photos, film):
    library.add(photos)
    assert found(library, "subtitles:old") == [("film.mp4", 1)]
    assert found(library, "subtitles:lighthouse") == [("film.mp4", 2)]
    assert found(library, "rowed") == [("film.mp4", 2), ("film.mp4", 3)]
    hit = library.search("seen")[0]
    assert (hit.start, hit.moment, hit.excerpt) == (0, 1.2, "Have you seen the old")
    assert library.search("keeper", where="kind:video")[0].score > 0.5
    assert library.transcript(hit.id) == [Cue(*cue) for cue in CUES]


def test_a_phrase_across_a_cut_finds_the_shot_where_it_starts(library, photos, film):
    library.add(photos)
    assert found(library, 'subtitles:"the old lighthouse"') == [("film.mp4", 1)]
    assert found(library, 'subtitles:"lighthouse keeper"') == [("film.mp4", 2)]
    hit = library.search("the old lighthouse keeper")[0]
    assert (hit.start, hit.moment) == (0, 1.2)
    assert hit.score > 0.5


def test_a_changed_sidecar_is_read_again_but_a_persons_value_stays(library, photos, film):
    library.add(photos)
    first = library.search(where="shot:1")[0]
    library.edit(first.id, {"subtitles": "Corrected by hand"})
    write_srt(photos / "film.en.srt", (0, 1, "Goodbye"), (4.5, 5, "Farewell"))
    library.add(photos)
    assert found(library, "lighthouse OR goodbye") == []
    assert found(library, "corrected OR farewell") == [("film.mp4", 1), ("film.mp4", 3)]
    (photos / "film.en.srt").write_bytes(b"\x89 no subtitles")
    library.add(photos)
    assert found(library, "farewell") == []
    assert "film.en.srt: not SRT" in library.item(first.id).fields["damage"]


def test_a_copy_has_embedded_subtitles_but_not_the_others_sidecar(library, photos, film, tmp_path):
    inside = write_srt(tmp_path / "inside.srt", (4.2, 5, "<i>Zugspitze</i>, at last"))
    shutil.copy(merge(photos / "film.mkv", film, inside), photos / "copy.mkv")
    film.unlink()
    library.add(photos)
    assert found(library, "zugspitze") == [("copy.mkv", 3), ("film.mkv", 3)]
    assert found(library, "lighthouse") == [("film.mkv", 2)]
    shot = library.search(where="lighthouse")[0]
    assert library.transcript(shot.id, track="track 1") == [Cue(4.2, 5, "Zugspitze, at last")]
    with pytest.raises(NotFoundError, match=r"it has film\.en\.srt, track 1"):
        library.transcript(shot.id, track="speech")

    library.edit(shot.id, {"title": "Kept"})
    library.remove(photos / "film.mkv")
    assert b"lighthouse" not in bytes_below(library.path)
    assert found(library, "zugspitze") == [("copy.mkv", 3)]
    library.remove(photos)
    assert b"zugspitze" not in bytes_below(library.path).lower()


def test_a_sound_file_has_a_transcript_and_a_folder_has_none(library, photos):
    write_sound(photos / "talk.wav", tone(220, 5))
    write_srt(photos / "talk.srt", *CUES)
    library.add(photos)
    [hit] = library.search(where="kind:audio subtitles:ashore")
    assert (hit.moment, len(library.transcript(hit.id))) == (3.5, 4)
    with pytest.raises(InputError, match="no video or sound file"):
        library.transcript(library.search(where="kind:folder")[0].id)


def test_a_file_that_comes_after_a_removal_is_annotated(library, photos, film):
    library.add(photos)
    library.remove(photos)
    clip = write_reel(photos / "short/clip.mp4", [4])
    write_srt(clip.with_suffix(".srt"), (0.2, 0.9, "Farewell"))
    library.add(clip.parent)
    assert found(library, "subtitles:farewell") == [("clip.mp4", 1)]
