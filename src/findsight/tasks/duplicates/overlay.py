"""One picture laid on another at some resolution: how to fit it better, and what is left over."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from findsight.tasks.duplicates.sheets import Polygon, Pose, Sheet, moved, scale_of

_POINTS = 2000  # the steepest, on which the fit rests
_STEPS = 12
_SETTLED, _LOST = 0.05, 8  # the length of a step, in pixels
_BLUR = 0.9
_CELL = 4  # pixels
_TONES = 32


class Residue(NamedTuple):
    """A mean for each small window, of the pictures' difference d and of the contrast c of both."""

    gaps: NDArray[Any]  # d²
    detail: NDArray[Any]  # c²
    imbalance: NDArray[Any]  # c × d, which is large where one has more contrast than the other
    inner: NDArray[np.bool_]  # whether it is out of reach of the edge of the common part
    tone_shift: float  # the mean change of grey level that was allowed for


class Overlay:
    """`other` in the frame of `own`, where they have the polygon `common` in common."""

    def __init__(self, own: Sheet, other: Sheet, pose: Pose, common: Polygon, side: float) -> None:
        self._own, self._to_own = own.reduced(side)
        self._other, self._to_other = other.reduced(max(self._own.shape) / scale_of(pose))
        self._warp = self._to_other @ pose @ np.linalg.inv(self._to_own)
        self._mask: NDArray[Any] = np.zeros(self._own.shape, np.uint8)
        cv2.fillConvexPoly(self._mask, np.rint(moved(common, self._to_own)).astype(np.int32), 1)
        self._mask = cv2.erode(self._mask, np.ones((7, 7)), borderValue=0)

    @property
    def is_empty(self) -> bool:
        return cv2.countNonZero(self._mask) < 200

    def refine(self) -> Pose:
        """Fit an affine map and a change of tone, by Gauss-Newton steps (Lucas and Kanade)."""
        own, other = _smooth(self._own), _smooth(self._other)
        across, down = (cv2.Sobel(own, -1, *o, ksize=1, scale=0.5) for o in ((1, 0), (0, 1)))
        steepness = (cv2.magnitude(across, down) * self._mask).ravel()
        least = np.quantile(steepness[::7], max(0, 1 - _POINTS / steepness.size))
        chosen = np.flatnonzero(steepness > least)
        chosen = chosen[:: 1 + len(chosen) // (2 * _POINTS)]
        if len(chosen) > 20:
            y, x = np.divmod(chosen, own.shape[1])
            points = np.stack([x, y, np.ones(len(x))])
            slopes = np.vstack([across.take(chosen) * points, down.take(chosen) * points])
            self._descend(other, points, slopes, own.take(chosen))
        return np.asarray(np.linalg.inv(self._to_other) @ self._warp @ self._to_own, np.float64)

    def _descend(
        self, other: NDArray[Any], points: NDArray[Any], slopes: NDArray[Any], wanted: NDArray[Any]
    ) -> None:
        wanted = wanted - wanted.mean()
        columns = np.vstack([slopes, points[2], wanted, wanted**2])
        weighted = columns
        for _ in range(_STEPS):
            x, y = (self._warp[:2] @ points).astype(np.float32)[:, None]
            seen = cv2.remap(other, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]
            errors = (seen - seen.mean()) * (_spread(wanted) / _spread(seen)) - wanted
            normal = weighted @ columns.T
            step = np.linalg.solve(
                normal + np.diag(1e-6 * normal.diagonal() + 1e-9), weighted @ errors
            )
            change = step[:6].reshape(2, 3)
            stride = np.abs(change @ points).max()
            if stride > _LOST:
                break
            self._warp = self._warp @ np.vstack([np.eye(2, 3) - change, [0, 0, 1]])
            if stride < _SETTLED:
                break
            left = np.abs(errors - step @ columns)  # what has moved must not pull the rest along
            weighted = columns / (1 + (left / (3 * left.mean() + 1e-6)) ** 2)

    def residue(self) -> Residue:
        """What differs, where tone, sharpness and slow changes of light do not count."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = self._own.shape[::-1]
        laid = cv2.warpAffine(self._other, self._warp[:2], size, None, flags, cv2.BORDER_REPLICATE)
        *pair, tone_shift = _in_one_tone(self._own, laid, self._mask)
        first, second = map(_smooth, pair)
        mask = self._mask.astype(np.float32)
        mean = (first + second) / 2
        gaps, bends = (first - second) * mask, cv2.Laplacian(mean, -1) * mask
        sharper = np.einsum("ij,ij", gaps, bends) / (np.einsum("ij,ij", bends, bends) + 1)
        gaps = cv2.scaleAdd(bends, -float(sharper), gaps)
        gaps, detail = (image - cv2.blur(image, (9, 9)) for image in (gaps, mean))
        gaps *= mask
        cover = _windows(mask)
        inner = cv2.erode(cover, np.ones((3, 3)), borderValue=0) > 0.99
        maps = _windows(gaps * gaps), _windows(detail * detail), _windows(gaps * detail)
        gaps, detail, imbalance, inner = (values[cover > 0.7] for values in (*maps, inner))
        return Residue(gaps.clip(0), detail.clip(0), imbalance, inner, tone_shift)


def _smooth(pixels: NDArray[Any]) -> NDArray[Any]:
    return cv2.GaussianBlur(pixels.astype(np.float32), (5, 5), _BLUR)


def _spread(values: NDArray[Any]) -> float:
    return float(cv2.meanStdDev(values)[1].item()) + 1e-6


def _windows(values: NDArray[Any]) -> NDArray[Any]:
    """Means over two by two cells."""
    height, width = (side // _CELL for side in values.shape)
    whole = values[: height * _CELL, : width * _CELL]
    return cv2.blur(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), (2, 2))


def _in_one_tone(first: NDArray[Any], second: NDArray[Any], mask: NDArray[Any]) -> list[Any]:
    """Clipped highlights cannot be brought back, so the one that predicts better is changed."""
    step = 1 + int(np.sqrt(mask.size / 5000))
    inside = mask[::step, ::step] > 0
    samples = first[::step, ::step][inside], second[::step, ::step][inside]
    (forth, error), (back, other_error) = _tone_curve(*samples), _tone_curve(*samples[::-1])
    shift = float(cv2.absdiff(*(np.sort(levels, kind="stable") for levels in samples)).mean())
    if error <= other_error:
        return [cv2.LUT(first, forth), second, shift]
    return [first, cv2.LUT(second, back), shift]


def _tone_curve(source: NDArray[Any], target: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """The rising curve from one picture's grey levels to the other's, and what it leaves."""
    bins = source // (256 // _TONES)
    counts = np.bincount(bins)
    used = counts >= min(8, counts.max())
    given, wanted = (np.bincount(bins, levels)[used] / counts[used] for levels in (source, target))
    # Beyond the levels that were sampled, it goes on with a slope of 1.
    shifts = np.interp(np.arange(256), given, np.maximum.accumulate(wanted) - given)
    curve = (np.arange(256) + shifts).clip(0, 255).astype(np.float32)
    return curve, _spread(curve[source] - target) / _spread(target)
