"""What the angular radial descriptors share: eight crops of a picture, each in 4 × 8 cells.

Comparing a query with the best crop allows for position and size (Springmann, 2014, chapter 11).
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors.overlays import cell_layer
from findsight.descriptors.region_layouts import angular_radial_cells
from findsight.descriptors.vectors import Variant, VectorDescriptor

RINGS, ANGLES = 4, 8
CELLS = RINGS * ANGLES
CROPS = 8

Crop = tuple[slice, slice]

_WHOLE, _BOUNDING_BOX, _SHIFTED, _NARROWED = [0], [1], [2, 3, 4, 5], [6, 7]
_SHIFTED_SIDE = 0.85
_NARROWED_SIDE = 0.7
_MIRRORED = (ANGLES // 2 - 1 - np.arange(ANGLES)) % ANGLES


class Partitioned(VectorDescriptor):
    """Vectors are (RINGS, ANGLES, numbers) when unflattened. Crops stand in for moved queries."""

    tolerates = frozenset({"mirror", "rotation"})

    def placements(self, drawing: Drawing, tolerance: Tolerance) -> Iterator[Drawing]:
        yield drawing


def crops_of(content: NDArray[np.bool_]) -> list[Crop]:
    """The whole, the bounding box of `content`, four corners, an upright and a wide middle."""
    height, width = content.shape

    def span(size: int, length: float, place: float) -> slice:
        pixels = max(1, round(size * length))
        start = round((size - pixels) * place)
        return slice(start, start + pixels)

    def occupied(axis: int) -> slice:
        is_used = np.asarray(content.any(axis=1 - axis))
        return slice(int(is_used.argmax()), len(is_used) - int(is_used[::-1].argmax()))

    return [
        (slice(None), slice(None)),
        (occupied(0), occupied(1)),
        *(
            (span(height, _SHIFTED_SIDE, y), span(width, _SHIFTED_SIDE, x))
            for y in (0, 1)
            for x in (0, 1)
        ),
        (slice(None), span(width, _NARROWED_SIDE, 0.5)),
        (span(height, _NARROWED_SIDE, 0.5), slice(None)),
    ]


def picture_crops(tolerance: Tolerance) -> list[int]:
    """Which of a picture's crops may match."""
    return query_crops(tolerance) + _SHIFTED * tolerance.position + _NARROWED * tolerance.size


def query_crops(tolerance: Tolerance) -> list[int]:
    """A bounding box forgets both position and size, so it takes both switches."""
    return _WHOLE + _BOUNDING_BOX * (tolerance.position and tolerance.size)


def poses(variant: Variant, *, mirror: bool, rotation: bool) -> list[Variant]:
    """`variant`, whose axis 1 is the angle, mirrored and turned by whole sectors as allowed."""
    weights = np.broadcast_to(variant.weights, variant.vector.shape)
    orders = [np.arange(ANGLES), _MIRRORED][: 1 + mirror]
    turned = [np.roll(order, turn) for order in orders for turn in range(ANGLES if rotation else 1)]
    return [Variant(variant.vector[:, order], weights[:, order]) for order in turned]


def partition_layer(
    shape: tuple[int, ...], crop: Crop, agreement: NDArray[np.float32]
) -> Image.Image:
    cells = np.full(shape, -1, np.intp)
    cells[crop] = angular_radial_cells(*cells[crop].shape)
    return cell_layer(cells, agreement)
