"""Excerpts of recordings: for describing them, and for searching with one as the example."""

import struct
import tempfile
from collections.abc import Collection, Generator, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from findsight.core.errors import InputError, UnreadableError
from findsight.core.excerpt import FRAME_SIDE, SOUND_RATE, Excerpt
from findsight.media.isolation.calling import isolated, isolated_stream
from findsight.media.pictures import Fit
from findsight.media.previews import with_its_size
from findsight.media.video.recording import Recording
from findsight.media.video.waveform import waveform

_HEARD = 4, 5.0  # stretches, and the seconds of each
_WATCHED = 3, 1.0
_FRAME_STEP = 0.099  # seconds
_FIT = Fit(least=FRAME_SIDE, ideal=FRAME_SIDE, most=FRAME_SIDE, longest=4 * FRAME_SIDE)
_MARK = b"findsight excerpt 1"
_FOOTER = struct.Struct(f"<II{len(_MARK)}s")  # samples, frames


def excerpt_of(recording: Recording, start: float, end: float, reads: Collection[str]) -> Excerpt:
    """`reads` names "sound", "frames" or both."""
    sound, frames, times = Excerpt().sound, [], []
    if "sound" in reads and recording.audio:
        spans = _stretches(start, end, *_HEARD)
        sound = np.concatenate([recording.sound(*span, SOUND_RATE) for span in spans])
    if "frames" in reads and recording.video:
        for time, frame in _watched(recording, start, end):
            times.append(time)
            frames.append(frame)
    stack = np.array(frames, np.uint8).reshape(-1, FRAME_SIDE, FRAME_SIDE)
    return Excerpt(sound, stack, np.array(times))


@isolated_stream
def excerpts_of(
    path: Path, spans: Sequence[tuple[float, float, Collection[str]]]
) -> Generator[Excerpt]:
    """`excerpt_of` for each span. That of a damaged one is empty."""
    with Recording(path) as recording:
        for span in spans:
            try:
                yield excerpt_of(recording, *span)
            except InputError:
                yield Excerpt()


def example_of(source: Path | bytes) -> bytes:
    """A recording's preview with its excerpt after the JPEG's end, as in a motion photo.

    So it is uploaded, shown and saved in a search like the preview of any other example.
    """
    if isinstance(source, bytes):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "example")).write_bytes(source)
            return _example_of(path)
    return _example_of(source)


@isolated
def _example_of(path: Path) -> bytes:
    with Recording(path) as recording:
        length = recording.duration or _HEARD[0] * _HEARD[1]  # a live recording may claim none
        if not (recording.video or recording.audio):
            raise UnreadableError("it holds no video or sound that can be decoded")
        picture = recording.picture_at(length / 2) if recording.video else waveform(recording)
        excerpt = excerpt_of(recording, 0, length, ("sound", "frames"))
    parts = (32767 * excerpt.sound).astype("<i2"), excerpt.times.astype("<f8"), excerpt.frames
    footer = _FOOTER.pack(len(excerpt.sound), len(excerpt.times), _MARK)
    return b"".join([with_its_size(picture), *(part.tobytes() for part in parts), footer])


def attached_to(preview: bytes) -> Excerpt | None:
    if not preview.endswith(_MARK):
        return None
    samples, frames, _ = _FOOTER.unpack(preview[-_FOOTER.size :])
    sizes = 2 * samples, 8 * frames, frames * FRAME_SIDE**2
    if (first := len(preview) - _FOOTER.size - sum(sizes)) < 0:
        raise InputError("the example's excerpt is damaged; give the recording again")
    times = first + sizes[0]
    pixels = np.frombuffer(preview, np.uint8, sizes[2], times + sizes[1])
    return Excerpt(
        np.frombuffer(preview, "<i2", samples, first) / np.float32(32767),
        pixels.reshape(-1, FRAME_SIDE, FRAME_SIDE),
        np.frombuffer(preview, "<f8", frames, times),
    )


def _watched(
    recording: Recording, start: float, end: float
) -> Iterator[tuple[float, NDArray[np.uint8]]]:
    due = start - 0.001
    for first, last in _stretches(start, end - 0.001, *_WATCHED):
        for frame in recording.frames(first, last):
            if frame.time >= due:
                due = frame.time + _FRAME_STEP
                image = recording.picture(frame, _FIT).pixels.convert("L")
                yield frame.time, np.asarray(image.resize((FRAME_SIDE, FRAME_SIDE)))


def _stretches(start: float, end: float, count: int, seconds: float) -> list[tuple[float, float]]:
    if end - start <= count * seconds:
        return [(start, end)]
    middles = (start + (end - start) * (number + 0.5) / count for number in range(count))
    return [(middle - seconds / 2, middle + seconds / 2) for middle in middles]
