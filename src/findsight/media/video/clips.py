"""Cutting a span out of a recording, as an MP4 file."""

import heapq
import tempfile
from collections.abc import Generator, Iterator
from operator import itemgetter
from pathlib import Path
from typing import IO

import av

from findsight.media.faults import decoding
from findsight.media.isolation.calling import isolated_stream
from findsight.media.pictures import Fit
from findsight.media.video.encoding import encode_pictures, encode_sound
from findsight.media.video.recording import MAX_FRAME_SIDE, Frame, Recording

_OPTIONS = {"preset": "veryfast", "crf": "17"}
_CHUNK = 1 << 20
_ROUNDING = 0.001  # seconds; a shot's times are stored to the millisecond


@isolated_stream
def clip_of(path: Path, start: float, end: float, scratch: Path | None) -> Generator[bytes]:
    """An MP4 file's head is written last, so all of it is made first, in the folder `scratch`."""
    with tempfile.TemporaryFile(dir=scratch) as file:
        write_clip(path, file, start, end)
        file.seek(0)
        yield from iter(lambda: file.read(_CHUNK), b"")


def write_clip(path: Path, file: IO[bytes], start: float, end: float) -> None:
    """Every frame is encoded anew, since a copy could begin only at a keyframe."""
    with (
        Recording(path) as seen,
        Recording(path) as heard,
        decoding("recording"),
        av.open(file, "w", "mp4") as output,
    ):
        tracks = []
        if seen.video:
            fit, frames = Fit.within(MAX_FRAME_SIDE), frames_within(seen, start, end)
            tracks.append(
                encode_pictures(
                    output, seen, frames, codec="libx264", options=_OPTIONS, fit=fit, shift=-start
                )
            )
        if heard.audio:
            tracks.append(encode_sound(output, heard, start, end, codec="aac", shift=-start))
        for _, packet in heapq.merge(*tracks, key=itemgetter(0)):
            output.mux(packet)


def frames_within(recording: Recording, start: float, end: float) -> Iterator[Frame]:
    """The frames on screen in the span, of which the first and the last are trimmed to it."""
    for number, frame in enumerate(recording.frames(start + _ROUNDING, end - _ROUNDING)):
        yield frame._replace(time=frame.time if number else start, end=min(frame.end, end))
