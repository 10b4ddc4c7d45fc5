"""An open video or sound file: its frames and its sound, by time."""

import errno
import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import av
import numpy as np
from av.stream import Discard, Disposition
from numpy.typing import NDArray

from findsight.core.errors import LimitError, UnreadableError
from findsight.media.isolation.child import carry_on
from findsight.media.pictures import PREVIEW, Fit, Picture
from findsight.media.video.developing import Developer
from findsight.media.video.skimming import skimmed

MAX_FRAME_SIDE = 8192

# None of these opens a second file or an address, as playlists and scripts would.
_CONTAINERS = (
    "mov,matroska,avi,mpegts,mxf,mpeg,mpegvideo,flv,asf,ogg,dv,mp3,wav,flac,aac,aiff,caf,amr"
)
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
_MOST_FAULTS_IN_A_ROW = 500
_USUAL_FRAME_SECONDS = 0.04
_SLACK = 0.0005  # seconds; times are stored to the millisecond
_RUN_UP = 0.2  # seconds
_GAP_IN_SOUND = 0.05  # seconds; less is only a rounded timestamp


class Frame(NamedTuple):
    time: float
    end: float
    raw: av.VideoFrame  # as decoded; `Recording.picture` makes it upright sRGB


class Recording:
    """A context manager, for one thread. Times are seconds as a player shows them, from 0.

    Raises UnreadableError or LimitError for the file's content, and OSError for a disk's fault.
    """

    def __init__(self, path: Path, *, skim: bool = False) -> None:
        """With `skim`, `frames` leaves out some that are like their neighbours, and is rougher."""
        self.path = path
        self._skims = skim
        self.damaged_at: float | None = None  # the first fault that decoding has met
        self.container = _open(path)
        streams = self.container.streams
        films = [s for s in streams.video if not s.disposition & Disposition.attached_pic]
        self.video = max(films, key=_preference, default=None)
        self.audio: Any = streams.best("audio")
        if self.audio and not self.audio.cctx:  # there is no decoder for it
            self.audio = None
        self.origin = (self.container.start_time or 0) / av.time_base  # the timestamp of 0 s
        self.duration = max(0, self.container.duration or 0) / av.time_base  # as the file claims
        self._is_at_start = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.container.close()

    def frames(self, start: float = 0, end: float = math.inf) -> Iterator[Frame]:
        """The frames on screen from `start` up to `end`. What is damaged is passed over."""
        if not self.video:
            raise UnreadableError("it holds no moving picture")
        if not (codec := self.video.cctx):
            raise UnreadableError("its video codec is not supported")
        if codec.width * codec.height > MAX_FRAME_SIDE**2:
            raise LimitError(f"its frames are past the limit of {MAX_FRAME_SIDE:,} pixels square")
        held = None  # a frame lasts until the next, whatever duration it claims
        for time, frame_end, raw in self._from(self.video, start):
            if held and time > start + _SLACK:
                yield held._replace(end=time)
            if held and time >= end:
                return
            held = Frame(time, frame_end, raw)
        if held:
            yield held

    def picture(self, frame: Frame, fit: Fit = PREVIEW) -> Picture:
        """Upright, unstretched, deinterlaced and in sRGB."""
        return self._developer.develop(frame.raw, fit)

    def picture_at(self, seconds: float, fit: Fit = PREVIEW) -> Picture:
        """What is on screen at that time; past the end, the last frame."""
        for frame in self.frames(seconds):
            return self.picture(frame, fit)
        raise UnreadableError("none of its frames can be decoded")

    def sound(self, start: float, end: float, rate: int = 16_000) -> NDArray[np.float32]:
        """Mono samples from −1 to 1, `rate` to the second. Where the file has none, zeros."""
        samples = np.zeros(max(0, round((end - start) * rate)), np.float32)
        if not self.audio:
            return samples
        for place, piece in self.sound_pieces(start, rate):
            if place >= len(samples):
                break
            part = piece[:, max(0, -place) : len(samples) - place].mean(axis=0)
            samples[max(0, place) :][: len(part)] = part
        return samples.clip(-1, 1)

    def sound_pieces(
        self, start: float, rate: int, layout: str | None = None
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        """Samples (channels, count), each with its place, counted in samples from `start`.

        They begin a little earlier, since a decoder needs a run-up. They may overlap or leave gaps.
        """
        form = resampler = place = None
        for time, _, frame in self._from(self.audio, start - _RUN_UP):
            # Broadcasts change their layout midway.
            if form != (form := (frame.format.name, frame.layout.name, frame.sample_rate)):
                resampler = av.AudioResampler("fltp", layout or frame.layout, rate)
            assert resampler
            stamped, frame.pts = round((time - start) * rate), None
            if place is None or abs(stamped - place) > _GAP_IN_SOUND * rate:
                place = stamped
            for part in resampler.resample(frame):
                yield place, part.to_ndarray()
                place += part.samples

    @cached_property
    def _developer(self) -> Developer:
        assert self.video
        return Developer(float(self.video.sample_aspect_ratio or 1))

    def _from(self, stream: Any, start: float) -> Iterator[tuple[float, float, Any]]:
        """Decode from a frame at or before `start`. Some containers seek too far, so check."""
        is_video = stream.type == "video"
        for run_up in (0, 1, 4, 16, 64):
            if start <= run_up:
                break
            self._is_at_start = False
            try:
                stamp = int((self.origin + start - run_up) / float(stream.time_base))
                self.container.seek(stamp, stream=stream)
            except av.FFmpegError:
                continue
            decoded = self._decode(stream, note_damage=False)
            if (first := next(decoded, None)) and first[0] <= start + _SLACK:
                return chain([first], decoded)
        if not self._is_at_start:  # not every container can seek to its very first packet
            self._reopen()
            stream = self.video if is_video else self.audio
        self._is_at_start = False
        return self._decode(stream, note_damage=True)

    def _reopen(self) -> None:
        fresh = _open(self.path)
        self.video = self.video and fresh.streams[self.video.index]  # type: ignore[assignment]
        self.audio = self.audio and fresh.streams[self.audio.index]
        self.container.close()
        self.container = fresh

    def _decode(self, stream: Any, *, note_damage: bool) -> Iterator[tuple[float, float, Any]]:
        """The time, end and content of each frame. Times only ever rise."""
        tick, shift = float(stream.time_base), self.origin
        last = end = -math.inf
        for frame in self._undamaged(stream):
            if frame is None:
                if note_damage and self.damaged_at is None:
                    self.damaged_at = max(0, end)
                continue
            stamp = frame.best_effort_timestamp
            time = max(0, end) if stamp is None else stamp * tick - shift
            if time < last - 1:  # the clock restarts where recordings were joined
                shift, time = shift - (end - time), end
            last = max(time, last + _SLACK)
            end = last + ((frame.duration or 0) * tick or _USUAL_FRAME_SECONDS)
            carry_on()
            yield last, end, frame

    def _undamaged(self, stream: Any) -> Iterator[Any]:
        """The decoded frames, and None for each fault."""
        for other in self.container.streams:
            other.discard = Discard.default if other.index == stream.index else Discard.all
        if (is_video := stream.type == "video") and not stream.cctx.is_open:
            stream.cctx.thread_type = "AUTO"
            stream.cctx.options = {"max_pixels": str(MAX_FRAME_SIDE**2)}
            if self._skims and stream.cctx.name == "h264":  # it costs a preview no more than JPEG
                stream.cctx.options |= {"skip_loop_filter": "nokey"}
        packets = self.container.demux(stream)
        faults = 0
        try:
            for packet in skimmed(stream, packets) if self._skims and is_video else packets:
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    frames, faults = [None], faults + 1
                else:
                    faults = 0
                yield from frames
                if faults > _MOST_FAULTS_IN_A_ROW:
                    return
        except (av.FFmpegError, IndexError):  # the latter, for a stream that appears midway
            yield None


def _open(path: Path) -> av.container.InputContainer:
    try:
        return av.open(Path(path), "r", container_options=_OPTIONS)
    except av.FFmpegError as error:
        if error.errno in (errno.ENOENT, errno.EACCES):
            raise
        raise UnreadableError(
            "damaged or unsupported recording: its header is broken or missing,"
            " as when a recording or a copy was cut short"
        ) from error


def _preference(stream: av.VideoStream) -> tuple[bool, int]:
    size = stream.cctx.width * stream.cctx.height if stream.cctx else 0
    return bool(size and stream.disposition & Disposition.default), size
