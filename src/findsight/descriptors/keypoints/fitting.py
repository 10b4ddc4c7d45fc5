"""The transform that most pairs of keypoints agree on.

Each pair has a position, a size and an angle, so it proposes a whole transform by itself, and
nothing is left to chance (Philbin et al., 2007). The best proposals are refined by least squares,
as in locally optimised RANSAC (Chum, Matas and Kittler, 2003): to affine, then to projective.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel

Floats = NDArray[np.float64]

_PROPOSALS = 200  # of the surest pairs
_REFINED = 6
_DRIFT = 0.25  # how far a proposal may be off, for each pixel of distance from its pair
_TOLERANCES = (3.0, 2.0, 1.5, 1.0, 1.0)  # of the steps of refinement
_PAIRS_FOR_PERSPECTIVE = 16
# How well a pair's own angle and size must agree with the transform.
_LEAST_COSINE = math.cos(math.radians(30))
_MOST_SIZE_ERROR = 1.8
_MOST_SQUEEZE = 3.5  # of one direction against the other
_MOST_FORESHORTENING = 2.5  # of one corner against another


class Fit(NamedTuple):
    transform: Floats  # 3 × 3, from the query's pixels to the other picture's
    inliers: NDArray[np.bool_]  # of the pairs


def fit(ours: NDArray[np.float32], theirs: NDArray[np.float32], tolerance: float) -> Fit:
    """`ours` and `theirs` are the frames of pairs, surest first. `tolerance` is in their pixels."""
    if not len(ours):
        return Fit(np.eye(3), np.zeros(0, np.bool_))
    # Least squares is only well conditioned near the origin.
    centre = ours[:, :2].mean(axis=0, dtype=np.float64)
    spread = max(float(np.abs(ours[:, :2] - centre).max()), 1)
    source = np.column_stack([(ours[:, :2] - centre) / spread, ours[:, 2] / spread, ours[:, 3]])
    target = theirs / np.array([tolerance, tolerance, tolerance, 1])
    transform, inliers = _best_transform(_pairs(source, target))
    to_source = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, spread]])
    transform = np.diag([tolerance, tolerance, 1]) @ transform @ to_source / spread
    # SIFT gives one spot a keypoint for each of its directions. It counts once.
    spots = np.unique(theirs[inliers, :2].copy().view(np.int64), return_index=True)[1]
    return Fit(transform, np.isin(np.arange(len(ours)), np.flatnonzero(inliers)[spots]))


def outline_of(corners: Floats, transform: Floats, points: NDArray[np.float32]) -> Floats:
    """`corners` (4, 2) under `transform`, which was fitted to `points` (pairs, 2 sides, 2).

    Far from those points, perspective can run away to its horizon. It is then left out.
    """
    ours = np.column_stack([corners, np.ones(len(corners))])
    mapped = ours @ transform.T
    if mapped[:, 2].min() > mapped[:, 2].max() / _MOST_FORESHORTENING:
        return np.asarray(mapped[:, :2] / mapped[:, 2:])
    known = np.column_stack([points[:, 0], np.ones(len(points))])
    return np.asarray(ours @ np.linalg.lstsq(known, points[:, 1])[0])


def _pairs(source: Floats, target: Floats) -> NDArray[np.complex128]:
    """Rows of complex numbers: each side's position, and each side's size with its angle."""
    positions = [side[:, 0] + 1j * side[:, 1] for side in (source, target)]
    arms = [side[:, 2] * np.exp(1j * side[:, 3]) for side in (source, target)]
    return np.array([*positions, *arms])


@kernel(error_model="numpy")
def _best_transform(pairs: NDArray[np.complex128]) -> tuple[Floats, NDArray[np.bool_]]:
    similarities = pairs[3] / pairs[2]
    support = np.zeros(min(_PROPOSALS, len(similarities)), np.int64)
    for proposal in range(len(support)):
        support[proposal] = _count(_supporters(pairs, similarities, proposal))
    best, best_inliers = np.eye(3), np.zeros(len(similarities), np.bool_)
    for _ in range(_REFINED):
        proposal = 0
        for other in range(len(support)):
            proposal = other if support[other] > support[proposal] else proposal
        if support[proposal] < 3:
            break
        support[proposal] = 0
        transform, inliers = best, _supporters(pairs, similarities, proposal)
        for step, tolerance in enumerate(_TOLERANCES):
            in_perspective = step > 1 and _count(inliers) >= _PAIRS_FOR_PERSPECTIVE
            transform = _least_squares(pairs, inliers, 8 if in_perspective else 6)
            inliers = _inliers(pairs, transform, tolerance)
        if _count(inliers) > _count(best_inliers):
            best, best_inliers = transform, inliers
        for explained in range(len(support)):  # these would only lead to the same transform
            support[explained] *= not inliers[explained]
    return best, best_inliers


@kernel(error_model="numpy")
def _supporters(
    pairs: NDArray[np.complex128], similarities: NDArray[np.complex128], proposal: int
) -> NDArray[np.bool_]:
    similarity, agrees = similarities[proposal], np.zeros(len(similarities), np.bool_)
    for pair in range(len(agrees)):
        expected = similarity * (pairs[0, pair] - pairs[0, proposal])
        error = _squared(pairs[1, pair] - pairs[1, proposal] - expected)
        if error <= 1 + _DRIFT**2 * _squared(expected):
            agrees[pair] = _is_alike(similarities[pair], similarity)
    return agrees


@kernel(error_model="numpy")
def _inliers(pairs: NDArray[np.complex128], h: Floats, tolerance: float) -> NDArray[np.bool_]:
    agrees = np.zeros(pairs.shape[1], np.bool_)
    for pair in range(len(agrees)):
        x, y, arm = pairs[0, pair].real, pairs[0, pair].imag, pairs[2, pair]
        depth = h[2, 0] * x + h[2, 1] * y + 1
        u = (h[0, 0] * x + h[0, 1] * y + h[0, 2]) / depth
        v = (h[1, 0] * x + h[1, 1] * y + h[1, 2]) / depth
        if depth > 0 and _squared(complex(u, v) - pairs[1, pair]) <= tolerance**2:
            # Near this pair, the transform is the linear map [[a, b], [c, d]].
            a, b = (h[0, 0] - u * h[2, 0]) / depth, (h[0, 1] - u * h[2, 1]) / depth
            c, d = (h[1, 0] - v * h[2, 0]) / depth, (h[1, 1] - v * h[2, 1]) / depth
            area, squeeze = a * d - b * c, _MOST_SQUEEZE + 1 / _MOST_SQUEEZE
            if a * a + b * b + c * c + d * d < squeeze * area:
                # An angle is that of a gradient, which maps by the inverse transpose.
                turned = complex(d * arm.real - c * arm.imag, a * arm.imag - b * arm.real)
                expected = turned * math.sqrt(area * _squared(arm) / _squared(turned))
                agrees[pair] = _is_alike(pairs[3, pair], expected)
    return agrees


@kernel(error_model="numpy")
def _least_squares(
    pairs: NDArray[np.complex128], chosen: NDArray[np.bool_], unknowns: int
) -> Floats:
    """With 6 unknowns it is affine. If the pairs lie on a line, it has no inliers."""
    normal = np.zeros((9, 9))
    for pair in range(len(chosen)):
        if not chosen[pair]:
            continue
        x, y, u, v = (
            pairs[0, pair].real,
            pairs[0, pair].imag,
            pairs[1, pair].real,
            pairs[1, pair].imag,
        )
        across = (x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y, u)
        down = (0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y, v)
        for row in range(unknowns):
            for column in range(9):
                normal[row, column] += across[row] * across[column] + down[row] * down[column]
    # Gauss–Jordan, since LAPACK would have to be loaded. The matrix needs no pivoting.
    for pivot in range(unknowns):
        for row in range(unknowns):
            factor = (row != pivot) * normal[row, pivot] / normal[pivot, pivot]
            for column in range(9):
                normal[row, column] -= factor * normal[pivot, column]
    transform = np.eye(3)
    for row in range(unknowns):
        transform[row // 3, row % 3] = normal[row, 8] / normal[row, row]
    return transform


@kernel()
def _is_alike(arm: complex, other: complex) -> bool:
    """Whether two complex numbers have about the same angle and size."""
    ours, theirs = _squared(arm), _squared(other)
    if max(ours, theirs) > _MOST_SIZE_ERROR**2 * min(ours, theirs):
        return False
    return (arm * other.conjugate()).real >= _LEAST_COSINE * math.sqrt(ours * theirs)


@kernel()
def _count(flags: NDArray[np.bool_]) -> int:
    count = 0
    for flag in flags:
        count += flag
    return count


@kernel()
def _squared(number: complex) -> float:
    return number.real * number.real + number.imag * number.imag
