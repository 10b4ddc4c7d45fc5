"""Rectangles in the pixels of an upright picture."""

import math
from numbers import Real
from typing import Any, NamedTuple

from findsight.core.errors import InputError, LimitError

MAX_BOXES = 8

Size = tuple[int, int]
Outline = tuple[tuple[float, float], ...]  # the corners of a polygon


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        """Clockwise from the top left."""
        right, bottom = self.x + self.width, self.y + self.height
        return [(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)]

    @classmethod
    def around(cls, points: Any) -> "Box":
        xs, ys = (list(map(float, values)) for values in zip(*points, strict=True))
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def widened(self, share: float, pixels: float = 0) -> "Box":
        """Each side moves out by a `share` of the box's extent, and by `pixels`."""
        across, down = share * self.width + pixels, share * self.height + pixels
        return Box(self.x - across, self.y - down, self.width + 2 * across, self.height + 2 * down)

    def rounded(self) -> "Box":
        left, top, right, bottom = map(round, (*self.corners[0], *self.corners[2]))
        return Box(left, top, right - left, bottom - top)

    def clipped(self, size: Size) -> "Box":
        """The whole pixels that it covers in a picture of `size`. There may be none."""
        inside = [(min(max(x, 0), size[0]), min(max(y, 0), size[1])) for x, y in self.corners]
        return Box.around(inside).rounded()


def boxes_of(given: Any) -> list[Box]:
    """None, one (x, y, width, height) or several, checked."""
    try:
        parts = [] if given is None else list(given)
        is_one = bool(parts) and isinstance(parts[0], Real)
        boxes = [Box(*map(float, box)) for box in ([parts] if is_one else parts)]
    except (TypeError, ValueError):
        raise InputError("a box is four numbers: x, y, width and height, in pixels") from None
    if len(boxes) > MAX_BOXES:
        raise LimitError(f"an example can have at most {MAX_BOXES} boxes")
    if not all(math.isfinite(sum(box)) and min(box.width, box.height) > 0 for box in boxes):
        raise InputError("a box needs a width and a height above 0")
    return boxes
