import shutil

import numpy as np
import pytest

from findsight import Example, NotFoundError
from findsight.media.video.streaming import playback_of, segment_of
from findsight.store import playback
from tests.reels import counting, frames_in, write_reel


def short_runs(stream):
    stream.cctx.options = stream.cctx.options | {"g": "15", "sc_threshold": "0"}


@pytest.mark.parametrize(
    ("name", "track"), [("a.mkv", "copy"), ("a.ts", "copy"), ("a.avi", "h264"), ("a.mxf", "vp9")]
)
def test_segments_hold_every_frame_once_and_at_its_time(tmp_path, name, track):
    rate = 25 if name == "a.mxf" else 10
    path = counting(tmp_path / name, rate=rate, tune=short_runs if track == "copy" else None)
    ways = playback_of(path, 90 / rate)
    assert ways.original is None
    assert ("copy" in ways.picture) == (track == "copy")
    segments = [segment_of(path, track, n, 90 / rate + 0.1) for n in range(1 if rate == 25 else 3)]
    times, numbers = np.transpose([f for part in segments if part for f in frames_in(part)])
    assert numbers == pytest.approx(range(90), abs=1.5)
    assert times - ways.lead_seconds == pytest.approx(np.arange(90) / rate, abs=0.03)


def test_the_original_is_served_in_ranges_and_only_by_id(films, http):
    [shot, _] = films.search(where="name:backward", sort="shot")
    assert "avc1" in http.get(f"/items/{shot.id}/playback").json()["original"]
    reply = http.get(f"/items/{shot.id}/media", headers={"Range": "bytes=10-19"})
    assert (reply.status_code, reply.content) == (206, shot.path.read_bytes()[10:20])
    [still] = films.search(where="name:still")
    assert http.get(f"/items/{still.id}/media").status_code == 400
    for wrong in ("segments/aac/0", "segments/h264/9", "segments/h264/-1"):
        assert http.get(f"/items/{shot.id}/{wrong}").status_code == 404
    for wrong in ("frame?at=nan", "filmstrip?start=3&end=1", "clip?start=99"):
        assert http.get(f"/items/{shot.id}/{wrong}").status_code == 400


def test_any_frame_can_be_searched_with(films, shots, http):
    assert [s["id"] for s in http.get(f"/items/{shots[2].id}/shots").json()] == [
        s.id for s in shots
    ]
    assert films.search(Example(films.player.frame(shots[0], 3.5)))[0].id == shots[3].id


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(playback, "MAX_BYTES", 35)
    cache = playback.PlaybackCache(tmp_path)
    for key in range(5):
        cache.get(key, lambda: b"0123456789")
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.usefixtures("without_models")
def test_an_absent_file_is_explained_and_described_later_and_removing_erases(library, photos):
    path = write_reel(photos / "reel.avi", [1], sound=True)
    library.add(photos)
    [shot] = library.search()
    library.player.segment(shot, "aac", 0)
    library.player.filmstrip(shot)
    assert len(list((library.path / "playback").iterdir())) == 2

    shutil.move(path, away := photos.with_name("away.avi"))
    with pytest.raises(NotFoundError, match="connect its drive"):
        library.player.playback(shot)
    library.descriptors.enable("sound")
    assert "Connect their drives" in library.status().notice
    shutil.move(away, path)
    library.add()
    assert len(library.vectors("sound")[0]) == 1

    library.remove(photos)
    assert list((library.path / "playback").iterdir()) == []
