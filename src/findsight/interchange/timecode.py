"""SMPTE timecode: hours, minutes, seconds and frames."""

import re
from dataclasses import dataclass

_DROPPED = 2  # frame numbers, at the start of each minute but every tenth


@dataclass(frozen=True)
class Timebase:
    frames: int  # to the second of timecode: 24, 25 or 30
    is_slow: bool = False  # by one part in 1,001, as in NTSC
    drops: bool = False

    @classmethod
    def nearest(cls, rate: float) -> "Timebase":
        """The one of the three that counts whole frames of `rate`, or else 30."""
        whole = round(rate)
        frames = next((n for n in (30, 25, 24) if whole and whole % n == 0), 30)
        return cls(frames, is_slow=abs(rate * 1.001 - whole) < min(0.005, abs(rate - whole)))

    @property
    def rate(self) -> float:
        return self.frames / 1.001 if self.is_slow else self.frames

    def count(self, timecode: str, rate: float) -> int:
        """The frame number of a timecode that was written at `rate`; 0 if it is none.

        A sound file has a rate of 0, and its frames are taken as they are.
        """
        if not (match := re.fullmatch(r"(\d\d):(\d\d):(\d\d)[:;.](\d\d)", timecode)):
            return 0
        hours, minutes, seconds, frames = map(int, match.groups())
        minutes += 60 * hours
        frames = frames * self.frames // (round(rate) or self.frames)
        count = (60 * minutes + seconds) * self.frames + frames
        return count - self.drops * _DROPPED * (minutes - minutes // 10)

    def text(self, count: int) -> str:
        if self.drops:
            minute = 60 * self.frames - _DROPPED
            tens, rest = divmod(count, 10 * minute + _DROPPED)
            count += _DROPPED * (9 * tens + max(0, rest - _DROPPED) // minute)
        seconds, frames = divmod(count, self.frames)
        return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"
