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
from findsight.descriptors.keypoints.pairing import distinct_pairs, neighbours

VERIFIED = 8  # inliers, which unrelated photos hardly ever reach

_LOOSE_RATIO = 0.9  # façades repeat themselves, so the geometry has to sort the pairs out
_TOLERANCE = 0.01  # of the longer side of the picture
_TURN_SLACK = 10  # degrees by which one keypoint may be off its object

_RATIO = 0.8
_THRESHOLD = 0.3
_SPRINGMANN_TURN = 15
_LEAST_DISTANCE = 0.05
# Each measure's value for unrelated photos, and the one that scores 0.5.
_SCALES = {
    "geometry": (4, VERIFIED),
    "ratio": (0.005, 0.06),
    "threshold": (0, 0.03),
    "inverse_square": (3.2, 4.4),
}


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
    measure = len(points) if matching.score == "geometry" else _springmann(query, other, matching)
    chance, half = _SCALES[matching.score]
    excess = max(measure - chance, 0)
    return Agreement(excess / (excess + half - chance), points, transform)


def _is_within_limits(points: NDArray[np.float32], matching: Matching) -> bool:
    """Judged by the turn and the scale that best take one side's points to the other's."""
    ours, theirs = ((points - points.mean(axis=0)) @ np.array([1, 1j])).T
    similarity = np.vdot(ours, theirs) / max(np.vdot(ours, ours).real, 1e-9)
    scale, most = abs(similarity), matching.max_scale or math.inf
    turn = abs(np.angle(similarity, deg=True))
    return bool(turn <= matching.max_rotation and 1 / most <= scale <= most)


def _springmann(query: Keypoints, other: Keypoints, matching: Matching) -> float:
    """The mean of what each keypoint of the query contributes."""
    turn = matching.max_rotation
    if matching.score == "inverse_square" and turn == 180:
        turn = _SPRINGMANN_TURN
    _, first, second = neighbours(query, other, max_turn=math.radians(turn), exact=True)
    contributions: dict[str, NDArray[np.generic]] = {
        "ratio": first < _RATIO * second,
        "threshold": first <= _THRESHOLD,
        "inverse_square": np.maximum(first, _LEAST_DISTANCE) ** -2,
    }
    return float(np.sum(contributions[matching.score], dtype=float)) / max(len(query), 1)
