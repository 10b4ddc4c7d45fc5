"""Encoding a span of a recording anew. Each function yields packets with their times."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from findsight.core.errors import UnreadableError
from findsight.media.pictures import Fit
from findsight.media.video.developing import BT709, has_high_range, matrix_of
from findsight.media.video.recording import Frame, Recording

Packets = Iterator[tuple[float, Any]]

SAMPLE_RATE = 48_000
TICK = Fraction(1, 90_000)

_LIMITED_RANGE = 1  # as in FFmpeg


def encode_pictures(
    output: OutputContainer,
    recording: Recording,
    frames: Iterator[Frame],
    *,
    codec: str,
    options: dict[str, str],
    fit: Fit,
    shift: float,
) -> Packets:
    """`frames`, upright and in standard range, each `shift` seconds later than it was."""
    assert recording.video
    if (first := next(frames, None)) is None:
        raise UnreadableError("none of its frames can be decoded there")
    size = width, height = _even(recording.picture(first, fit).pixels.size)
    is_plain = _is_plain(first.raw)
    stream: Any = output.add_stream(codec, recording.video.average_rate or 25, options)
    context, scaler = stream.cctx, VideoReformatter()
    context.width, context.height, context.pix_fmt = width, height, "yuv420p"
    context.time_base = stream.time_base = TICK
    # It is always named, since players would guess it from a size that may be about to change.
    own_matrix = matrix_of(first.raw, (first.raw.width, first.raw.height))
    context.colorspace = own_matrix if is_plain else BT709
    context.color_range = first.raw.color_range if is_plain else _LIMITED_RANGE

    def converted(frame: Frame) -> av.VideoFrame:
        if is_plain:
            return scaler.reformat(frame.raw, *size, "yuv420p")
        image = av.VideoFrame.from_ndarray(
            np.asarray(recording.picture(frame, fit).pixels), "rgb24"
        )
        return scaler.reformat(
            image, *size, "yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
        )

    def packets() -> Packets:
        frame: Frame | None = first
        durations = {}
        while True:
            raw = frame and converted(frame)
            if frame and raw:
                raw.pts, raw.time_base = round((frame.time + shift) / TICK), TICK
                raw.pict_type = av.video.frame.PictureType.NONE  # or the source's would be forced
                durations[raw.pts] = round((frame.end - frame.time) / TICK)
            for packet in stream.encode(raw):
                packet.duration = durations.pop(packet.pts, 0)
                yield float(packet.dts * TICK), packet
            if frame is None:
                return
            frame = next(frames, None)

    return packets()


def encode_sound(
    output: OutputContainer,
    recording: Recording,
    start: float,
    end: float,
    *,
    codec: str,
    shift: float,
) -> Packets:
    """In stereo. Where the recording has no sound there is silence, so that it stays in step."""
    stream: Any = output.add_stream(codec, SAMPLE_RATE, layout="stereo")
    stream.bit_rate = 192_000

    def packets() -> Iterator[Any]:
        place = round((start + shift) * SAMPLE_RATE)
        for samples in _stereo(recording, start, end):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            frame.pts, place = place, place + frame.samples
            yield from stream.encode(frame)
        yield from stream.encode()

    return ((float(packet.dts * packet.time_base), packet) for packet in packets())


def _stereo(recording: Recording, start: float, end: float) -> Iterator[NDArray[Any]]:
    """Every sample of the span once, in pieces of the shape (2, count)."""
    done, count = 0, round((end - start) * SAMPLE_RATE)
    for place, piece in recording.sound_pieces(start, SAMPLE_RATE, "stereo"):
        if place >= count:
            break
        yield from _silence(place - done)
        done = max(done, place)
        if (samples := piece[:, done - place : count - place]).size:
            done += samples.shape[1]
            yield samples
    yield from _silence(count - done)


def _silence(count: int) -> Iterator[NDArray[np.float32]]:
    for left in range(count, 0, -SAMPLE_RATE):
        yield np.zeros((2, min(left, SAMPLE_RATE)), np.float32)


def _is_plain(frame: av.VideoFrame) -> bool:
    """Whether its samples can go to the encoder without the detour through RGB."""
    return (
        frame.format.name.startswith("yuv4")
        and not has_high_range(frame)
        and not frame.interlaced_frame
        and frame.side_data.get("DISPLAYMATRIX") is None
    )


def _even(size: tuple[int, int]) -> tuple[int, int]:
    return size[0] + size[0] % 2, size[1] + size[1] % 2
