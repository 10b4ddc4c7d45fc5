"""Whether two previews show one picture.

Edits leave small differences everywhere. Another shot, page or screen leaves a large one somewhere,
so the worst window decides. Most pairs fail while they are still small.
"""

from typing import NamedTuple

import cv2
import numpy as np

from findsight.tasks.duplicates.overlay import Overlay, Residue
from findsight.tasks.duplicates.sheets import (
    Polygon,
    Pose,
    Sheet,
    area_of,
    intersection,
    moved,
    scale_of,
)

HOPELESS = 1.5  # the misfit at which comparing stops; up to 1 is a copy

_SIDES = 72, 180, 600  # of a square as large as the common part, in pixels; the last is not fitted
_LEAST_SHARES = 0.12, 0.5  # that the common part has of the larger picture, and of the smaller
_NOISE = 8  # grey levels added to the contrast that a difference is held against
_MOST_OVERALL = 0.35
_MOST_LOCAL = 0.25, 0.6  # for pictures that are otherwise the same, and for any
_GRAIN, _VISIBLE = 0.15, 3  # the contrast of a window of paper, and of one with something on it
_MOSTLY = 0.88
_VIVID = 30  # chroma


class Verdict(NamedTuple):
    misfit: float
    pose: Pose = np.eye(3)  # from the first picture to the second
    contents: tuple[float, float] = (1, 1)  # the share of each that is no border
    retoned: bool = False

    def reversed(self) -> "Verdict":
        return self._replace(pose=np.linalg.inv(self.pose), contents=self.contents[::-1])


DIFFERENT = Verdict(np.inf)


def compare(own: Sheet, other: Sheet, pose: Pose | None) -> Verdict:
    """`pose` need only be roughly right. Without one, frame is laid on frame."""
    pose = np.diag([*(other.extent / own.extent), 1]) if pose is None else pose
    if _common(own, other, pose) is None:
        return DIFFERENT
    if scale_of(pose) * other.side < own.side:  # the coarser of the two sets the resolution
        return _compare(other, own, np.linalg.inv(pose)).reversed()
    return _compare(own, other, pose)


def _compare(own: Sheet, other: Sheet, pose: Pose) -> Verdict:
    for side in _SIDES:
        if (common := _common(own, other, pose)) is None:
            return DIFFERENT
        overlay = Overlay(own, other, pose, common, side / np.sqrt(area_of(common)))
        if overlay.is_empty:
            return DIFFERENT
        is_last = side == _SIDES[-1]
        pose = pose if is_last else overlay.refine()
        residue = overlay.residue()
        if (misfit := _misfit(residue)) > HOPELESS:
            return DIFFERENT
    assert common is not None
    mine, theirs = _chromas(own, other, pose, common)
    if _is_bare(residue) or _hues_clash(mine, theirs):
        return DIFFERENT
    first, second = (area_of(sheet.outline) / area_of(sheet.frame) for sheet in (own, other))
    recoloured = max(abs(np.mean(mine - theirs)), abs(np.mean(abs(mine) - abs(theirs))) / 1.5)
    return Verdict(misfit, pose, (first, second), bool(max(residue.tone_shift, recoloured) > 4))


def _common(own: Sheet, other: Sheet, pose: Pose) -> Polygon | None:
    """The part of `own` that both show, if that is enough of each."""
    if not all(1 / 16 < stretch < 16 for stretch in np.linalg.svd(pose[:2, :2])[1]):
        return None
    laid = moved(other.outline, np.linalg.inv(pose))
    common = intersection(own.outline, laid)
    shares = sorted(area_of(common) / area_of(outline) for outline in (own.outline, laid))
    return common if np.all(np.greater(shares, _LEAST_SHARES)) else None


def _misfit(residue: Residue) -> float:
    gaps, detail = residue.gaps, residue.detail
    if not len(gaps):
        return np.inf
    overall = np.sqrt(gaps.sum() / (detail.sum() + 1e-6))
    worst = (np.sqrt(gaps) / (np.sqrt(detail) + _NOISE)).max()
    allowed = min(_MOST_LOCAL[0] + 2 * overall, _MOST_LOCAL[1])
    # A strong change of tone clips one colour after another, which no curve of greys follows.
    allowed += min(residue.tone_shift / 150, 0.35)
    return float(max(overall / _MOST_OVERALL, worst / allowed))


def _is_bare(residue: Residue) -> bool:
    """Nearly blank pictures prove nothing by agreeing, least of all if each has its own grain."""
    maps = residue.gaps, residue.detail, residue.imbalance
    gaps, detail, imbalance = (values[residue.inner] for values in maps)
    blank = detail < _VISIBLE**2
    if np.count_nonzero(~blank) < 8:
        return True
    if blank.mean() < _MOSTLY:
        return False
    shared = np.median((detail - gaps / 4)[blank])  # the covariance of the two
    fainter = np.median((detail + gaps / 4 - abs(imbalance))[blank])  # the lesser variance
    return bool(fainter > _GRAIN**2 and shared < 0.3 * fainter)


def _chromas(own: Sheet, other: Sheet, pose: Pose, common: Polygon) -> list[np.ndarray]:
    """Of each picture at the same points, as complex numbers whose angle is the hue."""
    corner, end = common.min(axis=0), common.max(axis=0)
    points = corner + (end - corner) * (np.indices((24, 24)).reshape(2, -1).T + 1) / 25
    samples = []
    for sheet, to_sheet in (own, np.eye(3)), (other, pose):
        places = moved(points, sheet.to_pixels(sheet.colours) @ to_sheet)[None]
        seen = cv2.remap(sheet.colours, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        samples.append((seen[0, :, 1:] - 128.0) @ [1, 1j])
    return samples


def _hues_clash(first: np.ndarray, second: np.ndarray) -> bool:
    """The same thing in another colour is no copy. A sepia or blue print is."""
    for chroma in first, second:
        if 8 < np.median(abs(chroma)) < 50 and abs(chroma.sum()) > 0.95 * abs(chroma).sum():
            return False
    vivid = np.minimum(abs(first), abs(second)) > _VIVID
    return bool(np.mean(vivid & (abs(np.angle(first * second.conj())) > np.radians(50))) > 0.03)
