"""Which very building or object a picture shows, as DINOv2's class token (Oquab et al., 2024)."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.core.encoding import DINOV2
from findsight.descriptors.base import Context, LinearDescriptor, Picture, Projection
from findsight.descriptors.dinov2_statistics import statistics, unit

_UNIT = 32767
_MATCHING = 0.6  # the cosine that has the strength 1; unrelated pictures are near 0


class Instance(LinearDescriptor):
    name = "instance"
    label = "Same object"
    dtype = "<i2"
    shape = (384,)
    needs_encoder = True
    model = DINOV2
    answers: ClassVar = {"example": 0.8}

    def describe(self, picture: Picture) -> NDArray[Any]:
        assert picture.encoding is not None
        centred = unit(picture.encoding.embedding - statistics().mean_embedding)
        return np.array(np.rint(centred * _UNIT), np.int16)

    def probe_example(self, row: NDArray[Any], context: Context) -> Projection:
        return Projection(self.export(row) / (_MATCHING * _UNIT), 0)

    def export(self, rows: NDArray[Any]) -> NDArray[np.float32]:
        return rows.astype(np.float32) / np.float32(_UNIT)
