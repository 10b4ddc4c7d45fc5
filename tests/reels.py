"""Tiny synthetic videos and sound files."""

import io
from fractions import Fraction

import av
import numpy as np

from tests.support import blotches

SAMPLE_RATE = 48_000
_CODECS = {
    ".webm": ("libvpx", "libopus"),
    ".avi": ("mpeg4", "pcm_s16le"),
    ".mxf": ("mpeg2video", "pcm_s16le"),
    ".wav": (None, "pcm_s16le"),
    ".flac": (None, "flac"),
    ".mp3": (None, "libmp3lame"),
    ".ogg": (None, "libopus"),
    ".m4a": (None, "aac"),
}


def write_reel(path, shots, *, seconds=1, rate=10, sound=None, **options):
    """Shots that last `seconds` each, and are a picture or the seed of one.

    `sound` is mono samples at SAMPLE_RATE, or True for a tone of 220 Hz times each shot's number.
    """
    images = [blotches(shot) if isinstance(shot, int) else shot for shot in shots]
    if sound is True:
        sound = np.concatenate([tone(220 * n, seconds) for n in range(1, len(shots) + 1)])
    frames = [image for image in images for _ in range(round(seconds * rate))]
    return write_video(path, frames, rate=rate, sound=sound, **options)


def write_video(path, frames, *, rate=10, times=None, sound=None, tags=None, codec=None, tune=None):
    """`frames` are PIL images, arrays or VideoFrames, shown at `times` or else at an even `rate`.

    `tune` is given the video stream before anything is written.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    video_codec, sound_codec = _CODECS.get(path.suffix.lower(), ("libx264", "aac"))
    with av.open(path, "w", container_options={"movflags": "+faststart+use_metadata_tags"}
                 if path.suffix.lower() in (".mp4", ".mov") else {}) as container:  # fmt: skip
        container.metadata.update(tags or {})
        video = container.add_stream(codec or video_codec, rate) if video_codec else None
        audio = None
        if sound is not None:
            audio = container.add_stream(sound_codec, SAMPLE_RATE, layout="mono")
        tick = Fraction(1, 1000 if times else rate)
        for number, image in enumerate(frames):
            frame = _frame(image)
            if number == 0:
                _set_up(video.cctx, frame, tick)
                if tune:
                    tune(video)
            frame.pts, frame.time_base = round(1000 * times[number]) if times else number, tick
            container.mux(video.encode(frame))
        if video:
            container.mux(video.encode())
        if audio:
            samples = av.AudioFrame.from_ndarray(np.float32(sound)[None], "fltp", "mono")
            samples.sample_rate, samples.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            samples.pts = round(times[0] * SAMPLE_RATE) if times else 0
            container.mux([*audio.encode(samples), *audio.encode()])
    return path


def write_sound(path, samples, tags=None):
    return write_video(path, [], sound=samples, tags=tags)


def tone(hertz, seconds=1):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE)


def distance(a, b):
    """The mean difference of two pictures, in levels."""
    return np.abs(np.asarray(a, float) - np.asarray(b.resize(a.size), float)).mean()


def _frame(image):
    if isinstance(image, av.VideoFrame):
        return image
    return av.VideoFrame.from_ndarray(np.asarray(image, np.uint8), "rgb24")


def _set_up(codec, frame, tick):
    codec.width, codec.height, codec.time_base = frame.width, frame.height, tick
    codec.pix_fmt = "yuv420p" if frame.format.name == "rgb24" else frame.format.name
    codec.thread_count = 1
    if codec.name == "libx264":
        codec.options = {"preset": "veryfast", "crf": "20"}
    else:
        codec.bit_rate = 1_000_000


def counting(path, frames=90, **options):
    """Frame n is grey at the level 20 + 2n."""
    greys = [np.full((48, 64, 3), 20 + 2 * n, np.uint8) for n in range(frames)]
    return write_video(path, greys, sound=tone(440, frames / 10), **options)


def frames_in(content):
    """The time and the number of each frame."""
    with av.open(io.BytesIO(content)) as container:
        frames = container.decode(video=0)
        return [(f.time, (f.to_ndarray(format="rgb24").mean() - 20) / 2) for f in frames]
