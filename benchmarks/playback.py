"""How soon a moment near the end of a long video can play, where browsers cannot open the file.

The video is a synthetic 720p pan, repeated for `rows` minutes in Matroska. We make the
segments that hold the moment. The peer does the least that a whole-file converter must: it copies
the streams into an MP4, with PyAV.
"""

import time
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np

from benchmarks.setting import Result, Setting
from findsight.media.video.streaming import SEGMENT_SECONDS, segment_of
from tests.reels import tone, write_video
from tests.support import blotches

ROWS = 120

_LOOP_SECONDS, _RATE = 4, 25


def run(setting: Setting) -> Result:
    scene = np.asarray(blotches(1).resize((1280 + 4 * _LOOP_SECONDS * _RATE, 720)))
    frames = (
        np.ascontiguousarray(scene[:, 4 * n :][:, :1280]) for n in range(_LOOP_SECONDS * _RATE)
    )
    loop = write_video(setting.scratch / "loop.mp4", frames, rate=_RATE, sound=tone(440, 3.9))
    video, length = setting.scratch / "long.mkv", 60 * setting.rows
    _copy(loop, video, length // _LOOP_SECONDS)
    number = int(0.9 * length / SEGMENT_SECONDS)
    seconds = {
        track: _timed(lambda track=track: segment_of(video, track, number, length))
        for track in ("copy", "h264", "vp9", "aac")
    }
    peer = _timed(lambda: _copy(video, setting.scratch / "whole.mp4"))
    return {
        "ratio": round(peer / (seconds["copy"] + seconds["aac"]), 1),
        "rows": setting.rows,
        "megabytes": video.stat().st_size // 10**6,
        "seconds_for_a_segment": seconds,
        "peer_seconds": peer,
    }


def _copy(source: Path, target: Path, times: int = 1) -> None:
    with av.open(target, "w") as output:
        streams = None
        for turn in range(times):
            with av.open(source) as container:
                streams = streams or [*map(output.add_stream_from_template, container.streams)]
                for packet in (packet for packet in container.demux() if packet.size):
                    if shift := round(turn * _LOOP_SECONDS / packet.time_base):
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = streams[packet.stream.index]
                    output.mux(packet)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 3)
