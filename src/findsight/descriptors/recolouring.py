"""How well a painting explains a picture once its colours may be corrected.

People misjudge colours, but they misjudge each one the same way wherever they use it. So the
painting's colours are refitted to the picture by ridge regression, and two things count: how far
they had to move, and what share of the picture's variance is still unexplained.

The regression is linear in the picture, so all poses of a painting take one matrix product. Its
factors are whole numbers, which BLAS sums exactly, wherever in a batch a picture stands.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.distances import Floats
from findsight.descriptors.flat_colours import FlatColours, canvas_shares, laid_on_grid
from findsight.descriptors.products import serial_product

LARGEST_VALUE = 64  # of a channel of a grid, either way

# Squared colour differences, about as in CIELAB.
_FORGIVEN = 150  # a colour error that anyone makes
_GROSS = 6000  # the lower, the sooner a colour is too wrong for matching outlines to excuse
_NOISE = 5
_BACKGROUND_CONTRAST = 1000

_RIDGE = 0.05
_ROUGHNESS = 0.02  # what the residual itself costs, beside the colour error
_TELLING = 0.3  # an unexplained share below which outlines hardly match by chance
_LEAST_UNEXPLAINED = 0.03
_MOST_CONTRAST = 6  # times the painting's own variance: flat paint explains no edges
_POSE_COST = 8
_LEAST_IN_FRAME = 0.6  # of the paint, for a pose to be tried

_BLOCK = 150_000  # products worked on at once: they stay in the processor's cache


class Stencils(NamedTuple):
    """A painting in several poses over a grid.

    A channel's `patterns` give its mean, its product with the painting, and the corrections of the
    colours along the regression's eigenvectors.
    """

    poses: NDArray[np.float64]  # (poses, 3): shifts down and across, and scale
    weights: NDArray[np.float64]  # (poses, cells): how much each cell counts, adding up to 1
    patterns: Floats  # (3, (2 + colours) × poses, cells + 1); the last column is an offset
    units: Floats  # (2 + colours, poses): what 1 stands for in each pattern
    terms: (
        Floats  # (2, colours, poses): from squared corrections to error, and to what they explain
    )
    costs: Floats  # (poses, 1): factors, from 1 for a painting that has not moved
    area: float  # the share of the canvas that is painted
    variance: float  # of its colours


def stencils_of(painting: FlatColours, poses: NDArray[np.float64], side: int) -> Stencils:
    """For grids of side × side cells, in the colour space of `painting`."""
    cover, paint = laid_on_grid(painting, poses, side)
    in_frame = cover.sum(axis=(1, 2)) / poses[:, 2] ** 2
    kept = in_frame >= _LEAST_IN_FRAME * in_frame.max()
    poses, cover = poses[kept], cover[kept] + 1e-12
    painted = paint[kept].swapaxes(0, 1) / cover.sum(axis=1)
    cover /= cover.sum(axis=(1, 2), keepdims=True)
    weights = cover.sum(axis=1)
    mixtures = cover / weights[:, None]

    shares = canvas_shares(painting) + 1e-9
    importance = np.sqrt(shares)  # a small patch counts for more than its area
    if painting.has_background:
        importance[-1] = 1e-3 * importance[:-1].sum()
    root = np.sqrt(importance / importance.sum())
    values, vectors = np.linalg.eigh(mixtures @ cover.swapaxes(1, 2) / np.outer(root, root))
    corrections = (vectors.swapaxes(1, 2) / root) @ cover / (values + _RIDGE)[..., None]

    patterns = np.zeros((3, 2 + len(root), len(poses), side**2 + 1))
    patterns[:, 0, :, :-1] = weights
    patterns[:, 1, :, :-1] = -2 * weights * painted
    patterns[:, 1, :, -1] = (weights * painted**2).sum(axis=2)
    patterns[:, 2:, :, :-1] = corrections.swapaxes(0, 1)
    patterns[:, 2:, :, -1] = -np.einsum("pkc,xpc->xkp", corrections, painted)
    patterns[..., -1] /= LARGEST_VALUE
    # Float32 holds whole numbers up to 2**24.
    room = 2**24 / LARGEST_VALUE - patterns.shape[3]
    units = np.abs(patterns).sum(axis=3).max(axis=0) / room + 1e-15
    terms = units[2:] ** 2 * np.array([np.ones_like(values.T), values.T + 2 * _RIDGE])

    spread = np.square(painting.colours - np.average(painting.colours, 0, shares)).sum(axis=1)
    variance = np.average(spread, 0, shares) + _BACKGROUND_CONTRAST * painting.has_background
    moved = poses[:, 0] ** 2 + poses[:, 1] ** 2 + (np.log(poses[:, 2]) / 2) ** 2
    return Stencils(
        poses,
        np.rint(weights * 2**32) / 2**32,
        np.rint(patterns / units[..., None]).astype(np.float32).reshape(3, -1, side**2 + 1),
        units.astype(np.float32),
        terms.astype(np.float32),
        np.exp(_POSE_COST * moved[:, None]).astype(np.float32),
        float(shares.sum()),
        float(variance),
    )


def misfits(stencils: Stencils, grids: NDArray[np.int8]) -> Floats:
    """Of `grids` (count, 3, cells) in each pose: (poses, count). The painting itself has 0."""
    found = np.empty((len(stencils.poses), len(grids)), np.float32)
    step = max(1, _BLOCK // (3 * stencils.units.size))
    for start in range(0, len(grids), step):
        block = slice(start, start + step)
        found[:, block] = _misfit(stencils, *_regress(stencils, grids[block]))
    found *= stencils.costs
    found -= _misfit(stencils, 0, 0, stencils.variance)
    return np.maximum(found, 0, out=found)


def _regress(stencils: Stencils, grids: NDArray[np.int8]) -> tuple[Floats, Floats, Floats]:
    """The colour error, the residual and the picture's variance under the paint: (poses, count)."""
    channels = np.empty((3, grids.shape[2] + 1, len(grids)), np.float32)
    channels[:, :-1] = grids.transpose(1, 2, 0)
    channels[:, -1] = LARGEST_VALUE
    products = serial_product(stencils.patterns, channels)
    products = products.reshape(3, *stencils.units.shape, -1)
    squares = np.einsum("xcn,xcn->cn", channels, channels)[:-1]
    energy = serial_product(stencils.weights, squares.astype(np.float64)).astype(np.float32)

    np.square(products[:, 0], out=products[:, 0])
    np.square(products[:, 2:], out=products[:, 2:])
    sums = products[0]
    sums += products[1]
    sums += products[2]
    units = stencils.units[..., None]
    # Python's sum keeps one order, where NumPy's depends on the shape.
    error, explained = (np.asarray(sum(sums[2:] * terms[..., None])) for terms in stencils.terms)
    residual = energy + sums[1] * units[1] - explained
    return error, np.maximum(residual, 0), np.maximum(energy - sums[0] * units[0] ** 2, 0)


def _misfit(stencils: Stencils, error: Any, residual: Any, variance: Any) -> Any:
    """The colour error, discounted where the outlines match, and more so for a larger painting."""
    most = _MOST_CONTRAST * stencils.variance + 1e-3
    claimed = variance * most / (variance + most)
    unexplained = (residual + _NOISE) / (claimed + _NOISE) + _LEAST_UNEXPLAINED
    discount = np.exp(-stencils.area * np.log(1 + np.square(_TELLING / unexplained)))
    return (error + _ROUGHNESS * residual + _FORGIVEN) * discount + error * error / _GROSS
