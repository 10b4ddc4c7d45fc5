"""How well a painting explains a picture once its colours may be corrected.

People misjudge colours, but they misjudge each one the same way wherever they use it. So each of
the painting's colours is refitted to the picture by ridge regression, and two things count: the
share of the picture's variance that is still unexplained, and how far the colours had to move.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.flat_colours import FlatColours

Floats = NDArray[np.float32]

K = dict(
    ridge=0.01, noise=5.0, floor=0.03, contrast=4.0, forgiven=400.0, colour=0.6, pose=2.0, flat=30.0
)

_EXACT = 2**24 // 128  # float32 sums whole numbers without rounding up to 2**24
_BLOCK = 200_000  # projections worked on at once: they stay in the processor's cache


class Pose(NamedTuple):
    """Where the painting is laid on the picture. Shifts are shares of the canvas."""

    down: float = 0
    across: float = 0
    scale: float = 1


class Stencils(NamedTuple):
    """A painting in several poses over a grid, in the eigenbasis of each pose's regression."""

    weights: NDArray[np.float64]  # (poses, cells): how much each cell counts; rows add up to 1
    patterns: Floats  # (1 + colours, poses, cells), whole numbers; the first takes the mean
    units: Floats  # (1 + colours, poses, 1), from those whole numbers to projections
    pulls: Floats  # (3, colours, poses, 1): what the painted colours add to the projections
    gains: Floats  # (colours, poses, 1), from projections to refitted colours
    painted: Floats  # (3, colours, poses, 1)
    prior: float  # the ridge term of the painted colours
    variance: float  # of the painting itself
    penalties: Floats  # (poses, 1)


def laid_on_grid(painting: FlatColours, poses: Sequence[Pose], side: int) -> Floats:
    """How much of each of side × side cells each colour covers: (poses, colours, cells)."""
    down, across, scale = np.array(poses).T[..., None]
    pivots = [
        np.average((cuts[1:] + cuts[:-1]) / 2, weights=painting.cover.sum(axis=(0, other)) + 1e-9)
        for cuts, other in ((painting.rows, 2), (painting.columns, 1))
    ]
    rows = _overlaps((painting.rows - pivots[0]) * scale + pivots[0] + down, side)
    columns = _overlaps((painting.columns - pivots[1]) * scale + pivots[1] + across, side)
    cover: Floats = rows[:, None] @ painting.cover @ columns[:, None].swapaxes(2, 3)
    return cover.reshape(len(poses), len(painting.cover), -1)


def stencils_of(
    painting: FlatColours, colours: Floats, poses: Sequence[Pose], side: int
) -> Stencils:
    cover = laid_on_grid(painting, poses, side).astype(np.float64)
    areas = cover.sum(axis=(1, 2)) / np.array(poses)[:, 2] ** 2
    on_canvas = areas >= 0.6 * areas.max()
    cover, shifts = cover[on_canvas] + 1e-12, np.array(poses)[on_canvas]
    cover /= cover.sum(axis=(1, 2), keepdims=True)
    weights = cover.sum(axis=1)
    gram = (cover / weights[:, None]) @ cover.swapaxes(1, 2)

    shares = painting.cover.sum(axis=(1, 2)).astype(np.float64) + 1e-9
    shares /= shares.sum()
    importance = np.sqrt(shares)
    if painting.has_background:
        importance[-1] = 1e-3 * importance[:-1].sum()
    root = np.sqrt(importance / importance.sum())
    values, vectors = np.linalg.eigh(gram / np.outer(root, root))
    ridge = K["ridge"] * 5
    gains = 1 / np.sqrt(np.maximum(values, 0) + ridge)  # (poses, colours)
    basis = vectors.swapaxes(1, 2)
    painted = basis @ (root[:, None] * colours)  # (poses, colours, 3)
    patterns = np.concatenate([weights[:, None], gains[..., None] * (basis / root) @ cover], axis=1)
    units = np.abs(patterns).sum(axis=2, keepdims=True) / (_EXACT - side**2) + 1e-30

    def last(array: NDArray[Any]) -> Floats:
        return np.ascontiguousarray(array.T[..., None], np.float32)

    return Stencils(
        np.rint(weights * 2**32) / 2**32,
        np.ascontiguousarray(np.rint(patterns / units).swapaxes(0, 1), np.float32),
        last(units[..., 0]),
        last(ridge * gains[..., None] * painted),
        last(gains),
        last(painted),
        float(ridge * np.square(root[:, None] * colours).sum()),
        float(shares @ np.square(colours - shares @ colours).sum(axis=1))
        + 1000 * painting.has_background,
        last(K["pose"] * (shifts[:, 0] ** 2 + shifts[:, 1] ** 2 + (np.log(shifts[:, 2]) / 2) ** 2)),
    )


def misfits(stencils: Stencils, grids: NDArray[np.int8]) -> Floats:
    """Of `grids` (count, 3, cells), in each pose: (poses, count). Lower is better."""
    step = max(1, _BLOCK // (3 * stencils.units.size))
    starts = range(0, max(len(grids), 1), step)
    return np.concatenate([_misfits(stencils, grids[n : n + step]) for n in starts], axis=1)


def _misfits(stencils: Stencils, grids: NDArray[np.int8]) -> Floats:
    channels = grids.swapaxes(0, 1).astype(np.float32)
    patterns = stencils.patterns.reshape(-1, grids.shape[2])
    projections = (patterns @ channels.swapaxes(1, 2)).reshape(
        3, *stencils.units.shape[:2], len(grids)
    )
    projections *= stencils.units
    energy = (stencils.weights @ _squares(channels).T).astype(np.float32)
    means, fitted = projections[:, 0], projections[:, 1:]
    variance = np.maximum(energy - _squares(means), 0)
    fitted += stencils.pulls
    residual = np.maximum(energy + stencils.prior - sum(_squares(fitted)), 0)
    fitted *= stencils.gains
    fitted -= stencils.painted
    error = sum(_squares(fitted))
    return (
        misfit(residual - K["ridge"] * 5 * error, variance, error, stencils.variance)
        + stencils.penalties
    )


def misfit(residual, variance, error, painted_variance):
    most = K["contrast"] * painted_variance + 1e-3
    noise = K["noise"] + K["flat"] * 10 * 30 / (30 + painted_variance)
    unexplained = (np.maximum(residual, 0) + noise) / (variance * most / (variance + most) + noise)
    return np.log(unexplained + K["floor"]) + K["colour"] * np.log(error + K["forgiven"])


def _squares(channels: Floats) -> Floats:
    first, second, third = channels
    return first * first + second * second + third * third


def _overlaps(cuts: NDArray[Any], side: int) -> Floats:
    """The share of each of `side` cells that lies between two cuts: (poses, side, cuts − 1)."""
    reached = np.clip(cuts[:, None] * side - np.arange(side)[:, None], 0, 1)
    return np.diff(reached).astype(np.float32)
