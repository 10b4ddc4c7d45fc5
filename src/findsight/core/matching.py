"""How the keypoints of a region are matched."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeAlias, get_args

from findsight.core.errors import InputError

KeypointScore: TypeAlias = Literal["geometry", "ratio", "threshold", "inverse_square"]


@dataclass(frozen=True, kw_only=True)
class Matching:
    score: KeypointScore = "geometry"
    max_rotation: float = 180  # degrees, either way
    max_scale: float | None = None  # how many times larger or smaller, in pixels, it may be

    def __post_init__(self) -> None:
        if self.score not in get_args(KeypointScore):
            raise InputError(f"keypoints must be one of {', '.join(get_args(KeypointScore))}")
        if not (isinstance(self.max_rotation, Real) and 0 <= self.max_rotation <= 180):
            raise InputError("max_rotation must lie between 0 and 180 degrees")
        scale = 1 if self.max_scale is None else self.max_scale
        if not (isinstance(scale, Real) and scale >= 1):
            raise InputError("max_scale must be 1 or more")
