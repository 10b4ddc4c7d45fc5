"""Which shapes lie where, from the patch tokens of the encoder's middle layers.

Those layers give a drawn outline and the photographed thing much the same tokens. A query is
laid over the picture's grid in several places and sizes, and the best placement counts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors import layout_grid as grid
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.layout_grid import CELLS, COMPACT, ROW, SIDE, TOKEN_SIDE, WORDS, Floats
from findsight.descriptors.layout_placements import COARSE, FINE, Placed, Shape, placed

if TYPE_CHECKING:
    from PIL import Image


class Scale(NamedTuple):
    """The similarities that have the strengths 0 and 1, once hubness is taken off."""

    unrelated: float
    matching: float
    hubness_cost: float

    def raised(self, by: float) -> Scale:
        return Scale(self.unrelated + by, self.matching + by, self.hubness_cost)


_SKETCH = Scale(0.005, 0.145, hubness_cost=10)
_EXAMPLE = Scale(0.05, 0.5, hubness_cost=0)
_COARSE_GAIN = 0.65  # larger cells agree more, by chance and in earnest

# More lines are more evidence. These are a single stroke's, a usual sketch's and a full canvas's.
_LEAST_EXTENT, _USUAL_EXTENT, _MOST_EXTENT = 0.04, 0.09, 0.2
_USUAL_GAIN, _GAIN_POWER = 0.76, 0.6
_CHANCE = 0.25  # how much of any further gain the best unrelated picture takes too

_MEAN_REMOVED = 0.4  # of a sketch's mean patch. One that is a single stroke has little else.

_SHOWN_CELL = 56  # pixels
_SHOWN_IN_FULL = 0.3  # the similarity of a cell


class Probe(NamedTuple):
    fine: Placed
    coarse: Placed
    scale: Scale


class Layout(Descriptor):
    name = "layout"
    label = "Shape"
    version = 2
    dtype = "|u1"
    shape = (ROW.itemsize,)
    needs_encoder = True
    answers: ClassVar = {"sketch": 1, "example": 0}
    compact_size = COMPACT.itemsize
    depth = 1800

    def describe(self, picture: Picture) -> NDArray[np.uint8]:
        assert picture.encoding is not None
        return grid.row_of(grid.tokens_of(picture.encoding), grid.statistics())

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        return rows[:, : self.compact_size]

    def probe_sketch(self, lines: Drawing, context: Context) -> Probe:
        from findsight.descriptors.sketching import ink_weights, redrawn, shrunk, silhouette

        image, ink = redrawn(lines)
        fitted, tokens = grid.statistics(), grid.tokens_of(context.encode([image])[0])
        values = grid.projected(tokens, fitted.projection) - fitted.sketch_mean
        weights = ink_weights(ink, TOKEN_SIDE)
        mean = np.einsum("wyxb,yx->wb", values, weights / weights.sum())
        values -= _MEAN_REMOVED * mean[:, None, None]
        blank = np.zeros_like(weights)
        if context.tolerance.blank == "empty":
            blank = shrunk(lines.known, TOKEN_SIDE) * (1 - shrunk(silhouette(ink), TOKEN_SIDE))
        extent = np.clip(weights.mean(), _LEAST_EXTENT, _MOST_EXTENT)
        gain = _USUAL_GAIN * float(extent / _USUAL_EXTENT) ** _GAIN_POWER
        scale = _SKETCH.raised(_CHANCE * max(gain - _USUAL_GAIN, 0))
        return _probe(Shape(values, weights, blank, gain), context.tolerance, scale)

    def probe_example(self, row: NDArray[Any], context: Context) -> Probe:
        bits = np.unpackbits(row[self.compact_size :]).reshape(WORDS, SIDE, SIDE, 64)
        everywhere = np.ones((SIDE, SIDE), np.float32)
        shape = Shape(bits.astype(np.float32) - 0.5, everywhere, np.zeros_like(everywhere))
        return _probe(shape, context.tolerance, _EXAMPLE)

    def score(self, probe: Probe, rows: NDArray[Any]) -> Floats:
        return _strengths(probe.fine, probe.scale, rows)

    def estimate(self, probe: Probe, codes: NDArray[Any]) -> Floats:
        return _strengths(probe.coarse, probe.scale, codes)

    def illustrate(
        self, probe: Probe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        from findsight.descriptors.overlays import cell_layer

        _, (best,) = probe.fine.best_for(row[None])
        codes, weights = probe.fine.codes[best], probe.fine.bit_weights[best]
        similarities = 1 - np.bitwise_count(codes ^ row.view(ROW)["fine"][0]).mean(axis=0) / 32
        cells = np.where(weights > weights.max() / 4, np.arange(CELLS), -1).reshape(SIDE, SIDE)
        pixels = cells.repeat(_SHOWN_CELL, axis=0).repeat(_SHOWN_CELL, axis=1)
        return {"Matching cells": cell_layer(pixels, similarities / _SHOWN_IN_FULL)}


def _probe(shape: Shape, tolerance: Tolerance, scale: Scale) -> Probe:
    coarse = placed(shape._replace(gain=shape.gain * _COARSE_GAIN), COARSE, tolerance)
    coarse = coarse.thinned() if tolerance.position and tolerance.size else coarse
    return Probe(placed(shape, FINE, tolerance), coarse, scale)


def _strengths(query: Placed, scale: Scale, rows: NDArray[np.uint8]) -> Floats:
    hubness = rows[:, : COMPACT.itemsize].view(COMPACT)["hubness"][:, 0]
    similarities = query.best_for(rows)[0] - scale.hubness_cost * hubness
    span = scale.matching - scale.unrelated
    return np.asarray((similarities - scale.unrelated) / span, np.float32)
