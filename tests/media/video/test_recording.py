from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from findsight.core.errors import UnreadableError
from findsight.media.video.fields import fields_of
from findsight.media.video.recording import Recording
from tests.reels import distance, tone, write_reel, write_sound, write_video
from tests.support import blotches


def picture_at(path, seconds=0):
    with Recording(path) as recording:
        return recording.picture_at(seconds)


@pytest.mark.parametrize("suffix", ["mp4", "mov", "mkv", "webm", "avi", "ts", "mxf"])
def test_each_container_gives_the_frame_and_the_sound_of_a_time(tmp_path, suffix):
    path = write_reel(tmp_path / f"50%d é.{suffix}", [1, 2, 3], rate=25, sound=True)
    with Recording(path) as recording:
        assert fields_of(recording)["format"] == [suffix]
        for seconds, seed in ((2.5, 3), (0, 1), (1.1, 2), (0.9, 1), (99, 3)):
            assert distance(recording.picture_at(seconds).pixels, blotches(seed)) < 10
        for start in (2, 0, 1):
            spectrum = abs(np.fft.rfft(recording.sound(start + 0.25, start + 0.75)))
            assert 2 * spectrum.argmax() == 220 * (start + 1)
        assert not recording.sound(5, 6).any()
        assert recording.damaged_at is None


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg", "m4a"])
def test_sound_is_placed_by_its_timestamps(tmp_path, suffix):
    path = write_sound(tmp_path / f"a.{suffix}", np.append(0 * tone(1, 1.5), tone(440)))
    with Recording(path) as recording:
        assert recording.video is None
        onset = np.argmax(abs(recording.sound(1, 2)) > 0.2) / 16_000
    assert onset == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_times_come_from_timestamps_and_start_at_zero(tmp_path, suffix):
    times = [0, 0.1, 0.2, 1.5, 1.6, 4, 4.1]
    path = write_video(
        tmp_path / f"a.{suffix}", map(blotches, range(7)), times=[t + 7 for t in times]
    )
    with Recording(path) as recording:
        assert [frame.time for frame in recording.frames()] == pytest.approx(times, abs=0.002)
        assert distance(recording.picture_at(3).pixels, blotches(4)) < 10


def test_an_edit_list_hides_the_frames_before_it(tmp_path):
    frames = [blotches(n // 10) for n in range(20)]
    path = write_video(tmp_path / "a.mp4", frames, times=[n / 10 - 1 for n in range(20)])
    assert distance(picture_at(path).pixels, blotches(1)) < 10


@pytest.mark.parametrize(
    ("degrees", "mirrored"), [(90, False), (-90, False), (180, False), (0, True)]
)
def test_a_frame_is_turned_upright(tmp_path, degrees, mirrored):
    upright = blotches(1)
    stored = upright.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else upright
    path = write_reel(
        tmp_path / "a.mov",
        [stored.rotate(-degrees, expand=True)],
        tune=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    picture = picture_at(path)
    assert picture.size == picture.pixels.size == upright.size
    assert distance(picture.pixels, upright) < 10


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    def widen(stream):
        stream.cctx.sample_aspect_ratio = Fraction(3, 2)

    picture = picture_at(write_reel(tmp_path / "a.mp4", [1], tune=widen))
    assert picture.size == picture.pixels.size == (120, 64)


def test_an_interlaced_frame_shows_one_field(tmp_path):
    def interlace(stream):
        stream.cctx.options |= {"x264-params": "tff=1"}

    combed = np.full((64, 80, 3), 40, np.uint8)
    combed[1::2] = 220
    pixels = picture_at(write_reel(tmp_path / "a.mp4", [combed], tune=interlace)).pixels
    assert np.asarray(pixels) == pytest.approx(40, abs=8)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(16, 0.38, 0.58), (18, 0.38, 0.75)])
def test_hdr_is_tone_mapped(tmp_path, transfer, grey, white):
    """The signals are those of ITU-R BT.2408 for a grey card and for paper, in PQ and in HLG."""
    planes = np.full((3, 32, 96), 512, np.uint16)
    planes[0] = np.repeat(64 + 876 * np.array([grey, white, 1]), 32)
    frame = av.VideoFrame(96, 32, "yuv444p10le")
    for plane, samples in zip(frame.planes, planes, strict=True):
        np.frombuffer(plane, np.uint16).reshape(32, -1)[:, :96] = samples

    def tag(stream):
        stream.cctx.color_trc, stream.cctx.color_primaries, stream.cctx.colorspace = transfer, 9, 9

    frame.color_trc, frame.color_primaries, frame.colorspace = transfer, 9, 9
    pixels = picture_at(write_video(tmp_path / "a.mkv", [frame], codec="ffv1", tune=tag)).pixels
    levels = [pixels.getpixel((x, 16))[1] for x in (16, 48, 80)]
    assert levels == pytest.approx([100, 225, 252], abs=5)


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile secret.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nsecret.ts\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
def test_a_playlist_cannot_open_another_file(tmp_path, script, name):
    write_reel(tmp_path / "secret.ts", [1])
    (tmp_path / name).write_text(script)
    with pytest.raises(UnreadableError):
        Recording(tmp_path / name)


@pytest.mark.parametrize(
    ("tags", "date"),
    [
        ({"com.apple.quicktime.creationdate": "2019-07-24T11:25:40+0300"}, "2019-07-24T11:25:40"),
        ({"com.samsung.android.utc_offset": "-0500"}, "2019-07-24T03:25:57"),
        ({}, "2019-07-24T08:25:57Z"),
        ({"creation_time": "1970-01-01T00:00:00Z"}, None),
    ],
)
def test_a_local_time_of_capture_is_preferred(tmp_path, tags, date):
    tags = {"creation_time": "2019-07-24T08:25:57Z"} | tags
    with Recording(write_reel(tmp_path / "a.mov", [1], tags=tags)) as recording:
        assert fields_of(recording).get("date", [None]) == [date]
