"""How the camera moves, and where and which way things move before it.

Dense optical flow (Farnebäck, 2003) is split into a pan, tilt, zoom and roll, and the rest.
"""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from findsight.core.excerpt import FRAME_SIDE, Excerpt
from findsight.descriptors.recorded import RecordedDescriptor

_LONGEST_STEP = 0.6  # seconds; frames further apart belong to different stretches
_SLOW = 0.03  # picture widths a second. Speeds above it count by their ratio
_STRIDE, _CELLS, _DIRECTIONS = 4, 3, 8
_FITS = 4
_CAMERA_WEIGHTS = np.array([1, 1, 1.3, 1])
_SHAKE_WEIGHT, _CELL_WEIGHT, _DIRECTION_WEIGHT = 0.5, 0.4, 0.5

_SAMPLED = slice(_STRIDE // 2, None, _STRIDE)
_Y, _X = (np.mgrid[:FRAME_SIDE, :FRAME_SIDE][:, _SAMPLED, _SAMPLED] / FRAME_SIDE - 0.5).reshape(
    2, -1
)
# Flow as complex numbers: it is shift + change × place, where change is zoom + i roll.
_CAMERA_MODEL = np.column_stack([np.ones(len(_X)), _X + 1j * _Y])


class Motion(RecordedDescriptor):
    name = "motion"
    label = "Motion of a shot"
    reads = "frames"
    shape = (2 * len(_CAMERA_WEIGHTS) + _CELLS**2 + _DIRECTIONS,)
    good_distance = 1.3

    def describe_excerpt(self, excerpt: Excerpt) -> NDArray[Any]:
        pairs = zip(pairwise(excerpt.frames), np.diff(excerpt.times), strict=True)
        steps = [_split(*pair, seconds) for pair, seconds in pairs if 0 < seconds <= _LONGEST_STEP]
        if not steps:
            return np.zeros(self.shape, np.float32)
        cameras, rests = map(np.array, zip(*steps, strict=True))
        cell = FRAME_SIDE // _STRIDE // _CELLS
        activity = abs(rests).mean(axis=0).reshape(_CELLS, cell, _CELLS, cell).mean(axis=(1, 3))
        headings = np.round(np.angle(rests) * _DIRECTIONS / (2 * np.pi)).astype(int) % _DIRECTIONS
        directions = np.bincount(headings.ravel(), abs(rests).ravel(), _DIRECTIONS) / rests.size
        parts = [
            (_CAMERA_WEIGHTS, cameras.mean(axis=0)),
            (_SHAKE_WEIGHT, cameras.std(axis=0)),
            (_CELL_WEIGHT, activity.ravel()),
            (_DIRECTION_WEIGHT, 4 * directions),
        ]
        return np.concatenate([w * np.arcsinh(speeds / _SLOW) for w, speeds in parts], dtype="<f4")


def _split(
    before: NDArray[Any], after: NDArray[Any], seconds: float
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The camera's four speeds, and the velocity that remains at each sampled place."""
    field = cv2.calcOpticalFlowFarneback(before, after, np.empty(0), 0.5, 3, 13, 3, 5, 1.1, 0)
    flow = (field[_SAMPLED, _SAMPLED] @ [1, 1j]).ravel() / (FRAME_SIDE * seconds)
    # A blank area shows no motion, whatever the camera does.
    detail = cv2.cornerMinEigenVal(before, 9)[_SAMPLED, _SAMPLED].ravel().clip(0)
    trust = weights = detail / (detail + 0.2 * detail.mean() + 1e-9)
    for _ in range(_FITS):  # reweighted, so that a moving thing does not pull the fit along
        camera = np.linalg.lstsq(_CAMERA_MODEL * weights[:, None], flow * weights)[0]
        rest = flow - _CAMERA_MODEL @ camera
        weights = trust / np.hypot(1, abs(rest) / _SLOW)
    return camera.view(float), trust * rest
