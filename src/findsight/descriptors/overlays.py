"""Transparent layers that show what a descriptor saw in a picture."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.descriptors.distances import Floats
from findsight.descriptors.vectors import VectorDescriptor, VectorProbe

_LINE = (255, 214, 0, 255)
_SHADE = (0, 0, 0, 170)  # beside each line, so that it shows on light pictures too
_AGREEMENT = (0, 200, 120)
_MOST_OPAQUE = 140


def line_layer(lines: NDArray[np.bool_]) -> Image.Image:
    pixels = np.zeros((*lines.shape, 4), np.uint8)
    pixels[cv2.dilate(lines.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = _SHADE
    pixels[lines] = _LINE
    return Image.fromarray(pixels)


def cell_layer(cells: NDArray[np.intp], agreement: Floats) -> Image.Image:
    """Outlines the numbered `cells`, and tints each by its `agreement`, 0 to 1. −1 is no cell."""
    tint = np.empty((*cells.shape, 4), np.uint8)
    tint[..., :3] = _AGREEMENT
    tint[..., 3] = np.append(agreement.clip(0, 1), 0)[cells] * _MOST_OPAQUE
    borders = np.zeros(cells.shape, np.bool_)
    borders[1:] |= cells[1:] != cells[:-1]
    borders[:, 1:] |= cells[:, 1:] != cells[:, :-1]
    return Image.alpha_composite(Image.fromarray(tint), line_layer(borders))


def matching_cells(
    descriptor: VectorDescriptor, probe: VectorProbe, row: NDArray[Any], numbers: int
) -> tuple[int, Floats]:
    """Which of the row's vectors matched, and the agreement of each cell of so many `numbers`.

    That is 1 for an equal cell, and 0 for an unlike one or one that the query says nothing about.
    """
    vectors = np.atleast_2d(descriptor.vectors(row[None], probe.context)[0]).astype(np.float32)
    if not probe.variants:
        return 0, np.zeros(vectors.shape[1] // numbers, np.float32)
    found = np.array([descriptor.distance(q, vectors, w, probe.context) for q, w in probe.variants])
    variant, best = divmod(int((found / probe.units).argmin()), len(vectors))
    query, weights, vector = (
        a.reshape(-1, numbers) for a in (*probe.variants[variant], vectors[best])
    )
    gaps = (weights * np.abs(query - vector)).sum(axis=1)
    sizes = (weights * np.maximum(np.abs(query), np.abs(vector))).sum(axis=1)
    return best, (1 - gaps / np.maximum(sizes, 1e-6)) * weights.any(axis=1)
