"""A painting as a few flat colours, each with the area that it covers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors.colour_spaces import Colours, to_lab
from findsight.descriptors.distances import Floats
from findsight.descriptors.products import serial_product

MOST_COLOURS = 8

_SAMPLES = 48  # along each side of the painted part
_NEGLIGIBLE = 1  # a gain in mean squared ΔE that is not worth a further colour
_ROUNDS = 3


class FlatColours(NamedTuple):
    """The canvas is cut into cells at `rows` and `columns`, which are shares of its sides."""

    colours: Colours  # (colours, 3) in paint space
    cover: Floats  # (colours, height, width): how much of each cell a colour covers
    paint: Floats  # (3, height, width): each cell's own colour, times its opacity
    rows: NDArray[np.float64]  # (height + 1,)
    columns: NDArray[np.float64]  # (width + 1,)
    has_background: bool = False  # if so, the last colour stands for any plain one


def to_paint_space(rgb: ArrayLike) -> Colours:
    """CIELAB about mid-grey, within ±64, with vivid colours drawn in: people paint too vividly."""
    lab = to_lab(rgb)
    lab[..., 0] = 1.25 * (lab[..., 0] - 50)
    lab[..., 1:] *= np.sqrt(30 / (15 + np.hypot(lab[..., 1:2], lab[..., 2:])))
    return lab


def of_painting(patches: Drawing, *, with_background: bool) -> FlatColours:
    """`with_background` takes what is known and unpainted as one more area."""
    alpha = patches.pixels[..., 3] * patches.known
    in_use = patches.known if with_background else alpha > 0
    rows, columns = _cuts(in_use.any(axis=1)), _cuts(in_use.any(axis=0))
    lab = to_paint_space(_sampled(patches.pixels, alpha, rows, columns))
    opacity = _cell_means(alpha, rows, columns) / np.float32(255)
    colours, cover = _quantised(lab, opacity)
    blank = _cell_means(patches.known, rows, columns) - opacity
    if has_background := bool(with_background and blank.mean() > 0.01):
        colours = np.concatenate([colours, np.zeros((1, 3), np.float32)])
        cover = np.concatenate([cover, np.maximum(blank, 0)[None]])
    height, width = alpha.shape
    paint = lab.transpose(2, 0, 1) * opacity
    return FlatColours(colours, cover, paint, rows / height, columns / width, has_background)


def of_picture(lab: Colours) -> FlatColours:
    """A small picture (height, width, 3) in paint space, as if it had been painted."""
    rows, columns = (np.linspace(0, 1, size + 1) for size in lab.shape[:2])
    colours, cover = _quantised(lab, np.ones(lab.shape[:2], np.float32))
    return FlatColours(colours, cover, lab.transpose(2, 0, 1), rows, columns)


def canvas_shares(painting: FlatColours) -> NDArray[np.float64]:
    """The share of the canvas that each colour covers."""
    return np.asarray(np.diff(painting.rows) @ painting.cover @ np.diff(painting.columns))


def laid_on_grid(
    painting: FlatColours, poses: NDArray[np.float64], side: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """`cover` and `paint` on side × side cells: (poses, colours, cells) and (poses, 3, cells).

    A pose is a shift down, a shift across, and a scale about the middle of the paint.
    """
    down, across, scale = poses.T[..., None]
    opacity = painting.cover.sum(axis=0) + 1e-9
    rows = _overlaps(painting.rows, opacity.sum(axis=1), down, scale, side)
    columns = _overlaps(painting.columns, opacity.sum(axis=0), across, scale, side)
    layers = np.concatenate([painting.cover, painting.paint])
    laid = rows[:, None] @ layers @ columns[:, None].swapaxes(2, 3)
    cells = np.asarray(laid, np.float64).reshape(len(poses), len(layers), -1)
    return cells[:, :-3], cells[:, -3:]


def _overlaps(
    cuts: NDArray[Any], opacity: Floats, shift: NDArray[Any], scale: NDArray[Any], side: int
) -> Floats:
    """How much of each of `side` cells lies between two moved cuts: (poses, side, cuts − 1)."""
    middle = np.average((cuts[1:] + cuts[:-1]) / 2, weights=opacity)
    moved = (cuts - middle) * scale + middle + shift
    reached = np.clip(moved[:, None] * side - np.arange(side)[:, None], 0, 1)
    return np.asarray(np.diff(reached), np.float32)


def _cuts(in_use: Any) -> NDArray[np.intp]:
    """Between the first and last pixel in use, so that a small painting keeps its detail."""
    first, end = in_use.argmax(), len(in_use) - in_use[::-1].argmax()
    return np.unique(np.linspace(first, end, _SAMPLES + 1).round().astype(np.intp))


def _cell_means(values: NDArray[Any], rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Colours:
    sums = values[: rows[-1], : columns[-1]]
    for axis, cuts in ((1, columns), (0, rows)):
        sums = np.add.reduceat(sums, cuts[:-1], axis, np.int32)
    return np.asarray(sums / np.outer(np.diff(rows), np.diff(columns)), np.float32)


def _sampled(
    pixels: NDArray[np.uint8],
    alpha: NDArray[np.uint8],
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
) -> NDArray[np.uint8]:
    """The sRGB of each cell's most opaque pixel. A mean would invent colours along the borders."""
    # With its place in the low bits, the largest alpha also tells where it is.
    ranks = alpha.astype(np.int32) << 22 | np.arange(alpha.size, dtype=np.int32).reshape(
        alpha.shape
    )
    ranks = ranks[: rows[-1], : columns[-1]]
    for axis, cuts in ((1, columns), (0, rows)):
        ranks = np.maximum.reduceat(ranks, cuts[:-1], axis)
    return pixels.reshape(-1, 4)[ranks & (1 << 22) - 1, :3]


def _quantised(lab: Colours, opacity: Floats) -> tuple[Colours, Floats]:
    """k-means, started from the colours that would otherwise be served worst."""
    points, weights = lab.reshape(-1, 3), opacity.ravel() / max(opacity.sum(), 1e-9)

    def gaps_to(colours: Colours) -> Floats:
        lengths = np.square(colours).sum(axis=1)[:, None] + np.square(points).sum(axis=1)
        return np.asarray(lengths - 2 * serial_product(colours, points.T))

    # Evenly spread over the paint, so that every colour of some size is among them.
    marks = np.searchsorted(np.cumsum(weights), np.linspace(0.005, 0.995, 97))
    candidates = np.unique(points.take(marks, axis=0, mode="clip"), axis=0)
    gaps = gaps_to(candidates)
    chosen = [int((gaps @ weights).argmin())]
    while len(chosen) < MOST_COLOURS:
        gains = np.maximum(gaps[chosen].min(axis=0) - gaps, 0) @ weights
        if gains.max() < _NEGLIGIBLE:
            break
        chosen.append(int(gains.argmax()))

    colours = candidates[chosen]
    for _ in range(_ROUNDS):
        members = gaps_to(colours).argmin(axis=0) == np.arange(len(colours))[:, None]
        shares = members @ weights
        colours = (members * weights) @ points / np.maximum(shares, 1e-9)[:, None]
    return colours, members.reshape(-1, *opacity.shape) * opacity
