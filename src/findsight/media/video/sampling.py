"""Single frames, stretches of sound and facts, taken from a recording's file."""

from collections import deque
from collections.abc import Generator, Sequence
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.media.isolation.calling import isolated, isolated_stream
from findsight.media.pictures import Fit, Picture
from findsight.media.video.recording import Recording


class Tracks(NamedTuple):
    has_sound: bool
    timecode: str  # of the first frame, or empty


@isolated
def tracks_of(path: Path) -> Tracks:
    with Recording(path) as recording:
        parts = [recording.container, *recording.container.streams]
        timecode = next(filter(None, (part.metadata.get("timecode") for part in parts)), "")
        return Tracks(bool(recording.audio), timecode)


@isolated
def picture_at(path: Path, seconds: float, fit: Fit) -> Picture:
    with Recording(path) as recording:
        return recording.picture_at(seconds, fit)


@isolated
def sound_of(path: Path, start: float, end: float) -> NDArray[np.float32]:
    with Recording(path) as recording:
        return recording.sound(start, end)


@isolated_stream
def pictures_from(
    path: Path, start: float, every: float, moments: Sequence[float], fit: Fit
) -> Generator[tuple[float, float, Picture]]:
    """The time, end and picture of a frame `every` so many seconds, and at the rising `moments`."""
    wanted, due = deque(moment for moment in moments if moment >= start), start
    with Recording(path) as recording:
        for frame in recording.frames(start):
            if frame.end <= min(due, wanted[0] if wanted else inf):
                continue
            while wanted and wanted[0] < frame.end:
                wanted.popleft()
            due = frame.time + every
            yield frame.time, frame.end, recording.picture(frame, fit)
