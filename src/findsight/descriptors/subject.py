"""What a picture shows, as the encoder's pooled embedding (Tschannen et al., SigLIP 2, 2025)."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import LinearDescriptor, Picture, Projection

_UNIT = 32767  # a unit vector in 16-bit integers: half the size of floats, and quick to widen


class Subject(LinearDescriptor):
    name = "subject"
    label = "Subject"
    dtype = "<i2"
    shape = (768,)
    needs_encoder = True
    on_by_default = True
    answers: ClassVar = {"text": 1, "example": 1}

    def describe(self, picture: Picture) -> NDArray[Any]:
        assert picture.encoding is not None
        return (picture.encoding.embedding * _UNIT).round().astype(np.int16)

    def probe_text(self, embedding: NDArray[np.float32]) -> Projection:
        return _between(embedding, 0.0, 0.13)

    def probe_example(self, row: NDArray[Any]) -> Projection:
        return _between(self.export(row), 0.5, 0.8)

    def export(self, rows: NDArray[Any]) -> NDArray[np.float32]:
        return rows.astype(np.float32) / np.float32(_UNIT)


def _between(vector: NDArray[np.float32], unrelated: float, matching: float) -> Projection:
    """The probe for which these two cosines have the strengths 0 and 1."""
    span = float(matching - unrelated)
    return Projection(vector / (span * _UNIT), -float(unrelated) / span)
