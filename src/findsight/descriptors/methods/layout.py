"""Which shapes lie where, from the patch tokens of the encoder's middle layers.

Those layers give a drawn outline and the photographed thing much the same tokens. A query is
laid over the picture's grid in several places and sizes, and the best placement counts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.encoding import Encoding
from findsight.core.tolerance import Tolerance
from findsight.descriptors import layout_grid as grid
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.layout_grid import CELLS, SIDE, TOKEN_SIDE, WORDS, Floats
from findsight.descriptors.layout_placements import Placed, Shape, placed

if TYPE_CHECKING:
    from PIL import Image

_ESTIMATED_WORDS = 1
_SKETCH_SPAN = 0.15  # from an unrelated picture to a true match, as similarity
_EXAMPLE_SPAN = 0.4
_SHOWN_CELL = 56  # pixels


class Matcher(NamedTuple):
    placed: Placed
    unrelated: float
    span: float

    def strengths(self, rows: NDArray[np.uint8]) -> Floats:
        similarities, _ = self.placed.best_for(rows)
        return (similarities - np.float32(self.unrelated)) / np.float32(self.span)


class Probe(NamedTuple):
    exact: Matcher
    rough: Matcher


class Layout(Descriptor):
    name = "layout"
    label = "Shape"
    dtype = "|u1"
    shape = (grid.ROW_BYTES,)
    needs_encoder = True
    answers: ClassVar = {"sketch": 1, "example": 0}
    compact_size = CELLS + _ESTIMATED_WORDS * CELLS * 8

    def describe(self, picture: Picture) -> NDArray[np.uint8]:
        assert picture.encoding is not None
        return grid.row_of(grid.tokens_of(picture.encoding), grid.statistics())

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        return rows[:, : self.compact_size]

    def probe_sketch(self, lines: Drawing, context: Context) -> Probe:
        from findsight.descriptors.sketching import redrawn

        image, ink = redrawn(lines)
        shape = shape_of(context.encode([image])[0], ink, lines.known, context.tolerance)
        return _probe(shape, context.tolerance, _SKETCH_SPAN)

    def probe_example(self, row: NDArray[Any], context: Context) -> Probe:
        bits = np.unpackbits(row[CELLS:]).reshape(WORDS, SIDE, SIDE, 64)
        nothing = np.zeros((SIDE, SIDE), np.float32)
        shape = Shape(bits - np.float32(0.5), nothing + 1, nothing, nothing)
        return _probe(shape, context.tolerance, _EXAMPLE_SPAN)

    def score(self, probe: Probe, rows: NDArray[Any]) -> Floats:
        return probe.exact.strengths(rows)

    def estimate(self, probe: Probe, codes: NDArray[Any]) -> Floats:
        return probe.rough.strengths(codes)

    def illustrate(
        self, probe: Probe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        from findsight.descriptors.overlays import cell_layer

        query, _, span = probe.exact
        _, (best,) = query.best_for(row[None])
        differing = np.bitwise_count(query.codes[best] ^ grid.parts_of(row)[1]).mean(axis=0)
        cells = np.where(query.bit_weights[best] > 0, np.arange(CELLS), -1).reshape(SIDE, SIDE)
        pixels = cells.repeat(_SHOWN_CELL, axis=0).repeat(_SHOWN_CELL, axis=1)
        return {"Matching cells": cell_layer(pixels, (1 - differing / 32) / (2 * span))}


def shape_of(
    encoding: Encoding, ink: Floats, known: NDArray[np.bool_], tolerance: Tolerance
) -> Shape:
    from findsight.descriptors.sketching import shrunk, silhouette

    fitted = grid.statistics()
    values = grid.projected(grid.tokens_of(encoding), fitted.projection) - fitted.sketch_mean
    figure, said = shrunk(silhouette(ink), TOKEN_SIDE), shrunk(known, TOKEN_SIDE)
    blank = said * (1 - figure) * (tolerance.blank == "empty")
    return Shape(values, np.sqrt(shrunk(ink, TOKEN_SIDE)) + 1e-9, figure * said, blank)


def _probe(shape: Shape, tolerance: Tolerance, span: float) -> Probe:
    exact, rough = (placed(shape, tolerance, words=words) for words in (WORDS, _ESTIMATED_WORDS))
    return Probe(Matcher(exact, 0, span), Matcher(rough, 0, span))
