"""What a picture encoder makes of one picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

DINOV2 = "facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056"
MOST_PATCHES = 196  # into which DINOv2 cuts a picture

_MOST_ASPECT = 8


@dataclass(frozen=True, eq=False)
class Encoding:
    """The result of one forward pass. All arrays are float32.

    `embedding` has shape (dimensions,) and unit length. `layers` maps the number of a layer,
    counted from 0, to the patch tokens that enter it: shape (rows, columns, dimensions).
    SigLIP's tokens each have zero mean and unit variance.
    """

    embedding: np.ndarray
    layers: dict[int, np.ndarray]


def grid_for(size: tuple[int, int]) -> tuple[int, int]:
    """The rows and columns of DINOv2's patches, which keep about the shape of the picture."""
    aspect = min(max(size) / min(size), _MOST_ASPECT)
    short = max(1, round((MOST_PATCHES / aspect) ** 0.5))
    long = MOST_PATCHES // short
    return (short, long) if size[0] >= size[1] else (long, short)
