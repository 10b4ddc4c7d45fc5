"""The subtitle tracks inside a recording. Those made of pictures, as on discs, hold no text."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.stream import Discard, Disposition

from findsight.core.annotations import Annotation
from findsight.media.isolation.calling import isolated
from findsight.media.isolation.child import carry_on
from findsight.media.subtitles.parsing import RawCue, as_lines, dialogue_rows
from findsight.media.video.recording import Recording

_USUAL_SECONDS = 3  # for a cue that states no length
_BYTES_A_SECOND = 10_000_000
_FIELDS_BEFORE_TEXT = 8


@isolated
def embedded_subtitles(path: Path) -> list[Annotation]:
    """Track after track, the default one first."""
    with Recording(path) as recording:
        container = recording.container
        tracks = [s for s in container.streams.subtitles if s.cctx and s.cctx.codec.text_sub]
        if not tracks:
            return []
        carry_on(path.stat().st_size / _BYTES_A_SECOND)  # the cues lie all over the file
        for stream in container.streams:
            stream.discard = Discard.default if stream in tracks else Discard.all
        cues: defaultdict[int, list[RawCue]] = defaultdict(list)
        with suppress(av.FFmpegError):  # a damaged tail
            for packet in container.demux(*tracks):
                cues[packet.stream_index] += _cues(packet, recording.origin)
        tracks.sort(key=lambda track: not track.disposition & Disposition.default)
        return [line for track in tracks for line in as_lines(cues[track.index], _name_of(track))]


def _cues(packet: Any, origin: float) -> Iterator[RawCue]:
    if packet.pts is None or not packet.size:
        return
    start = max(0, float(packet.pts * packet.time_base) - origin)
    seconds = float((packet.duration or 0) * packet.time_base) or _USUAL_SECONDS
    with suppress(av.FFmpegError):
        for event in packet.decode():
            said = event.ass.decode(errors="replace").split(",", _FIELDS_BEFORE_TEXT)[-1]
            yield start, start + seconds, dialogue_rows(said)


def _name_of(track: Any) -> str:
    return f"track {track.index}" + f" ({track.language})" * (track.language not in (None, "und"))
