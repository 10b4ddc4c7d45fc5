"""SIFT keypoints (Lowe, 2004), described as RootSIFT (Arandjelović and Zisserman, 2012).

OpenCV's take five times as long to find, and verify no more pictures.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL import Image

VERSION = 2  # raise it, and cached keypoints are found again
DIMENSIONS = 128
UNIT = 512  # the length of a descriptor

_MOST_KEYPOINTS = 2000
_MOST_SPOTS = 1700  # of which some have two directions, and so two keypoints
# Pictures are brought within these areas, but enlarged no more than this.
_LEAST_PIXELS, _MOST_PIXELS, _MOST_ZOOM = 256**2, 512**2, 2
_SAMPLES = 1.4  # along each of those pixels, which brings out the smallest spots


@dataclass(frozen=True, eq=False)
class Keypoints:
    frames: NDArray[np.float32]  # (count, 4): x, y and diameter in pixels, and an angle in radians
    descriptors: NDArray[np.uint8]  # (count, DIMENSIONS)
    is_dark: NDArray[np.bool_]  # against its surroundings

    def __len__(self) -> int:
        return len(self.frames)

    def moved(self, scale: float, x: float = 0, y: float = 0) -> Keypoints:
        """The same in a picture `scale` times as large, whose corner then lies at `x`, `y`."""
        frames = self.frames * (scale, scale, scale, 1) + (x, y, 0, 0)
        return Keypoints(frames.astype(np.float32), self.descriptors, self.is_dark)

    def only(self, kept: NDArray[np.bool_ | np.int64]) -> Keypoints:
        return Keypoints(self.frames[kept], self.descriptors[kept], self.is_dark[kept])

    def within(self, outline: NDArray[np.floating]) -> Keypoints:
        """Those inside a convex `outline`, whose corners (count, 2) run clockwise on screen."""
        edges = np.roll(outline, -1, axis=0) - outline
        offsets = self.frames[:, None, :2] - outline
        sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
        return self.only(np.all(sides >= 0, axis=1))

    def to_bytes(self) -> bytes:
        parts = self.frames.astype("<f4"), self.descriptors, self.is_dark
        return b"".join(part.tobytes() for part in parts)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Keypoints:
        count = len(stored) // (16 + DIMENSIONS + 1)
        ends = 16 * count, (16 + DIMENSIONS) * count
        frames, rows, is_dark = np.split(np.frombuffer(bytearray(stored), np.uint8), ends)
        return cls(frames.view("<f4").reshape(-1, 4), rows.reshape(-1, DIMENSIONS), is_dark > 0)


def detect(image: Image.Image) -> Keypoints:
    """The strongest keypoints, in the pixels of `image`."""
    import cv2

    from findsight.descriptors.keypoints.gradients import describe
    from findsight.descriptors.keypoints.scale_space import octaves

    area = image.width * image.height
    zoom = min(_MOST_ZOOM, math.sqrt(min(max(area, _LEAST_PIXELS), _MOST_PIXELS) / area))
    scale = _SAMPLES * zoom
    size = [max(1, round(side * scale)) for side in image.size]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    grey = cv2.resize(np.asarray(image.convert("L"), np.float32), size, interpolation=method)
    if not (found := list(octaves(np.asarray(grey, np.float32)))):
        return Keypoints.from_bytes(b"")

    strongest = np.sort(np.abs(np.concatenate([spots[:, 4] for _, spots in found])))[-_MOST_SPOTS:]
    parts = []
    for octave, (levels, spots) in enumerate(found):
        strong = spots[np.abs(spots[:, 4]) >= strongest.min(initial=np.inf)]
        owners, angles, rows = describe(levels, strong)
        x, y, _, blurs = strong[owners, :4].T * 2**octave
        frames = np.column_stack([x + 0.5, y + 0.5, 2 * blurs, angles])
        parts.append((frames, rows, strong[owners, 4]))
    frames, descriptors, contrasts = map(np.concatenate, zip(*parts, strict=True))
    kept = np.argsort(-np.abs(contrasts), kind="stable")[:_MOST_KEYPOINTS]
    return Keypoints(frames, descriptors, contrasts > 0).only(kept).moved(1 / scale)
