"""Leaving frames undecoded where their packets show that little happens.

In most codecs, up to half the frames lie between two anchors, and nothing is built on them. Both
anchors come first in the file, and a cut between them makes the second one large.
"""

from collections.abc import Iterable, Iterator
from typing import Any

_EVENTFUL = 1.5  # times the usual size of an anchor
_LONGEST_SPAN = 0.21  # seconds between anchors, past which nothing is skipped
_H264_SLICES = (1, 5)


def skimmed(stream: Any, packets: Iterable[Any]) -> Iterator[Any]:
    """Each packet must be decoded before the next is taken, since this sets up the decoder."""
    codec, tick = stream.cctx, float(stream.time_base)
    header = codec.extradata or b""
    has_lengths = codec.name == "h264" and header[:1] == b"\1" and header[4:5] == b"\xff"
    anchor, usual_size, is_quiet = -float("inf"), 0.0, False
    for packet in packets:
        may_skip = False
        if packet.pts is not None and 0 < anchor - packet.pts * tick < 1:
            may_skip = is_quiet and packet.size < usual_size
        elif packet.pts is not None:
            span, anchor = packet.pts * tick - anchor, packet.pts * tick
            is_usual = not packet.is_keyframe and packet.size < _EVENTFUL * usual_size
            is_quiet = is_usual and span <= _LONGEST_SPAN
            usual_size += 0 if packet.is_keyframe else (packet.size - usual_size) / 2
        # The decoder would drop it too, but only after waking a thread for it.
        if not (may_skip and has_lengths and _is_unreferenced(bytes(packet))):
            codec.skip_frame = "NONREF" if may_skip else "DEFAULT"
            yield packet


def _is_unreferenced(units: bytes) -> bool:
    """For an H.264 frame whose units each follow a length of four bytes."""
    place = 0
    while place + 4 < len(units):
        if (units[place + 4] & 0x1F) in _H264_SLICES:
            return not units[place + 4] & 0x60
        place += 4 + int.from_bytes(units[place : place + 4])
    return False
