"""The one pass over a recording that indexing makes, as a stream of what it finds."""

from collections.abc import Generator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from findsight.core.boxes import Size
from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.core.text import clock
from findsight.media.isolation.calling import isolated_stream
from findsight.media.metadata.values import tidy
from findsight.media.video.fields import fields_of, is_live_photo
from findsight.media.video.recording import Recording
from findsight.media.video.shots import Keyframe, Shot, find_shots_timed
from findsight.media.video.waveform import waveform

_MISSING_SECONDS = 1  # by which the frames may fall short of the length that the file claims


class Reached(NamedTuple):
    seconds: float
    whole: float


class Still(NamedTuple):
    """A keyframe of the next shot, or the picture of a sound file."""

    preview: bytes
    size: Size
    moment: float = 0
    seconds: float = 0  # for which it stands


@isolated_stream
def survey(path: Path) -> Generator[Reached | Still | Shot | Fields]:
    """The fields come last."""
    with Recording(path, skim=True) as recording:
        if recording.video:
            measures = yield from _watch(recording)
        elif recording.audio:
            picture = waveform(recording)
            yield Still(picture.jpeg(), picture.size)
            measures = tidy(duration=round(recording.duration, 3))
        else:
            raise UnreadableError("it holds no video or sound that can be decoded")
        yield fields_of(recording) | measures


def _watch(recording: Recording) -> Generator[Reached | Still | Shot, None, Fields]:
    frames = recording.frames()
    if is_live_photo(recording):  # it will hide behind its still, so one frame will do
        frames = (frame._replace(end=recording.duration) for frame in islice(frames, 1))
    size, shots, end, told = None, 0, 0.0, -1.0
    for found in find_shots_timed(frames):
        if isinstance(found, Keyframe):
            picture = recording.picture(found.frame)
            size = size or picture.size
            yield Still(picture.jpeg(), picture.size, max(0, found.frame.time), found.seconds)
        elif isinstance(found, Shot):
            shots, end = shots + 1, found.end
            yield found
        elif found >= told + 1:
            yield Reached(told := found, recording.duration)
    assert size
    damage = _damage(recording, end)
    return tidy(duration=round(end, 3), shots=shots, width=size[0], height=size[1], damage=damage)


def _damage(recording: Recording, end: float) -> str | None:
    video = recording.video
    assert video
    claimed = float(video.duration * video.time_base) if video.duration else recording.duration
    if recording.container.format.name == "avi":  # FFmpeg fits its duration to what is left
        claimed = float(video.frames * video.time_base)
    if end < claimed - _MISSING_SECONDS:
        return f"the picture ends at {clock(end)} of {clock(claimed)}"
    if recording.damaged_at is not None:
        return f"frames are missing or corrupt, first at {clock(recording.damaged_at)}"
    return None
