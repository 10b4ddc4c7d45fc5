"""A sketch as the encoder is shown it: square, black on white, and always in the same pen."""

from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.drawing import Drawing
from findsight.descriptors.edges import centre_lines

_SIDE = 224
_PEN = 5  # pixels of a `Drawing`


class Redrawn(NamedTuple):
    image: Image.Image
    ink: NDArray[np.float32]  # (224, 224), from 0 to 1


@lru_cache(maxsize=16)  # each descriptor asks, for each pose of the query
def redrawn(lines: Drawing) -> Redrawn:
    """The canvas is squeezed as pictures are, and the pen applied after that, so it stays round."""
    centres = centre_lines(lines.ink)
    rows, columns = np.nonzero(centres)
    height, width = centres.shape
    paper = np.ones((2 * _SIDE, 2 * _SIDE), np.uint8)
    paper[(2 * rows + 1) * _SIDE // height, (2 * columns + 1) * _SIDE // width] = 0
    distances = cv2.distanceTransform(paper, cv2.DIST_L2, 3)
    large = np.clip((_PEN + 1) / 2 - distances, 0, 1)
    ink = shrunk(large, _SIDE)
    return Redrawn(Image.fromarray((255 - 255 * ink).astype(np.uint8)).convert("RGB"), ink)


def silhouette(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    """What the lines enclose, though they have gaps: 1 between lines both ways, ½ one way."""
    drawn = ink > 0.3
    between = (
        np.logical_or.accumulate(drawn, axis)
        & np.flip(np.logical_or.accumulate(np.flip(drawn, axis), axis), axis)
        for axis in (0, 1)
    )
    return np.asarray(np.add(*between, dtype=np.float32) / 2, np.float32)


def shrunk(values: NDArray[Any], side: int) -> NDArray[np.float32]:
    """The means of side × side equal areas."""
    small = cv2.resize(values.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32)


def ink_weights(ink: NDArray[np.float32], side: int) -> NDArray[np.float32]:
    """How much each of side × side patches counts. The floor keeps their sum above 0."""
    return np.sqrt(shrunk(ink, side)) + np.float32(1e-12)
