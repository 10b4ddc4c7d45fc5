"""Whether a picture holds what a query's keypoints describe, and where.

The scores other than "geometry" are those of Springmann (2014, chapter 12), as similarities.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.matching import Matching
from findsight.descriptors.keypoints.detection import Keypoints
from findsight.descriptors.keypoints.fitting import Floats, fit
from findsight.descriptors.keypoints.pairing import Neighbours, distinct_pairs, neighbours

VERIFIED = 8  # inliers, which unrelated photos hardly ever reach

_BY_CHANCE = 4
_LOOSE_RATIO = 0.9  # façades repeat themselves, so the geometry has to sort the pairs out
_TOLERANCE = 0.01  # of the longer side of the picture
_TURN_SLACK = 10  # degrees by which one keypoint may be off its object

_RATIO = 0.8
_THRESHOLD = 0.3
_SPRINGMANN_TURN = 15
_LEAST_DISTANCE = 0.05
_BY_CHANCE_DISTANCE = 0.5


class Agreement(NamedTuple):
    score: float  # 0 to 1
    points: NDArray[np.float32]  # (inliers, 2, 2): x and y in the query, then in the picture
    transform: Floats  # 3 × 3; it means little with few inliers


def compare(query: Keypoints, other: Keypoints, side: float, matching: Matching) -> Agreement:
    """`side` is the longer side of the `other` picture, in the pixels of its keypoints."""
    found = neighbours(query, other, max_turn=math.radians(matching.max_rotation + _TURN_SLACK))
    chosen = distinct_pairs(found, _LOOSE_RATIO)
    ours, theirs = query.frames[chosen], other.frames[found.nearest[chosen]]
    transform, inliers = fit(ours, theirs, _TOLERANCE * side)
    points = np.stack([ours[inliers, :2], theirs[inliers, :2]], axis=1)
    if len(points) and not _is_within_limits(points, matching):
        points = points[:0]
    if matching.score != "geometry":
        return Agreement(_springmann(query, other, matching), points, transform)
    return Agreement(_saturated(len(points) - _BY_CHANCE, VERIFIED - _BY_CHANCE), points, transform)


def _is_within_limits(points: NDArray[np.float32], matching: Matching) -> bool:
    """Judged by the turn and the scale that best take one side's points to the other's."""
    ours, theirs = ((points - points.mean(axis=0)) @ np.array([1, 1j])).T
    similarity = np.vdot(ours, theirs) / max(np.vdot(ours, ours).real, 1e-9)
    scale, most = abs(similarity), matching.max_scale or math.inf
    turn = abs(np.angle(similarity, deg=True))
    return bool(turn <= matching.max_rotation and 1 / most <= scale <= most)


def _springmann(query: Keypoints, other: Keypoints, matching: Matching) -> float:
    turn = matching.max_rotation
    if matching.score == "inverse_square" and turn == 180:
        turn = _SPRINGMANN_TURN
    found: Neighbours = neighbours(query, other, max_turn=math.radians(turn), exact=True)
    if not len(query):
        return 0
    if matching.score == "ratio":
        return _saturated(np.mean(found.distance < _RATIO * found.second_distance), 0.08)
    if matching.score == "threshold":
        return _saturated(np.mean(found.distance <= _THRESHOLD), 0.08)
    closeness = (_BY_CHANCE_DISTANCE / np.maximum(found.distance, _LEAST_DISTANCE)) ** 2
    return _saturated(np.mean(closeness), 2)


def _saturated(amount: float | np.floating, half: float) -> float:
    """From 0 towards 1, and 0.5 at `half`."""
    return float(max(amount, 0) / (max(amount, 0) + half))
