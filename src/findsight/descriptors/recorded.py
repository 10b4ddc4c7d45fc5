"""Descriptors of what happens over time, which only shots and sound files have."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.core.errors import InputError
from findsight.core.excerpt import Excerpt
from findsight.descriptors.base import Descriptor, Picture
from findsight.descriptors.calibration import SAME

_FAR = -0.4  # the strength at a very long distance


class RecordedDescriptor(Descriptor):
    """Its rows are made from the originals, and compared by their Euclidean distance."""

    tolerates = frozenset({"mirror", "rotation"})  # so that no poses are tried
    good_distance: ClassVar[float]  # at which a match is just good

    @abstractmethod
    def describe_excerpt(self, excerpt: Excerpt) -> NDArray[Any]:
        """One row, of `shape`. The excerpt holds what the descriptor `reads`, or nothing."""

    def describe(self, picture: Picture) -> NDArray[Any]:
        raise InputError(f"a still picture has no {self.name}; give a shot or a recording")

    def score(self, probe: NDArray[Any], rows: NDArray[Any]) -> NDArray[np.float32]:
        distances = np.linalg.norm(rows - probe, axis=1) / self.good_distance
        return np.asarray(_FAR + (SAME - _FAR) / (1 + distances**2), np.float32)
