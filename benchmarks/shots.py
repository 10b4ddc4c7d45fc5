"""Finding shots as a whole process, against PySceneDetect's adaptive detector, on synthetic reels.

Our side also picks keyframes, and for `ratio_with_previews` stores them. `rows` counts shots.
"""

import json
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from benchmarks.setting import PEERS, Result, Setting, median_runs, note, timed
from benchmarks.splicing import RATE, Join, Take, encode, splice, takes_in
from findsight import Example, Library

ROWS = 100

_OURS = [sys.executable, Path(__file__).with_name("read_video.py")]
_TOLERANCE = 0.1  # seconds
_SOUGHT = 30


def run(setting: Setting) -> Result:
    rows = setting.rows
    photos = list(setting.captions(3 * rows + _SOUGHT))
    # Thresholds were chosen on reels of the other takes, and of other photos.
    takes = takes_in(setting.data_set("video"))[1::2]
    note("Splicing a reel")
    joins: list[Join] = []
    reel = encode(setting.scratch / "reel.mp4", splice(_mixed(takes, photos, rows), 1, joins))
    ours, with_previews, peer = median_runs(
        [*_OURS, reel],
        [*_OURS, reel, setting.scratch / "previews"],
        [sys.executable, PEERS / "adaptive_detector.py", reel],
        repeats=3 if rows >= ROWS else 1,
    )
    return {
        "ratio": round(peer.seconds / ours.seconds, 2),
        "ratio_with_previews": round(peer.seconds / with_previews.seconds, 2),
        "rows": rows,
        "seconds": ours.seconds,
        "peer_seconds": peer.seconds,
        **_quality(json.loads(ours.output), joins),
        **{f"peer_{name}": v for name, v in _quality(json.loads(peer.output), joins).items()},
        f"stills_found_of_{_SOUGHT}": _stills_found(setting, takes, photos[-_SOUGHT:]),
        "peak_mb_for_a_minute": _peak_mb(setting, 60),
        "peak_mb_for_two_hours": _peak_mb(setting, 7200),
    }


def _mixed(takes: Sequence[Take], photos: Sequence[Path], count: int) -> list[Take | Path]:
    """Half are takes, which come round again but never follow themselves."""
    random = np.random.default_rng(0)
    is_take = random.permutation(count) < count / 2
    turns = np.cumsum(is_take)
    return [takes[turns[n] % len(takes)] if is_take[n] else photos[n] for n in range(count)]


def _quality(found: Sequence[float], joins: Sequence[Join]) -> Result:
    """A join is found by one boundary within its span. Any other boundary is false."""
    hit = [j for j in joins if any(j.first - _TOLERANCE <= t <= j.last + _TOLERANCE for t in found)]
    false = len(found) - len(hit)
    result: Result = {"f1": round(2 * len(hit) / (len(found) + len(joins)), 3), "false": false}
    for kind in ("cut", "fade", "dissolve"):
        counts = (sum(join.kind == kind for join in among) for among in (hit, joins))
        result[f"{kind}s"] = "{} of {}".format(*counts)
    return result


def _stills_found(setting: Setting, takes: Sequence[Take], photos: Sequence[Path]) -> int:
    """Each still is a frame from anywhere in its shot but a flash, before compression."""
    random = np.random.default_rng(4)
    sources = [*takes, *photos][:_SOUGHT]
    sources = [sources[n] for n in random.permutation(len(sources))]
    joins: list[Join] = []
    stills: list[bytes] = []

    def noting(frame: np.ndarray) -> np.ndarray:
        stills.append(cv2.imencode(".jpg", frame[..., ::-1])[1].tobytes())
        return frame

    reel = encode(setting.scratch / "sought.mp4", map(noting, splice(sources, 4, joins, gradual=0)))
    starts = [0, *(round(join.first * RATE) for join in joins)]
    # A flash covers up to three frames from the middle of its shot.
    picks = [
        random.choice([n for n in range(a, b) if not 0 <= n - (a + b) // 2 < 3])
        for a, b in pairwise([*starts, len(stills)])
    ]
    with Library(setting.scratch / "library") as library:
        library.add(reel)
        found = [library.search(Example(stills[n]), k=1)[0].start for n in picks]
    return int(np.sum(np.abs(np.array(found) - np.array(starts) / RATE) <= _TOLERANCE))


def _peak_mb(setting: Setting, seconds: int) -> int:
    """Tiny frames, two a second, with a cut every five seconds."""
    random = np.random.default_rng(3)
    shots = (random.integers(0, 256, (4, 5, 3), np.uint8) for _ in range(seconds // 5))
    frames = (cv2.resize(shot, (128, 96)) for shot in shots for _ in range(10))
    reel = encode(setting.scratch / f"{seconds}.mp4", frames, rate=2)
    return timed([*_OURS, reel, setting.scratch / "previews"]).peak_mb
