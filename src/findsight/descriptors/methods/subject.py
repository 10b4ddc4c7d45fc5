"""What a picture shows, as the encoder's pooled embedding (Tschannen et al., SigLIP 2, 2025)."""

from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors.base import Context, LinearDescriptor, Picture, Projection

TEXT_AXIS_FILE = Path(__file__).with_name("text_axis.npy")
SKETCH_FILE = Path(__file__).with_name("sketch_embeddings.npz")

_UNIT = 32767  # a unit vector in 16-bit integers: half the size of floats, and quick to widen

_SKETCH_SPAN = 0.28  # how far a sketch's cosine to its photo lies above that to the mean photo


class Subject(LinearDescriptor):
    name = "subject"
    label = "Subject"
    dtype = "<i2"
    shape = (768,)
    needs_encoder = True
    answers: ClassVar = {"text": 1, "example": 1, "sketch": 0.5}

    # The cosines that have the strengths 0 and 1. A good match then starts at 0.087 for words and
    # at 0.77 for pictures, which fewer than 1 in 100 unrelated pairs of photos reach.
    text_cosines = 0.01, 0.12
    picture_cosines = 0.60, 0.84

    def describe(self, picture: Picture) -> NDArray[Any]:
        assert picture.encoding is not None
        return self.quantise(picture.encoding.embedding)

    def quantise(self, embeddings: NDArray[np.float32]) -> NDArray[np.int16]:
        return np.array(np.rint(embeddings * _UNIT), np.int16)

    def axis(self) -> NDArray[np.float32]:
        return _text_axis()

    def probe_text(self, embedding: NDArray[np.float32]) -> Projection:
        return _between(embedding, *self.text_cosines)

    def probe_example(self, row: NDArray[Any], context: Context) -> Projection:
        return self.like(self.export(row))

    def probe_sketch(self, lines: Drawing, context: Context) -> Projection:
        from findsight.descriptors.sketching import redrawn

        return _sketch_projection(context.encode([redrawn(lines).image])[0].embedding)

    def export(self, rows: NDArray[Any]) -> NDArray[np.float32]:
        return rows.astype(np.float32) / np.float32(_UNIT)

    def like(self, embedding: NDArray[np.float32]) -> Projection:
        return _between(embedding, *self.picture_cosines)

    @staticmethod
    def along(direction: NDArray[np.floating], offset: float) -> Projection:
        """The probe whose strengths are `embeddings @ direction + offset`."""
        return Projection((direction / _UNIT).astype(np.float32), offset)

    def mean_photo(self) -> NDArray[np.float32]:
        return _sketch_statistics()[1]


def _sketch_projection(embedding: NDArray[np.float32]) -> Projection:
    """Most of a sketch's embedding tells how it is drawn. Keep what words could say of it."""
    sketch_mean, photo_mean, word_axes = _sketch_statistics()
    along = np.einsum("ij,j->i", word_axes, embedding - sketch_mean)
    direction = np.einsum("ij,i->j", word_axes, along)
    direction /= np.linalg.norm(direction)
    unrelated = float(direction @ photo_mean)
    return _between(direction, unrelated, unrelated + _SKETCH_SPAN)


@cache
def _sketch_statistics() -> list[NDArray[np.float32]]:
    """What `scripts/fit_layout.py` fits."""
    with np.load(SKETCH_FILE) as stored:
        return [
            stored[key].astype(np.float32) for key in ("sketch_mean", "photo_mean", "word_axes")
        ]


@cache
def _text_axis() -> NDArray[np.float32]:
    return np.array(np.load(TEXT_AXIS_FILE), np.float32)


def _between(vector: NDArray[np.float32], unrelated: float, matching: float) -> Projection:
    """The probe for which these two cosines have the strengths 0 and 1."""
    span = float(matching - unrelated)
    return Projection(vector / (span * _UNIT), -float(unrelated) / span)
