"""Tell ink from its ground, on a screen or on paper. Ink is (height, width), from 0 to 255."""

from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from findsight.media.pages import Pixels, find_page, rectified, without_lines

_FAINTEST = 10  # levels of 255; with nothing stronger, a canvas is blank
_SAMPLE_SIDE = 128
_FLAT_TONES = 6
_PHOTO_SIDE = 1344
_WIDEST_PEN = 1 / 18  # of the longer side
_PAGE_MARGIN = 0.015  # what is left of the table and the page's own shadow lies within this
_DARK = 0.45  # of the paper's brightness: a filled shape or the table, seldom a shadow
_SPECK = 1 / 120  # of the longer side


def ink_of(pixels: Pixels) -> Pixels:
    """From RGB or RGBA. For a photo of a page, the result has the shape of the page."""
    colours = _opaque(pixels) if pixels.shape[2] == 4 else pixels
    sample = _sample(colours)
    if not _is_flat(sample):
        photo = _reduced(colours)
        page = find_page(photo, may_be_darker=True)
        return _ink_on_paper(photo) if page is None else _ink_on_page(rectified(photo, page))
    ground = _ground(sample)
    if int(ground.min()) + _FAINTEST < sample.min(axis=2).max():
        # Evenly lit, a page on a plain table differs from a light shape only in being drawn on.
        page = find_page(photo := _reduced(colours), may_be_darker=False)
        if page is not None and (ink := _ink_on_page(rectified(photo, page))).any():
            return ink
    return _ink_on_canvas(colours, ground)


def _opaque(pixels: Pixels) -> Pixels:
    """On a ground against which the drawing shows."""
    colours, alpha = cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), cv2.extractChannel(pixels, 3)
    if alpha.min() == 255:
        return np.asarray(colours, np.uint8)
    sample = _sample(pixels)
    if (is_solid := sample[..., 3] > 250).mean() > 0.75:  # a sheet with transparent margins
        ground = np.median(sample[is_solid][:, :3], axis=0).tolist()
    else:  # beside any darker colour, white is an eraser or a filling
        darkest = reduce(cv2.min, cv2.split(colours))
        is_white = not ((darkest < 200) & (alpha > alpha.max() // 2)).any()
        ground = [0 if is_white else 255] * 3
    opacity = cv2.merge([alpha] * 3)
    behind = cv2.multiply(cv2.bitwise_not(opacity), np.array([*ground, 0.0]), scale=1 / 255)
    return np.asarray(cv2.add(cv2.multiply(colours, opacity, scale=1 / 255), behind), np.uint8)


def _sample(pixels: Pixels) -> Pixels:
    """Single pixels on a grid, which keep their noise."""
    step = -(-max(pixels.shape[:2]) // _SAMPLE_SIDE)
    return np.ascontiguousarray(pixels[::step, ::step])


def _is_flat(sample: Pixels) -> bool:
    """Whether nearly all that lies between lines has one of a few exact tones, as on a screen."""
    grey = cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY)
    is_smooth = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < 24
    counts = np.sort(np.bincount(grey[is_smooth], minlength=256))
    return bool(counts[-_FLAT_TONES:].sum() >= 0.93 * counts.sum())


def _ground(sample: Pixels) -> Pixels:
    """The colour that has most of the area and of the rim. In doubt, the lighter one."""
    grey = cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY)
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    area, edge = (np.bincount(part.ravel(), minlength=256) / part.size for part in (grey, rim))
    tone = (np.sqrt(area * (edge + 0.05)) * np.linspace(1, 2.5, 256)).argmax()
    ground: Pixels = sample.reshape(-1, 3)[(grey == tone).argmax()]
    return ground


def _ink_on_canvas(colours: Pixels, ground: Pixels) -> Pixels:
    difference = cv2.absdiff(colours, np.array([*ground, 0], np.float64))
    ink = np.asarray(reduce(cv2.max, cv2.split(difference)), np.uint8)
    sample, strongest = _sample(ink), int(ink.max())
    faint = sample[sample < _FAINTEST]
    noise = 3 * float(np.median(faint)) if faint.size else 0
    if strongest < _FAINTEST + noise:
        return np.zeros_like(ink)
    levels = np.interp(np.arange(256), [noise, strongest], [0, 255]).round().astype(np.uint8)
    return np.asarray(cv2.LUT(ink, levels), np.uint8)


def _reduced(colours: Pixels) -> Pixels:
    if (factor := -(-max(colours.shape) // _PHOTO_SIDE)) == 1:
        return colours
    size = [max(1, side // factor) for side in colours.shape[1::-1]]
    return np.asarray(cv2.resize(colours, size, interpolation=cv2.INTER_AREA), np.uint8)


def _ink_on_page(page: Pixels) -> Pixels:
    margin = min(round(max(page.shape) * _PAGE_MARGIN) + 1, (min(page.shape[:2]) - 1) // 2)
    height, width = page.shape[:2]
    return np.pad(_ink_on_paper(page[margin : height - margin, margin : width - margin]), margin)


def _ink_on_paper(photo: Pixels) -> Pixels:
    """How much darker than the paper around it each pixel is, in its darkest channel."""
    side = max(photo.shape)
    smooth = np.asarray(cv2.GaussianBlur(photo, (0, 0), max(0.6, side / 1000)), np.uint8)
    if _has_light_lines(smooth):
        smooth = ~smooth
    paper, is_table = _bare_paper(smooth)
    darkness = np.asarray(reduce(cv2.max, cv2.split(cv2.subtract(paper, smooth))), np.float32)
    # The paper's estimate rides on the peaks of the noise, so blank paper is a little dark.
    low, middle = np.percentile(darkness[::3, ::3], [10, 50])
    noise = max((middle - low) / 1.28, 0.7)
    darkness -= middle
    darkness[is_table] = 0
    # A line rises steeply from the paper, which the trough between two lights does not.
    rise = darkness - cv2.erode(darkness, np.ones((max(5, side // 150),) * 2, np.uint8))
    is_sharp = np.minimum(darkness, rise) > max(7 * noise, _FAINTEST)
    is_ink = _marks(darkness > 3 * noise, is_sharp, side * _SPECK)
    if not is_ink.any():
        return np.zeros(is_ink.shape, np.uint8)
    contrast = darkness[is_ink] / np.maximum(reduce(cv2.max, cv2.split(paper))[is_ink], 1)
    ink = np.zeros(is_ink.shape, np.uint8)
    ink[is_ink] = np.interp(contrast / np.percentile(contrast, 85), [0.15, 0.85], [0, 255])
    return ink


def _has_light_lines(photo: Pixels) -> bool:
    """Like chalk on a board."""
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    small = _sample(np.asarray(grey, np.uint8))
    ground = cv2.resize(cv2.medianBlur(small, 21), grey.shape[::-1])
    lighter, darker = cv2.subtract(grey, ground), cv2.subtract(ground, grey)
    return cv2.norm(lighter) > 1.5 * cv2.norm(darker)


def _bare_paper(photo: Pixels) -> tuple[Pixels, NDArray[np.bool_]]:
    """The photo without its drawing, and where it shows something much darker than paper."""
    paper = without_lines(photo, max(5, round(max(photo.shape) * _WIDEST_PEN)))
    usual = np.percentile(_sample(paper), 60, axis=(0, 1))
    grey = cv2.cvtColor(paper, cv2.COLOR_RGB2GRAY)
    is_dark = grey < _DARK * usual.mean()
    if not is_dark.any():
        return paper, is_dark
    outside = np.pad(is_dark, 1, constant_values=True).astype(np.uint8)
    cv2.floodFill(outside, None, (0, 0), (2,))
    is_filled = (
        cv2.dilate((outside[1:-1, 1:-1] == 1).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    )
    paper[is_filled] = usual
    return paper, (outside[1:-1, 1:-1] == 2) & (grey < _DARK / 2 * usual.mean())


def _marks(weak: NDArray[np.bool_], strong: NDArray[np.bool_], speck: float) -> NDArray[np.bool_]:
    """The connected parts of `weak` that are somewhere `strong`, and longer than a speck."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(weak.astype(np.uint8))
    is_mark = np.bincount(labels[strong], minlength=count) > 2
    is_mark &= boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) > speck
    return np.asarray(is_mark[labels.astype(np.intp)] & weak)
