import errno
import io
import zipfile

import numpy as np
import pytest

from findsight import Example, InputError, StorageError
from findsight.interchange.timecode import Timebase
from findsight.media.video.clips import write_clip
from findsight.media.video.recording import Recording
from tests.fronts import invoke
from tests.reels import counting, frames_in


def pitch_of(path):
    with Recording(path) as recording:
        samples = recording.sound(0, 1)
    return np.abs(np.fft.rfft(samples)).argmax()


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_clip_starts_and_ends_at_the_very_frames(tmp_path, name):
    write_clip(counting(tmp_path / name, 40), file := io.BytesIO(), 1.3, 2.1)
    times, numbers = np.transpose(frames_in(file.getvalue()))
    assert times == pytest.approx(np.arange(8) / 10, abs=0.011)
    _, source = np.transpose(frames_in((tmp_path / name).read_bytes()))
    assert numbers == pytest.approx(source[13:21], abs=0.7)


def test_a_clip_has_its_own_sound_and_never_replaces_an_original(films, shots, http, tmp_path):
    assert pitch_of(films.clip(tmp_path / "a.mp4", shots[1])) == 440
    invoke(films, "clip", tmp_path / "b.mp4", shots[0].id, "--start", "0:02", "--end", 3)
    assert pitch_of(tmp_path / "b.mp4") == 660
    assert len(frames_in(http.get(f"/items/{shots[3].id}/clip").content)) == 10
    [sound] = films.search(where="kind:audio")
    assert pitch_of(films.clip(tmp_path / "c.m4a", sound, start=0.5)) == 660
    with pytest.raises(InputError, match="never overwritten"):
        films.clip(shots[0].path.with_name("backward.mp4"), shots[0], overwrite=True)
    with pytest.raises(InputError, match="exists"):
        films.clip(tmp_path / "a.mp4", shots[0])


def test_a_full_disk_is_not_blamed_on_the_recording(films, shots, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: Full())
    with pytest.raises(StorageError, match="no room for the clip"):
        films.clipping(shots[0])


def test_a_selection_becomes_an_edit_list_or_clips(films, shots, http, tmp_path):
    [still], [silent, _] = (
        films.search(where=f"name:{n}", sort="width") for n in ("still", "back*")
    )
    [sequence] = films.search(Example(shots[0]).then(Example(shots[2]), within=1), k=1)
    report = films.export(tmp_path / "a.edl", [shots[3], still, sequence, silent], title="Łódź 2")
    lines = report.path.read_bytes().decode().split("\r\n")
    assert [line for line in lines if line and line[0] != "*"] == [
        "TITLE: LODZ 2",
        "FCM: NON-DROP FRAME",
        "001  FORWARD  AA/V  C        00:00:03:00 00:00:04:00 01:00:00:00 01:00:01:00",
        "002  FORWARD  AA/V  C        00:00:00:00 00:00:03:00 01:00:01:00 01:00:04:00",
        "003  BACKWARD V     C        00:00:00:00 00:00:02:00 01:00:04:00 01:00:06:00",
    ]
    assert [path for path, _ in report.skipped] == [still.path]

    reply = http.post("/export", json={"format": "clips", "ids": [shots[1].id, still.id]})
    names = zipfile.ZipFile(io.BytesIO(reply.content)).namelist()
    assert names == ["forward 0.01-0.02.mp4", "Not exported.txt"]
    assert http.post("/export", json={"format": "edl", "ids": [still.id]}).status_code == 400


def test_drop_frame_timecode_skips_two_numbers_in_nine_minutes_of_ten():
    ntsc = Timebase(30, is_slow=True, drops=True)
    known = {1799: "00:00:59:29", 1800: "00:01:00:02", 17982: "00:10:00:00", 107892: "01:00:00:00"}
    assert {count: ntsc.text(count) for count in known} == known
    assert [ntsc.count(text, 29.97) for text in known.values()] == list(known)
    rates = [Timebase.nearest(rate).rate for rate in (23.976, 24, 50, 59.94, 12.5)]
    assert rates == pytest.approx([23.976, 24, 25, 29.97, 30], abs=0.001)


@pytest.mark.parametrize(("timecode", "rate"), [("10:00:00:24", 50), ("10:00:00:12", 0)])
def test_frames_of_a_timecode_are_counted_at_the_rate_of_the_list(timecode, rate):
    assert Timebase(25).text(Timebase(25).count(timecode, rate)) == "10:00:00:12"
