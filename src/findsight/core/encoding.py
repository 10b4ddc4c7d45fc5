"""What a picture encoder makes of one picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True, eq=False)
class Encoding:
    """The result of one forward pass. All arrays are float32.

    `embedding` has shape (dimensions,) and unit length. `layers` maps the number of a layer,
    counted from 0, to the patch tokens that enter it: shape (rows, columns, dimensions), each
    token with zero mean and unit variance.
    """

    embedding: np.ndarray
    layers: dict[int, np.ndarray]
