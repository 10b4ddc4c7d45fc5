"""Recordings in short segments that browsers can play, so that any moment starts at once."""

from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from findsight.core.errors import NotFoundError, UnreadableError
from findsight.core.playback import Playback, Track
from findsight.media.faults import decoding
from findsight.media.isolation.calling import isolated
from findsight.media.pictures import Fit
from findsight.media.video.clips import frames_within
from findsight.media.video.encoding import TICK, Packets, encode_pictures, encode_sound
from findsight.media.video.fields import fields_of
from findsight.media.video.recording import Recording

SEGMENT_SECONDS = 4

_LEAD = 2
_RUN_UP = 0.2  # seconds of sound around a segment, which the player trims, so that joins are clean
_SEEKING_ERROR = 2  # seconds by which some containers overshoot
_LONGEST_COPY = 20  # seconds; with keyframes further apart, converting starts sooner
_FIT = Fit(least=720, ideal=720, most=720, longest=1280)
_FRAGMENTED = {
    "movflags": "+empty_moov+default_base_moof+frag_custom+frag_discont+skip_trailer",
    "use_editlist": "0",
    "avoid_negative_ts": "disabled",
}
_ENCODERS = {
    "h264": ("libx264", {"preset": "superfast", "crf": "23", "bf": "0"}),
    "vp9": ("libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "33", "b": "0"}),
}
# By FFmpeg's names: a typical profile, in the terms of RFC 6381.
_CODECS = {
    "h264": "avc1.64001F",
    "hevc": "hvc1.1.6.L93.B0",
    "vp8": "vp8",
    "vp9": "vp09.00.31.08",
    "av1": "av01.0.05M.08",
    "aac": "mp4a.40.2",
    "mp3": "mp3",
    "opus": "opus",
    "vorbis": "vorbis",
    "flac": "flac",
    "pcm_s16le": "1",
    "pcm_s24le": "1",
}
_CONTAINERS = {
    **dict.fromkeys(("mp4", "mov", "m4a"), "mp4"),
    **{name: name for name in ("webm", "ogg", "wav", "flac")},
    "mp3": "mpeg",
}
_PROGRESSIVE = (0, 1)  # FFmpeg's field orders: unknown, and progressive


@isolated
def playback_of(path: Path, duration: float) -> Playback:
    with Recording(path) as recording:
        picture: dict[Track, str] = {}
        sound: dict[Track, str] = {}
        if _can_copy(recording):
            picture["copy"] = _type("video", "mp4", _name(recording.video))
        if recording.video:
            picture |= {"h264": _type("video", "mp4", "h264"), "vp9": _type("video", "mp4", "vp9")}
        if recording.audio:
            sound = {"aac": _type("audio", "mp4", "aac"), "opus": _type("audio", "mp4", "opus")}
        return Playback(duration, _own_type(recording), picture, sound, SEGMENT_SECONDS, _LEAD)


@isolated
def segment_of(path: Path, track: Track, number: int, duration: float) -> bytes:
    """A copied segment holds the runs of frames that start in its span, so it may be empty."""
    start, end = number * SEGMENT_SECONDS, min((number + 1) * SEGMENT_SECONDS, duration)
    file = BytesIO()
    with Recording(path) as recording, decoding("recording"):
        is_sound = track in ("aac", "opus")
        if not (recording.audio if is_sound else recording.video) or not 0 <= start < end:
            raise NotFoundError(f"there is no segment {number} of the track {track}")
        with av.open(file, "w", "mp4", container_options=_FRAGMENTED) as output:
            if is_sound:
                codec, span = track.replace("opus", "libopus"), (start - _RUN_UP, end + _RUN_UP)
                packets = encode_sound(output, recording, *span, codec=codec, shift=_LEAD)
            elif track == "copy":
                packets = _copied(output, recording, start, end)
            else:
                (codec, options), frames = _ENCODERS[track], frames_within(recording, start, end)
                packets = encode_pictures(
                    output, recording, frames, codec=codec, options=options, fit=_FIT, shift=_LEAD
                )
            output.mux([packet for _, packet in packets])
    return file.getvalue()


def _copied(output: OutputContainer, recording: Recording, start: float, end: float) -> Packets:
    if not _can_copy(recording):
        raise UnreadableError("its picture has to be converted")
    source: Any = recording.video
    tick, origin = source.time_base, recording.origin
    if start > _SEEKING_ERROR:
        recording.container.seek(int((origin + start - _SEEKING_ERROR) / tick), stream=source)
    run: list[tuple[int, Any]] = []
    for packet in takewhile(lambda packet: packet.size, recording.container.demux(source)):
        time = None if packet.pts is None else packet.pts * tick - origin
        # A frame that is shown before its keyframe may need others from before the segment.
        if time is None or (run and not run[0][0] * TICK - _LEAD - 0.001 < time):
            raise UnreadableError("its frames cannot be copied in segments")
        if time >= end and (packet.is_keyframe or not run):
            break
        if time > start + _LONGEST_COPY:
            raise UnreadableError("its keyframes are too far apart to be copied in segments")
        if run or (packet.is_keyframe and (time >= start or not start)):
            run.append((round((time + _LEAD) / TICK), packet))
    if not run:
        return
    stream = output.add_stream_from_template(source, opaque=True)
    stream.time_base = TICK
    # Matroska keeps no decoding times, so they are made from the order of showing.
    in_order = sorted(stamp for stamp, _ in run)
    delay = max(due - stamp for due, (stamp, _) in zip(in_order, run, strict=True))
    for due, (stamp, packet) in zip(in_order, run, strict=True):
        packet.duration = round((packet.duration or 0) * tick / TICK)
        packet.stream, packet.time_base, packet.pts, packet.dts = stream, TICK, stamp, due - delay
        yield float(due * TICK), packet


def _can_copy(recording: Recording) -> bool:
    """AVI does not say when a frame is shown."""
    is_timed = recording.container.format.name != "avi"
    return is_timed and _name(recording.video) in ("h264", "vp9", "av1") and _is_common(recording)


def _is_common(recording: Recording) -> bool:
    """Whether the picture is of a sort that every browser with its codec shows well."""
    codec: Any = recording.video and recording.video.cctx
    depths = ("yuv420p", "yuvj420p", *["yuv420p10le"] * (_name(recording.video) != "h264"))
    return bool(codec) and codec.pix_fmt in depths and codec.field_order in _PROGRESSIVE


def _own_type(recording: Recording) -> str | None:
    container = _CONTAINERS.get(str(fields_of(recording)["format"][0]))
    names = [_name(stream) for stream in (recording.video, recording.audio) if stream]
    # Browsers differ in what they make of a clock that does not start at 0.
    if not container or abs(recording.origin) > 0.05 or not _CODECS.keys() >= set(names):
        return None
    if recording.video:
        return _type("video", container, *names) if _is_common(recording) else None
    return (
        f"audio/{container}" if container in ("mpeg", "flac") else _type("audio", container, *names)
    )


def _name(stream: Any) -> str:
    return str(stream.cctx.codec.canonical_name) if stream and stream.cctx else ""


def _type(kind: str, container: str, *codecs: str) -> str:
    return f'{kind}/{container}; codecs="{", ".join(_CODECS[name] for name in codecs)}"'
