"""Leaving frames undecoded where their packets show that little happens.

In most codecs, up to half the frames lie between two anchors, and nothing is built on them. Both
anchors come first in the file, and a cut between them makes the second one large.
"""

from typing import Any

_EVENTFUL = 1.5  # times the usual size of an anchor
_LONGEST_SPAN = 0.21  # seconds between anchors, past which nothing is skipped


class Skimmer:
    def __init__(self, tick: float) -> None:
        self._tick = tick
        self._anchor: int | None = None  # its timestamp
        self._usual_size = 0.0
        self._is_quiet = False

    def may_skip(self, packet: Any) -> bool:
        """Whether the next packet's frame can go undecoded, if no other is built on it."""
        if packet.pts is None:
            return False
        if self._anchor is not None and 0 < (self._anchor - packet.pts) * self._tick < 1:
            return self._is_quiet and packet.size < self._usual_size
        span = (packet.pts - (self._anchor or 0)) * self._tick
        self._anchor = packet.pts
        is_usual = not packet.is_keyframe and packet.size < _EVENTFUL * self._usual_size
        self._is_quiet = is_usual and span <= _LONGEST_SPAN
        if not packet.is_keyframe:
            self._usual_size += (packet.size - self._usual_size) / 2
        return False
