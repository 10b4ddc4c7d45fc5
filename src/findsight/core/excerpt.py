"""As much of a shot or a sound file as descriptors need, however long it is."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

SOUND_RATE = 16_000
FRAME_SIDE = 96


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Of a long span, a few stretches one after the other. What was not asked for is empty."""

    sound: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))  # mono
    # Grey and square, whatever the video's shape, each with its time in seconds.
    frames: NDArray[np.uint8] = field(
        default_factory=lambda: np.zeros((0, FRAME_SIDE, FRAME_SIDE), np.uint8)
    )
    times: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
