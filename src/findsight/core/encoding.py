"""What a picture encoder makes of one picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

MOST_PATCHES = 196  # of a model that keeps a picture's shape

_MOST_ASPECT = 8


@dataclass(frozen=True, eq=False)
class Encoding:
    """The result of one forward pass. All arrays are float32.

    `embedding` has shape (dimensions,) and unit length. `layers` maps the number of a layer,
    counted from 0, to the patch tokens that enter it: shape (rows, columns, dimensions), each
    token with zero mean and unit variance.
    """

    embedding: np.ndarray
    layers: dict[int, np.ndarray]


def grid_for(size: tuple[int, int], patches: int = MOST_PATCHES) -> tuple[int, int]:
    """The rows and columns of at most so many `patches`, in about the shape of a picture."""
    aspect = min(max(size) / min(size), _MOST_ASPECT)
    short = max(1, round((patches / aspect) ** 0.5))
    long = min(patches // short, round(short * aspect * 1.1))
    return (short, long) if size[0] >= size[1] else (long, short)
