"""Find a sheet of paper in a photo, and see it from straight above."""

from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Points = NDArray[np.float64]

_SEARCH_SIDE = 256
_WIDEST_LINE = 9  # pixels of the search picture; thinner marks are drawing, and never a page's edge
_MOST_STEEP_LINES, _MOST_FAINT_LINES = 6, 12
_STEEP = 4  # times the least step
_LEAST_AREA = 0.1  # of the photo
_MOST_TAPER = 2  # between opposite sides
_LEAST_STEP = 0.035  # in log brightness, across an edge
_DARKEST_PAGE = -0.4  # the step from a white table; a darker shape is a filled one
_LEAST_SUPPORT = 0.7  # the share of each side that must be an edge
_REACH = 3  # how many pixels to each side of an edge are compared
_FOCAL_LENGTH = 0.8  # of the longer side, as in a phone's main camera
_WITHIN = np.linspace(0.03, 0.97, 40)  # places along a side
_BEYOND = np.r_[-0.2:-0.05:5j, 1.05:1.2:5j]
_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


def find_page(photo: Pixels, *, may_be_darker: bool) -> Points | None:
    """The corners (x, y) of a page that covers the photo's centre, clockwise from the top left.

    Of all quadrilaterals of straight edges, it is the one with the longest outline across which
    brightness steps the same way. Uneven light and shadows change little about that. The photo's
    frame may stand in for one side, and corners may lie outside it.
    """
    brightness = _broad_brightness(photo)
    size = np.array(brightness.shape[::-1])
    if size.min() < 4 * _WIDEST_LINE:
        return None
    corners = _quadrilaterals(_straight_edges(brightness), size)
    if not len(corners):
        return None
    steps = _steps_across(corners, brightness, _WITHIN)
    scores = _support(corners, steps, steps > _LEAST_STEP, least_sides=3)
    if may_be_darker and scores.max() <= 0:
        is_edge = (steps < -_LEAST_STEP) & (steps > _DARKEST_PAGE)
        scores = _support(corners, steps, is_edge, least_sides=4)
    # A page's edges end at its corners, whereas a shadow's run on.
    scores *= 1 - (_steps_across(corners, brightness, _BEYOND) > _LEAST_STEP).mean(axis=(1, 2))
    if scores.max() <= 0:
        return None
    page: Points = (corners[scores.argmax()] + 0.5) * photo.shape[1::-1] / size - 0.5
    return page


def rectified(photo: Pixels, corners: Points) -> Pixels:
    """The page alone, in its true proportions (after Zhang and He, Whiteboard scanning, 2007)."""
    size = np.array(photo.shape[1::-1])
    rays = ((corners - size / 2) / (size.max() * _FOCAL_LENGTH)).astype(np.float32)
    sides = np.linalg.norm(cv2.getPerspectiveTransform(_UNIT_SQUARE, rays)[:, :2], axis=0)
    longer = min(_lengths(corners).max(), size.max())
    width, height = np.maximum(1, sides / sides.max() * longer).round().astype(int).tolist()
    target = (_UNIT_SQUARE * (width, height) - 0.5).astype(np.float32)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
    page = cv2.warpPerspective(photo, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(page, np.uint8)


def without_lines(photo: Pixels, widest: int) -> Pixels:
    """A closing. Unlike a blur, it keeps the edge of a page or of a hard shadow where it is."""
    # Without a margin, a strip of table or fading light would pass for a line along the border.
    reach = widest // 2
    padded = cv2.copyMakeBorder(photo, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((2 * reach + 1,) * 2, np.uint8))
    return np.array(closed[reach:-reach, reach:-reach], np.uint8)


def _broad_brightness(photo: Pixels) -> NDArray[np.float32]:
    """Log brightness without lines. Colour counts as dark, which sets paper off from pale wood."""
    scale = _SEARCH_SIDE / max(photo.shape)
    size = [max(1, round(side * scale)) for side in photo.shape[1::-1]]
    red, green, blue = cv2.split(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))
    grey = cv2.addWeighted(green, 0.5, cv2.min(red, blue), 0.5, 0)
    closed = without_lines(np.asarray(grey, np.uint8), _WIDEST_LINE)
    return np.log(cv2.medianBlur(closed, 5).astype(np.float32) + 16)


def _straight_edges(brightness: NDArray[np.float32]) -> list[tuple[float, float]]:
    """Distinct lines, each as the angle of its normal and its distance from the centre."""
    unit = 1000
    across, down = (cv2.Sobel(brightness * unit, cv2.CV_32F, x, 1 - x) for x in (1, 0))
    high = 3 * _LEAST_STEP * unit
    edges = cv2.Canny(across.astype(np.int16), down.astype(np.int16), high / 2, high, None, True)
    # The longest of the steep lines come first, or a table's grain could crowd them out.
    is_steep = np.hypot(across, down) > _STEEP * high
    points, centre = np.argwhere(edges)[:, ::-1], (np.array(edges.shape[::-1]) - 1) / 2
    lines: list[tuple[float, float]] = []
    for among in [is_steep] * _MOST_STEEP_LINES + [True] * _MOST_FAINT_LINES:
        found = cv2.HoughLines(
            np.where(among, edges, np.uint8(0)), 1, np.pi / 180, min(edges.shape) // 6
        )
        if found is None or not found.size:
            continue
        distance, angle = found.reshape(-1, 2)[0].tolist()
        is_near = np.abs(points @ (np.cos(angle), np.sin(angle)) - distance) < 2.5
        near, points = points[is_near], points[~is_near]
        edges[near[:, 1], near[:, 0]] = 0  # so that no other line is made of the same pixels
        line = cv2.fitLine((near - centre).astype(np.float32), cv2.DIST_HUBER, 0.5, 0.01, 0.01)
        run, rise, x, y = line.ravel().tolist()
        distance = x * rise - y * run
        lines.append((np.arctan2(-run, rise) + np.pi * (distance < 0), abs(distance)))
    return lines


def _quadrilaterals(edges: list[tuple[float, float]], size: NDArray[np.int_]) -> Points:
    """The corners of every four lines around the centre that could be a rectangle: (n, 4, 2)."""
    frame = [(turn * np.pi / 2, size[turn % 2] / 2) for turn in range(4)]
    # Clockwise, starting with whichever side faces left.
    lines = sorted([*edges, *frame], key=lambda line: (line[0] - 0.75 * np.pi) % (2 * np.pi))
    sides = np.array(list(combinations(lines, 4)))
    turns = (np.roll(sides[..., 0], -1, axis=1) - sides[..., 0]) % (2 * np.pi)
    sides = sides[(np.abs(turns - np.pi / 2) < np.pi / 4).all(axis=1)]
    pairs = np.stack([sides, np.roll(sides, -1, axis=1)], axis=2)
    normals = np.stack([np.cos(pairs[..., 0]), np.sin(pairs[..., 0])], axis=-1)
    corners = np.linalg.solve(normals, pairs[..., 1:])[..., 0] + (size - 1) / 2
    lengths = _lengths(corners)
    corners = corners[(lengths < _MOST_TAPER * np.roll(lengths, 2, axis=1)).all(axis=1)]
    outlines = corners.astype(np.float32)
    is_page = [
        cv2.isContourConvex(outline) and cv2.contourArea(outline) > _LEAST_AREA * size.prod()
        for outline in outlines
    ]
    pages: Points = corners[is_page]
    return pages


def _steps_across(
    corners: Points, brightness: NDArray[np.float32], places: Points
) -> NDArray[np.float32]:
    """Inside minus outside, at `places` along each side: (n, 4, places). NaN beyond the photo."""
    along = np.roll(corners, -1, axis=1) - corners
    inward = (along[..., ::-1] * (-1, 1) / _lengths(corners)[..., None])[:, :, None]
    points = corners[:, :, None] + along[:, :, None] * places[:, None]
    last = np.array(brightness.shape[::-1]) - 1

    def beside(reach: int) -> NDArray[np.float32]:
        x, y = np.moveaxis(np.rint(points + reach * inward).astype(int).clip(0, last), -1, 0)
        return np.asarray(brightness[y, x])

    is_seen = ((points > 0.5) & (points < last - 0.5)).all(axis=-1)
    return np.where(is_seen, beside(_REACH) - beside(-_REACH), np.float32(np.nan))


def _support(
    corners: Points, steps: NDArray[np.float32], is_edge: NDArray[np.bool_], least_sides: int
) -> Points:
    """How much of each outline is an edge, less what is not, by contrast; 0 if it is no page."""
    seen, edge = np.isfinite(steps).mean(axis=2), is_edge.mean(axis=2)
    is_page = (edge >= _LEAST_SUPPORT * seen).all(axis=1) & ((edge > 0.3).sum(1) >= least_sides)
    contrast = np.sqrt(np.where(is_edge, np.abs(steps), 0)).mean(axis=2) / np.maximum(edge, 1e-6)
    support = _lengths(corners) * contrast * (edge - 3 * (seen - edge))
    return np.where(is_page, support.sum(axis=1), 0)


def _lengths(corners: Points) -> Points:
    """Of the side from each corner to the next."""
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=-2) - corners, axis=-1))
