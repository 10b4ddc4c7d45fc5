"""A drawing as descriptors receive it, and how loosely it is to be matched."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LONGER_SIDE = 448


@dataclass(frozen=True, eq=False)
class Drawing:
    """Lines or colour patches on a canvas of any shape, whose longer side is LONGER_SIDE."""

    pixels: NDArray[np.uint8]  # (height, width, 4) sRGB; alpha is ink or paint, and lines are black
    known: NDArray[np.bool_]  # (height, width); False where nothing is said, not even "blank"

    @property
    def ink(self) -> NDArray[np.float32]:
        """How much of each pixel is drawn on, from 0 to 1."""
        return self.pixels[..., 3].astype(np.float32) / np.float32(255)


def fitted_size(size: Sequence[float], longer_side: int = LONGER_SIDE) -> tuple[int, int]:
    """A width and height in the same proportion as `size`, with this longer side."""
    width, height = (max(1, round(side / max(size) * longer_side)) for side in size)
    return width, height
