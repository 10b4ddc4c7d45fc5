"""A preview, prepared for laying on another.

Positions are in lengths of the picture's longer side, from its top left corner. A *pose* is the
3 × 3 matrix that takes positions in one picture to those in another.
"""

from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pose = NDArray[np.floating[Any]]
Polygon = NDArray[np.float32]  # convex, (corners, 2)

_OUTLINE_SIDE = 192
_EVEN, _UNLIKE = 5, 20  # grey levels from the colour of a border


class Sheet:
    def __init__(self, preview: bytes) -> None:
        self._jpeg = np.frombuffer(preview, np.uint8)
        self.grey: NDArray[Any] = np.asarray(cv2.imdecode(self._jpeg, cv2.IMREAD_GRAYSCALE))
        self.side: int = max(self.grey.shape)
        self.extent = np.array(self.grey.shape[::-1]) / self.side  # width and height

    @cached_property
    def colours(self) -> NDArray[Any]:
        """In YCrCb, at an eighth of the size."""
        small = np.asarray(cv2.imdecode(self._jpeg, cv2.IMREAD_REDUCED_COLOR_8))
        return cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb)

    @cached_property
    def frame(self) -> Polygon:
        return frame_of(self.extent)

    @cached_property
    def outline(self) -> Polygon:
        """The picture without a plain border, or without the corners that tilting has filled."""
        grey, to_pixels = self.reduced(_OUTLINE_SIDE)
        corners = grey[[0, 0, -1, -1], [0, -1, 0, -1]]
        if np.ptp(corners) > 3 * _EVEN:
            return self.frame
        gaps = cv2.absdiff(grey, np.full_like(grey, np.median(corners)))
        unlike = cv2.medianBlur((gaps > _UNLIKE).view(np.uint8), 3)
        shapes, _ = cv2.findContours(unlike, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if not shapes:
            return self.frame
        hull = cv2.convexHull(np.vstack(shapes))
        area = cv2.contourArea(hull)
        # The margins of a page of text are no border, nor is the ground around an object.
        is_filled = np.count_nonzero(gaps > _EVEN) > 0.7 * area > 0.1 * grey.size
        if not is_filled or area < 0.8 * np.prod(cv2.minAreaRect(hull)[1]):
            return self.frame
        return moved(hull[:, 0], np.linalg.inv(to_pixels))

    def reduced(self, side: float) -> tuple[NDArray[Any], Pose]:
        """The pixels with at most this longer side, and the matrix from positions to them."""
        grey = self.grey
        if side < self.side:
            size = np.maximum(1, np.rint(self.extent * side)).astype(int).tolist()
            grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        return grey, self.to_pixels(grey)

    def to_pixels(self, pixels: NDArray[Any]) -> Pose:
        across, down = pixels.shape[1::-1] / self.extent
        return np.array([[across, 0, -0.5], [0, down, -0.5], [0, 0, 1]])


def frame_of(size: ArrayLike) -> Polygon:
    """The corners of a picture with this width and height."""
    corners = np.multiply([[0, 0], [1, 0], [1, 1], [0, 1]], size)
    return np.array(corners / corners.max(), np.float32)


def moved(polygon: NDArray[Any], pose: Pose) -> Polygon:
    return np.array(polygon @ pose[:2, :2].T + pose[:2, 2], np.float32)


def area_of(polygon: Polygon) -> float:
    return cv2.contourArea(polygon) if len(polygon) > 2 else 0.0


def intersection(first: Polygon, second: Polygon) -> Polygon:
    # OpenCV's tolerances are made for pixels, and it fails on edges that coincide.
    _, common = cv2.intersectConvexConvex(1000 * first, 1000.3 * second - 0.1)
    return first[:0] if common is None else np.array(common.reshape(-1, 2) / 1000, np.float32)


def scale_of(pose: Pose) -> float:
    return float(np.sqrt(abs(np.linalg.det(pose))))
