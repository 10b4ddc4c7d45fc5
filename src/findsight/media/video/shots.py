"""One pass over a video, which divides it into shots and picks their keyframes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from av.video.reformatter import VideoReformatter

from findsight.core.errors import UnreadableError
from findsight.media.video.boundaries import mark_boundaries
from findsight.media.video.glances import Glance, change, distance, glances
from findsight.media.video.recording import Frame

_NEW_VIEW = 0.9  # the change within a shot that earns another keyframe
_SHORTEST_VIEW, _SLOWEST_VIEW = 0.6, 10  # seconds; a view must last longer as they add up
_LOOK_EVERY = 0.35  # seconds, for a new view; a flash is shorter
_DISSOLVING, _FADING = 0.3, 1  # seconds for which a view may not yet be itself
_RESTLESS = 20  # levels between two candidates, which halve the worth of the second


class Keyframe(NamedTuple):
    frame: Frame
    seconds: float  # for which it stands


class Shot(NamedTuple):
    """Its keyframes came just before it. Together the shots cover the video without a gap."""

    start: float
    end: float


def find_shots(frames: Iterable[Frame]) -> Iterator[Keyframe | Shot]:
    """The keyframes of a shot, then the shot, and so on. Only a few frames are held at a time."""
    return (found for found in find_shots_timed(frames) if isinstance(found, Keyframe | Shot))


def find_shots_timed(frames: Iterable[Frame]) -> Iterator[Keyframe | Shot | float]:
    """The same, and in between the time of each frame that it looks at."""
    scaler = VideoReformatter()
    view: _View | None = None
    start = end = views = 0.0
    opened_at = None  # a boundary counts once the shot after it has something to show
    blank = None  # all that a video of nothing but black can show
    for glance, opens in mark_boundaries(glances(frames)):
        opened_at, end = glance.time if opens else opened_at, glance.end
        if glance.frame is None:
            continue
        yield glance.time
        if glance.is_blank:
            blank = blank or glance.frame
            continue
        if view and opened_at:
            yield view.keyframe()
            yield Shot(start, opened_at)
            view, start, views = None, opened_at, 0
        elif view and view.is_left_by(glance, min(_SHORTEST_VIEW + views, _SLOWEST_VIEW)):
            yield view.keyframe()
            view, views = None, views + 1
        opened_at = None
        view = view or _View(glance.time, glance, glance, glance.frame, glance.time)
        view.consider(glance, _sharpness(scaler, glance.frame))
    if view:
        yield view.keyframe()
    elif blank:
        yield Keyframe(blank, end)
    else:
        raise UnreadableError("none of its frames can be decoded")
    yield Shot(start, end)


@dataclass
class _View:
    """A stretch of a shot that one keyframe can stand for."""

    start: float
    first: Glance  # with which later ones are compared
    latest: Glance
    best: Frame
    looked_at: float
    worth: float = -1
    strayed: bool = False

    def consider(self, glance: Glance, sharpness: float) -> None:
        """The sharpest wins, unless it is unlike the one before, as a flash is."""
        assert glance.frame
        unrest = _RESTLESS if glance is self.first else distance(self.latest.thumb, glance.thumb)
        if (worth := sharpness / (1 + unrest / _RESTLESS)) > self.worth:
            self.best, self.worth = glance.frame, worth
        is_fading_in = glance.detail > 1.3 * self.first.detail
        if glance.time - self.start < (_FADING if is_fading_in else _DISSOLVING):
            self.first = glance
        self.latest = glance

    def is_left_by(self, glance: Glance, least_seconds: float) -> bool:
        """Whether the picture has become another at two looks in a row."""
        if glance.time < max(self.first.time + least_seconds, self.looked_at + _LOOK_EVERY):
            return False
        had_strayed, self.looked_at = self.strayed, glance.time
        is_fading = glance.detail < self.first.detail / 4
        self.strayed = not is_fading and change(self.first, glance, stride=2) >= _NEW_VIEW
        return had_strayed and self.strayed

    def keyframe(self) -> Keyframe:
        return Keyframe(self.best, self.latest.end - self.start)


def _sharpness(scaler: VideoReformatter, frame: Frame) -> float:
    """The root mean square step between neighbouring pixels, which blur lowers."""
    width = min(frame.raw.width, 320)
    rows = scaler.reformat(frame.raw, width, 24, "gray", interpolation="POINT", threads=1)
    steps = np.diff(rows.to_ndarray().astype(np.float32)).ravel()
    return 1 + float(np.sqrt(steps @ steps / max(1, len(steps))))
