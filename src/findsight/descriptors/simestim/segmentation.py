"""Mean-shift segmentation (Comaniciu and Meer, 1997), with its preset for undersegmentation."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.colour_spaces import Colours

Labels = NDArray[np.intp]
Mask = NDArray[np.bool_]

_RADIUS = 0.4  # of a colour window, times the root of the colours' total variance
_LEAST_RADIUS = 4
_LEAST_SUPPORT = 0.01  # of a palette colour: 400 of 200 × 200 pixels
_LEAST_COMPONENT = 10  # pixels
_STARTS = 25
_SETTLED = 0.1  # a shift below which the window has reached its mode
_MOST_SHIFTS = 30
_MOST_COLOURS = 40
_BLOCK = np.ones((3, 3), np.uint8)


def segment(luv: Colours, present: Mask) -> Labels:
    """Number the connected areas of one colour in `luv` (height, width, 3). Absent pixels: -1."""
    if not present.any():
        return np.full(present.shape, -1)
    radius = max(_RADIUS * float(np.sqrt(luv[present].var(axis=0).sum())), _LEAST_RADIUS)
    gaps = _squared_gaps(_palette(luv, present, radius), luv.reshape(-1, 3).T)
    gaps = gaps.reshape(-1, *present.shape)
    colours = _dissolved(_allocated(gaps, present, radius), gaps)
    return _components(colours)


def _palette(luv: Colours, present: Mask, radius: float) -> Colours:
    """The modes of the colours, densest first, that also hold together in the picture."""
    random = np.random.default_rng(0)  # anew for each picture, so that it always gives the same
    support = _LEAST_SUPPORT * present.sum()
    channels, smoothed = np.ascontiguousarray(luv.reshape(-1, 3).T), cv2.blur(luv, (3, 3))
    left, palette = present.copy(), []
    for _ in range(_MOST_COLOURS):
        places = np.flatnonzero(left)
        if len(places) < support:
            break
        points = channels.take(places, axis=1)
        starts = smoothed.reshape(-1, 3)[random.choice(places, _STARTS)]
        densities = np.count_nonzero(_squared_gaps(starts, points[:, ::4]) < radius**2, axis=1)
        mode, inside = _mode(starts[densities.argmax()], points, radius)
        if inside.sum() < support:
            break
        window = np.zeros(present.shape, np.uint8)
        window.flat[places[inside]] = 1
        left &= cv2.dilate(window, _BLOCK) == 0
        if cv2.connectedComponentsWithStats(window)[2][1:, cv2.CC_STAT_AREA].max() >= support:
            palette.append(mode)
    return np.array(palette or [luv[present].mean(axis=0)], np.float32)


def _mode(centre: Colours, points: Colours, radius: float) -> tuple[Colours, Mask]:
    """Where a window comes to rest among `points` (3, count), and which of them it holds."""
    for _ in range(_MOST_SHIFTS):
        inside = _squared_gaps(centre[None], points)[0] < radius**2
        mean = points @ inside.astype(np.float32) / max(np.count_nonzero(inside), 1)
        if not inside.any() or np.linalg.norm(mean - centre) < _SETTLED:
            break
        centre = mean
    return centre, inside


def _allocated(gaps: Colours, present: Mask, radius: float) -> Labels:
    """Each pixel's palette colour, from its squared `gaps` (colours, height, width) to them."""
    nearest = np.where(present, gaps.argmin(axis=0), -1)
    colours = np.where(gaps.min(axis=0) < radius**2, nearest, -1)
    for colour, gap in enumerate(gaps):
        # A window of twice the volume takes in only what touches the colour's own pixels.
        beside = cv2.dilate((colours == colour).astype(np.uint8), _BLOCK) > 0
        colours[beside & present & (colours < 0) & (gap < (2 ** (1 / 3) * radius) ** 2)] = colour
    return np.where(colours < 0, nearest, colours)


def _dissolved(colours: Labels, gaps: Colours) -> Labels:
    """With small components given, from their rims inwards, to the majority around each pixel."""
    components = _components(colours) + 1
    loose = (np.bincount(components.ravel()) < _LEAST_COMPONENT)[components] & (colours >= 0)
    firm = np.pad(np.where(loose, -1, colours), 1, constant_values=-1)
    rows, columns = np.nonzero(loose)
    while len(rows):
        around = np.array(
            [firm[rows + down, columns + across] for down, across in np.ndindex(3, 3)]
        )
        votes = (around == np.arange(len(gaps))[:, None, None]).sum(axis=1)
        if not (reached := votes.any(axis=0)).any():
            break
        closeness = 1 / (2 + gaps[:, rows, columns])  # breaks ties
        winners = (votes + closeness).argmax(axis=0)
        firm[rows[reached] + 1, columns[reached] + 1] = winners[reached]
        rows, columns = rows[~reached], columns[~reached]
    return np.where(firm[1:-1, 1:-1] < 0, colours, firm[1:-1, 1:-1])


def _components(colours: Labels) -> Labels:
    labels, total = np.full(colours.shape, -1), 0
    for colour in range(colours.max() + 1):
        count, numbers = cv2.connectedComponents((colours == colour).astype(np.uint8))
        np.add(numbers, total - 1, out=labels, where=numbers > 0)
        total += count - 1
    return labels


def _squared_gaps(centres: Colours, points: NDArray[Any]) -> Colours:
    """From `centres` (count, 3) to `points` (3, many): (count, many)."""
    return np.asarray(sum(np.square(points[n] - centres[:, n, None]) for n in range(3)))
