"""A painting as a few flat colours, each with the area that it covers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors.colour_spaces import Colours, to_lab

MOST_COLOURS = 8

_SAMPLES = 48  # along each side of the painted part
_NEGLIGIBLE = 1  # a gain in mean squared ΔE that is not worth a further colour
_ROUNDS = 3


class FlatColours(NamedTuple):
    """The canvas is cut into cells at `rows` and `columns`, which are shares of its sides."""

    colours: Colours  # (colours, 3) CIELAB
    cover: NDArray[np.float32]  # (colours, height, width): how much of each cell a colour covers
    rows: NDArray[np.float64]  # (height + 1,)
    columns: NDArray[np.float64]  # (width + 1,)
    has_background: bool = False  # if so, the last colour stands for any plain one


def of_painting(patches: Drawing, *, with_background: bool) -> FlatColours:
    """`with_background` takes what is known and unpainted as one more area."""
    paint = patches.pixels[..., 3] * patches.known
    in_use = patches.known if with_background else paint > 0
    rows, columns = _cuts(in_use.any(axis=1)), _cuts(in_use.any(axis=0))
    lab = to_lab(_sampled(patches.pixels, paint, rows, columns))
    opacity = _cell_means(paint, rows, columns) / 255
    colours, cover = _quantised(lab, opacity)
    blank = _cell_means(patches.known, rows, columns) - opacity
    if has_background := bool(with_background and blank.mean() > 0.01):
        colours = np.concatenate([colours, np.array([[60, 0, 0]], np.float32)])
        cover = np.concatenate([cover, np.maximum(blank, 0)[None]])
    height, width = paint.shape
    return FlatColours(colours, cover, rows / height, columns / width, has_background)


def of_picture(lab: Colours) -> FlatColours:
    """A small picture (height, width, 3) as if it had been painted."""
    rows, columns = (np.linspace(0, 1, size + 1) for size in lab.shape[:2])
    return FlatColours(*_quantised(lab, np.ones(lab.shape[:2], np.float32)), rows, columns)


def _cuts(in_use: NDArray[Any]) -> NDArray[np.intp]:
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
    paint: NDArray[np.uint8],
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
) -> NDArray[np.uint8]:
    """The sRGB of each cell's most opaque pixel. A mean would invent colours along the borders."""
    ranks = paint.astype(np.int32) << 22 | np.arange(paint.size, dtype=np.int32).reshape(
        paint.shape
    )
    ranks = ranks[: rows[-1], : columns[-1]]
    for axis, cuts in ((1, columns), (0, rows)):
        ranks = np.maximum.reduceat(ranks, cuts[:-1], axis)
    return pixels.reshape(-1, 4)[ranks & (1 << 22) - 1, :3]


def _quantised(lab: Colours, opacity: NDArray[np.float32]) -> tuple[Colours, NDArray[np.float32]]:
    """k-means, started from the colours that would otherwise be served worst."""
    points, weights = lab.reshape(-1, 3), opacity.ravel() / max(opacity.sum(), 1e-9)

    def gaps_to(colours: Colours) -> NDArray[np.float32]:
        lengths = np.square(colours).sum(axis=1)[:, None] + np.square(points).sum(axis=1)
        return np.asarray(lengths - 2 * colours @ points.T)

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
