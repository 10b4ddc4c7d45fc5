"""Where someone was at a moment, from where they were before and after it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.geography import Floats, Position, metres_between, to_position

_FASTEST = 300  # metres a second, as in an airliner
_NOISE = 1_000  # metres by which a receiver's first fix can be wrong
_WALKING = 1  # metres a second
_NEAR = 300  # metres of doubt at which the confidence is a half
_BEYOND_THE_ENDS = 300  # seconds


class Fix(NamedTuple):
    position: Position
    confidence: float
    rows: list[int]  # of the points that it stems from, the nearest in time first


@dataclass(frozen=True)
class Journey:
    """Points in the order of their times, which are in seconds."""

    times: Floats
    vectors: Floats
    legs: NDArray[np.int64]  # nothing is known of the way between points of different legs

    @cached_property
    def steps(self) -> Floats:
        return metres_between(self.vectors[:-1], self.vectors[1:])

    @cached_property
    def is_leap(self) -> NDArray[np.bool_]:
        """For each step, whether nobody could have made it, so that two travellers are mixed."""
        return self.steps > _NOISE + _FASTEST * np.diff(self.times)

    def fix(self, time: float, max_gap: float) -> Fix | None:
        """Between two points at most `max_gap` seconds apart, or else at one close in time."""
        after = int(self.times.searchsorted(time))
        rows = [row for row in (after - 1, after) if 0 <= row < len(self.times)]
        if not rows or (len(rows) == 2 and self.is_leap[after - 1]):
            return None
        rows.sort(key=lambda row: abs(self.times[row] - time))
        nearest, other = rows[0], rows[-1]
        wait, gap = abs(self.times[nearest] - time), abs(self.times[other] - self.times[nearest])
        if 0 < gap <= max_gap and self.legs[nearest] == self.legs[other]:
            share = wait / gap
            between = (1 - share) * self.vectors[nearest] + share * self.vectors[other]
            speed = max(_WALKING, self.steps[after - 1] / gap)
            return Fix(to_position(between), _confidence(speed * wait * (1 - share)), rows)
        if wait > min(_BEYOND_THE_ENDS, max_gap):
            return None
        beside = range(max(nearest - 1, 0), min(nearest + 1, len(self.steps)))
        speeds = [self.steps[n] / max(self.times[n + 1] - self.times[n], 1) for n in beside]
        doubt = max([_WALKING, *speeds]) * wait
        return Fix(to_position(self.vectors[nearest]), _confidence(doubt), [nearest])


def _confidence(doubt: float) -> float:
    """Never 1, since clocks and receivers err."""
    return round(0.95 * _NEAR / (_NEAR + float(doubt)), 2)
