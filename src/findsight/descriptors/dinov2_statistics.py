"""What DINOv2 makes of photos at large, as fitted by `scripts/fit_dinov2.py`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).with_suffix(".npz")

Floats = NDArray[np.float32]


class Statistics(NamedTuple):
    mean_embedding: Floats  # (384,)
    mean_patch: Floats  # (384,), of patch tokens with unit length
    projection: Floats  # (384, bits): whitens patches, then spreads them evenly over the bits


@cache
def statistics() -> Statistics:
    with np.load(FILE) as stored:
        return Statistics(*(stored[name].astype(np.float32) for name in Statistics._fields))


def unit(vectors: NDArray[np.floating]) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
