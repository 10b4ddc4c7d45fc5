"""MPEG-7 Color Layout: the DCT of an 8×8 icon in YCbCr (Kasutani and Yamada, 2001).

A row holds all 64 quantised coefficients of Y, Cb and Cr, in zigzag order.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.colour_spaces import to_ycbcr
from findsight.descriptors.distances import Floats
from findsight.descriptors.samples import Sample, painting_sample, picture_sample
from findsight.descriptors.vectors import Variant, VectorDescriptor, VectorOptions

Coefficients = Literal[1, 3, 6, 10, 15, 21, 28, 64]  # whole diagonals of the zigzag

_ICON = (8, 8)
_WAVES = np.cos(np.outer(np.arange(8), np.arange(8) + 0.5) * np.pi / 8) / 2
_WAVES[0] /= np.sqrt(2)
_ZIGZAG = sorted(np.ndindex(_ICON), key=lambda at: (sum(at), at[1 - sum(at) % 2]))
_DCT = np.array([np.outer(_WAVES[down], _WAVES[across]).ravel() for down, across in _ZIGZAG], "f4")

# The quantisers, as the corners of a line from coefficients to codes, which are rounded down.
_Y_DC = 8 * np.array([0, 64, 96, 160, 192, 256]), np.array([0, 8, 16, 48, 56, 64])
_C_DC = 8 * np.array([64, 96, 112, 144, 160, 192]), np.array([0, 8, 16, 48, 56, 64])
_C_AC = np.array([-256, -128, -64, 64, 128, 256]), np.array([0, 4, 8, 24, 28, 32])
_Y_AC = 2 * _C_AC[0], _C_AC[1]
_QUANTISERS = ((_Y_DC, _Y_AC), (_C_DC, _C_AC), (_C_DC, _C_AC))

_WEIGHTS = np.ones((3, 64), np.float32)
_WEIGHTS[:, :3] = [[2, 2, 2], [2, 1, 1], [4, 2, 2]]
# Those of DC, allowing for Y's steps being twice as wide.
_CELL_WEIGHTS = np.array([0.5, 2, 4], np.float32).repeat(64)


@dataclass(frozen=True, kw_only=True)
class LayoutOptions(VectorOptions):
    exponent: float = 2
    luma: Coefficients = 6
    chroma: Coefficients = 3
    compare: Literal["coefficients", "cells"] = "coefficients"  # "cells": of the decoded icon


class ColourLayout(VectorDescriptor):
    name = "colour_layout"
    label = "Colour layout (MPEG-7)"
    dtype = "|u1"
    shape = (3, 64)
    answers: ClassVar = {"example": 0, "paint": 0}
    Options = LayoutOptions

    def describe(self, picture: Picture) -> NDArray[Any]:
        return encode(_icon(picture_sample(picture.image, _ICON)))

    def vectors(self, rows: NDArray[Any], context: Context) -> NDArray[Any]:
        if context.options.compare == "cells":
            return decode(rows).reshape(len(rows), -1)
        return rows[:, _kept(context.options)]

    def weights(self, context: Context) -> Floats:
        options = context.options
        return _CELL_WEIGHTS if options.compare == "cells" else _WEIGHTS[_kept(options)]

    def distance(self, query: Floats, vectors: Floats, weights: Floats, context: Context) -> Floats:
        """The standard takes the root for each channel, and then adds them."""
        options, whole = context.options, super().distance
        if options.distance != "minkowski" or options.compare == "cells":
            return whole(query, vectors, weights, context)
        luma, chroma = options.luma, options.chroma
        y, cb, cr = (
            whole(query[channel], vectors[:, channel], weights[channel], context)
            for channel in (slice(luma), slice(luma, -chroma), slice(-chroma, None))
        )
        return y + cb + cr

    def probe_paint(self, patches: Drawing, context: Context) -> Any:
        # Every coefficient depends on every cell, so only cells can be left out as unknown.
        by_cells = replace(context, options=replace(context.options, compare="cells"))
        return super().probe_paint(patches, by_cells)

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        sample = painting_sample(drawing, context.tolerance, _ICON)
        cells = _icon(sample)
        if sample.weights.all():  # as it would be stored, so that a picture equals its own painting
            cells = decode(encode(cells)[None])[0]
        return [Variant(cells, sample.weights.ravel())]


def encode(cells: Floats) -> NDArray[np.uint8]:
    """From Y, Cb and Cr of 64 cells to six bits for each DC coefficient and five for each AC."""
    row = np.empty((3, 64), np.uint8)
    for codes, values, (dc, ac) in zip(row, np.rint(cells @ _DCT.T), _QUANTISERS, strict=True):
        codes[0] = min(np.interp(values[0], *dc), 63)
        codes[1:] = np.minimum(np.interp(values[1:], *ac), 31)
    return row


def decode(rows: NDArray[np.uint8]) -> Floats:
    """The cells that `rows` stand for: (count, 3, 64)."""
    values = np.empty(rows.shape, np.float32)
    middles = np.arange(256) + 0.5
    for channel, (dc, ac) in enumerate(_QUANTISERS):
        values[:, channel, 0] = np.interp(middles, *dc[::-1]).take(rows[:, channel, 0])
        values[:, channel, 1:] = np.interp(middles, *ac[::-1]).take(rows[:, channel, 1:])
    cells: Floats = np.einsum("ick,kj->icj", values, _DCT)
    return cells


def _icon(sample: Sample) -> Floats:
    """(3, 64), in the range of studio video: Y from 16 to 235, Cb and Cr from 16 to 240."""
    full = to_ycbcr(sample.rgb).reshape(64, 3) - (0, 128, 128)
    return np.asarray((full * (219, 224, 224) / 256 + (16, 128, 128)).T, np.float32)


def _kept(options: LayoutOptions) -> NDArray[np.bool_]:
    return np.arange(64) < np.array([[options.luma], [options.chroma], [options.chroma]])
