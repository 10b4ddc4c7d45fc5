"""MPEG-7's edge histogram: five kinds of edge in each cell of a 4 × 4 grid.

Won, Park and Park (2002), who also add the global and semi-global histograms.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from findsight.core.drawing import Drawing, fitted_size
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.distances import Floats
from findsight.descriptors.edges import EDGE_SIDE
from findsight.descriptors.overlays import cell_layer, line_layer, matching_cells
from findsight.descriptors.vectors import Variant, VectorDescriptor, VectorOptions, VectorProbe

_GRID = 4
_CELLS = _GRID * _GRID
_KINDS = 5  # vertical, horizontal, 45°, 135° and without direction
_BLOCKS = 1100
_THRESHOLD = 11
_GLOBAL_WEIGHT = 5
_ROOT = math.sqrt(2)
_FILTERS = np.array(  # over the quarters of a block, row by row
    [[1, -1, 1, -1], [1, 1, -1, -1], [_ROOT, 0, 0, -_ROOT], [0, _ROOT, -_ROOT, 0], [2, -2, -2, 2]]
)
_LEVELS = np.array(  # the share of blocks that each three-bit code stands for, in ISO/IEC 15938-3
    [
        [0.010867, 0.057915, 0.099526, 0.144849, 0.195573, 0.260504, 0.358031, 0.530128],
        [0.012266, 0.069934, 0.125879, 0.182307, 0.243396, 0.314563, 0.411728, 0.564319],
        [0.004193, 0.025852, 0.046860, 0.068519, 0.093286, 0.123490, 0.161505, 0.228960],
        [0.004174, 0.025924, 0.046232, 0.067163, 0.089655, 0.115391, 0.151904, 0.217745],
        [0.006778, 0.051667, 0.108650, 0.166257, 0.224226, 0.285691, 0.356375, 0.450972],
    ],
    np.float32,
)
_NUMBERS = np.arange(_CELLS).reshape(_GRID, _GRID)
_SQUARES = [_NUMBERS[y : y + 2, x : x + 2] for y, x in ((0, 0), (0, 2), (2, 0), (2, 2), (1, 1))]
_GROUPS = np.array([*_NUMBERS.T, *_NUMBERS, *map(np.ravel, _SQUARES)])  # the 13 semi-global ones
_STROKES = ((0, 1), (1, 0), (0.7, -0.7), (0.7, 0.7), (0.2, 0))  # how each kind is illustrated


@dataclass(frozen=True, kw_only=True)
class EdgeHistogramOptions(VectorOptions):
    extended: bool = True  # with the global and semi-global histograms: 150 bins in place of 80


class EdgeHistogram(VectorDescriptor):
    name = "edge_histogram"
    label = "Edge directions"
    dtype = "u1"
    shape = (_CELLS, _KINDS)
    answers: ClassVar = {"sketch": 0, "example": 0}
    Options = EdgeHistogramOptions

    def describe(self, picture: Picture) -> NDArray[Any]:
        return _quantised(_histograms(_block_kinds(picture.image)))

    def export(self, rows: NDArray[Any]) -> Floats:
        return np.asarray(_LEVELS[np.arange(_KINDS), rows])

    def vectors(self, rows: NDArray[Any], context: Context) -> Floats:
        bins = self.export(rows)
        if context.options.extended:
            means = bins.mean(axis=1, keepdims=True), bins[:, _GROUPS].mean(axis=2)
            bins = np.concatenate([bins, *means], axis=1)
        return bins.reshape(len(rows), -1)

    def weights(self, context: Context) -> NDArray[Any] | float:
        extended = np.repeat([1] * _CELLS + [_GLOBAL_WEIGHT] + [1] * len(_GROUPS), _KINDS)
        return extended if context.options.extended else 1

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        shares = _histograms(_block_kinds(Image.fromarray(drawing.pixels[..., 3])))
        known = Image.fromarray(drawing.known.astype(np.float32))
        weights = np.array(known.resize((_GRID, _GRID), Image.Resampling.BOX)).ravel()
        if context.tolerance.blank == "unknown":
            weights *= shares.any(axis=1)
        if context.options.extended:  # a mean of cells is as unknown as the least known of them
            weights = np.concatenate([weights, [weights.min()], weights[_GROUPS].min(axis=1)])
        return [Variant(self.vectors(_quantised(shares)[None], context)[0], weights.repeat(_KINDS))]

    def illustrate(
        self, probe: VectorProbe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        width, height = fitted_size(image.size, EDGE_SIDE)
        _, agreement = matching_cells(self, probe, row, _KINDS)
        cells = _NUMBERS[np.ix_(*(np.arange(side) * _GRID // side for side in (height, width)))]
        return {
            "Edges": line_layer(_strokes(_block_kinds(image), width, height)),
            "Partitions": cell_layer(cells, agreement[:_CELLS]),
        }


def _block_kinds(image: Image.Image) -> NDArray[np.intp]:
    """The kind of edge in each of about _BLOCKS square blocks, or −1 for none."""
    side = math.sqrt(image.width * image.height / _BLOCKS)
    across, down = (_GRID * max(1, round(length / side / _GRID)) for length in image.size)
    means = np.asarray(image.convert("F").resize((2 * across, 2 * down), Image.Resampling.BOX))
    quarters = means.reshape(down, 2, across, 2).swapaxes(1, 2).reshape(down, across, 4)
    strengths = np.abs(quarters @ _FILTERS.T)
    return np.where(strengths.max(axis=2) >= _THRESHOLD, strengths.argmax(axis=2), -1)


def _histograms(kinds: NDArray[np.intp]) -> Floats:
    by_cell = kinds.reshape(_GRID, kinds.shape[0] // _GRID, _GRID, -1, 1) == np.arange(_KINDS)
    return np.asarray(by_cell.mean(axis=(1, 3)), np.float32).reshape(_CELLS, _KINDS)


def _quantised(shares: Floats) -> NDArray[np.uint8]:
    return np.asarray(np.abs(shares[..., None] - _LEVELS).argmin(axis=-1), np.uint8)


def _strokes(kinds: NDArray[np.intp], width: int, height: int) -> NDArray[np.bool_]:
    """A short line in each block, along its edge."""
    draw = ImageDraw.Draw(canvas := Image.new("1", (width, height)))
    block = np.array([width, height]) / kinds.shape[::-1]
    for y, x in np.argwhere(kinds >= 0):
        centre, reach = block * (x + 0.5, y + 0.5), block * _STROKES[kinds[y, x]] * 0.4
        draw.line([*(centre - reach), *(centre + reach)], 1)
    return np.asarray(canvas.convert("L")) > 0
