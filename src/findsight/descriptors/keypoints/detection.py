"""SIFT keypoints (Lowe, 2004), described as RootSIFT (Arandjelović and Zisserman, 2012)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL import Image

VERSION = 1  # raise it, and cached keypoints are found again
DIMENSIONS = 128
UNIT = 512  # the length of a descriptor

_MOST_KEYPOINTS = 2000
_LEAST_CONTRAST = 0.02  # half the usual, so that haze and shade still get some
# Pictures are brought within these areas, but enlarged no more than this.
_LEAST_PIXELS, _MOST_PIXELS, _MOST_ZOOM = 256**2, 512**2, 2


@dataclass(frozen=True, eq=False)
class Keypoints:
    frames: NDArray[np.float32]  # (count, 4): x, y and diameter in pixels, and an angle in radians
    descriptors: NDArray[np.uint8]  # (count, DIMENSIONS)

    def __len__(self) -> int:
        return len(self.frames)

    def moved(self, scale: float, x: float = 0, y: float = 0) -> Keypoints:
        """The same in a picture `scale` times as large, whose corner then lies at `x`, `y`."""
        frames = self.frames * (scale, scale, scale, 1) + (x, y, 0, 0)
        return Keypoints(frames.astype(np.float32), self.descriptors)

    def only(self, kept: NDArray[np.bool_]) -> Keypoints:
        return Keypoints(self.frames[kept], self.descriptors[kept])

    def within(self, outline: NDArray[np.floating]) -> Keypoints:
        """Those inside a convex `outline`, whose corners (count, 2) run clockwise on screen."""
        edges = np.roll(outline, -1, axis=0) - outline
        offsets = self.frames[:, None, :2] - outline
        sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
        return self.only(np.all(sides >= 0, axis=1))

    def to_bytes(self) -> bytes:
        return self.frames.astype("<f4").tobytes() + self.descriptors.tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Keypoints:
        count = len(stored) // (16 + DIMENSIONS)
        frames, descriptors = np.split(np.frombuffer(bytearray(stored), np.uint8), [16 * count])
        return cls(frames.view("<f4").reshape(-1, 4), descriptors.reshape(-1, DIMENSIONS))


def detect(image: Image.Image) -> Keypoints:
    """The strongest keypoints, in the pixels of `image`."""
    import cv2
    from PIL.Image import Resampling

    area = image.width * image.height
    scale = min(_MOST_ZOOM, math.sqrt(min(max(area, _LEAST_PIXELS), _MOST_PIXELS) / area))
    width, height = (max(1, round(side * scale)) for side in image.size)
    grey = np.asarray(image.convert("L").resize((width, height), Resampling.BICUBIC))
    sift = cv2.SIFT.create(_MOST_KEYPOINTS, contrastThreshold=_LEAST_CONTRAST)
    points, histograms = sift.detectAndCompute(grey, None)
    if not points:
        return Keypoints.from_bytes(b"")
    frames = np.array([(*point.pt, point.size, math.radians(point.angle)) for point in points])
    roots = np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))
    descriptors = np.minimum(np.rint(UNIT * roots), 255).astype(np.uint8)
    # OpenCV's threads deliver them in any order, and patterns tie for the last place.
    order = np.lexsort([*frames.T, [-point.response for point in points]])[:_MOST_KEYPOINTS]
    return Keypoints(frames[order].astype(np.float32), descriptors[order]).moved(1 / scale)
