"""How a recording gets to a browser."""

from dataclasses import dataclass
from typing import Literal

Track = Literal["copy", "h264", "vp9", "aac", "opus"]


@dataclass(frozen=True)
class Playback:
    """The ways to play a recording, each with a media type that a browser may or may not know.

    A track comes in numbered segments, which are fragmented MP4 files for Media Source Extensions.
    """

    duration: float
    original: str | None  # of the file itself, if any browser plays such a file
    picture: dict[Track, str]  # the cheapest first; empty for a sound file
    sound: dict[Track, str]
    segment_seconds: float
    lead_seconds: float  # by which the timestamps of segments are ahead, so that none is negative
