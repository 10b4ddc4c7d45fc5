"""Finding faces with MTCNN (Zhang et al. 2016): three small networks, each checking the last.

The weights are those of the package `mtcnn`, whose code is never imported. Nothing here can tell
one person from another.
"""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import joblib
import numpy as np
from PIL import Image

from findsight.core.boxes import Box, Size
from findsight.core.errors import ModelError
from findsight.encoders.checkpoint import PinnedFile
from findsight.encoders.runtime import Model, Node, Settings, compile_graph, ops, ov
from findsight.encoders.transformer import constant

# Each network's file, the side of what it looks at, and the pooling after its first layers.
_NETWORKS = (
    (PinnedFile("pnet.lz4", 27_119, "7f70cdedf5abd8be"), -1, (2,)),
    (PinnedFile("rnet.lz4", 401_659, "9d7b5450e874a458"), 24, (3, 3)),
    (PinnedFile("onet.lz4", 1_557_637, "ddccb65e057a3cba"), 48, (3, 3, 2)),
)
_THRESHOLDS = 0.6, 0.7, 0.95
_CELL, _STRIDE = 12, 2  # of the first network
_SMALLEST_FACE = 20  # pixels
_SHRINK = 0.709
_MOST_CANDIDATES = 2000
_BATCH = 32


class FaceFinder:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._networks = []
        for file, side, pools in _NETWORKS:
            if problem := file.problem(folder):  # first, since the file is a pickle
                raise ModelError(problem)
            graph = _graph(iter(joblib.load(folder / file.name)), side, pools)
            self._networks.append(compile_graph(graph, Settings("float32")))

    def find(self, image: Image.Image, size: Size) -> list[Box]:
        """From left to right, with boxes for a picture of `size`."""
        pixels = np.asarray(image.convert("RGB"))
        boxes = self._propose(pixels)
        for stage in (1, 2):
            if not len(boxes):
                return []
            boxes = self._check(pixels, boxes, stage)
        corners = boxes.reshape(-1, 2, 2) * np.divide(size, image.size)
        return sorted(Box.around(pair).clipped(size) for pair in corners)

    def _propose(self, pixels: np.ndarray) -> np.ndarray:
        """Rows of left, top, right and bottom, from a pyramid of ever smaller copies."""
        boxes, chances = [np.empty((0, 4))], [np.empty(0)]
        size, zoom, level = np.array(pixels.shape[1::-1]), _CELL / _SMALLEST_FACE, pixels
        while size.min() * zoom >= _CELL:
            seen = np.ceil(size * zoom).astype(int)
            level = cv2.resize(level, tuple(seen), interpolation=cv2.INTER_AREA)
            shifts, verdicts = self._networks[0](level[None]).to_tuple()
            rows, columns = np.nonzero(verdicts[0, 1] > _THRESHOLDS[0])
            cells = np.column_stack([columns, rows] * 2) * _STRIDE + [0, 0, _CELL, _CELL]
            kept = _distinct(cells, chance := verdicts[0, 1, rows, columns], 0.5)
            shifted = cells + _CELL * shifts[0][:, rows, columns].T
            boxes.append((shifted * np.tile(size / seen, 2))[kept])
            chances.append(chance[kept])
            zoom *= _SHRINK
        found = np.concatenate(boxes)
        return found[_distinct(found, np.concatenate(chances), 0.7)]

    def _check(self, pixels: np.ndarray, boxes: np.ndarray, stage: int) -> np.ndarray:
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1, keepdims=True).clip(2)
        side = _NETWORKS[stage][1]
        cuts = np.zeros((_BATCH * math.ceil(len(boxes) / _BATCH), side, side, 3), np.uint8)
        for cut, centre, span in zip(cuts, centres, sides.round().astype(int), strict=False):
            square = cv2.getRectSubPix(pixels, (span[0], span[0]), tuple(centre))
            cut[:] = cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA)
        batches = np.split(cuts, len(cuts) // _BATCH)
        outputs = zip(*(self._networks[stage](batch).to_tuple() for batch in batches), strict=True)
        shifts, verdicts = (np.concatenate(output)[: len(boxes)] for output in outputs)
        passed = verdicts[:, 1] > _THRESHOLDS[stage]
        moved = (np.hstack([centres - sides / 2, centres + sides / 2]) + sides * shifts)[passed]
        return np.asarray(moved[_distinct(moved, verdicts[passed, 1], 0.7, nested=stage == 2)])


def _distinct(
    boxes: np.ndarray, chances: np.ndarray, overlap: float, *, nested: bool = False
) -> list[int]:
    """Non-maximum suppression. `nested` measures against the smaller box, not the union."""
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    rest = np.argsort(-chances)[: 4 * _MOST_CANDIDATES]
    kept: list[int] = []
    while len(rest) and len(kept) < _MOST_CANDIDATES:
        best, rest = rest[0], rest[1:]
        kept.append(best)
        low = np.maximum(boxes[best, :2], boxes[rest, :2])
        shared = (np.minimum(boxes[best, 2:], boxes[rest, 2:]) - low).clip(0).prod(axis=1)
        union = areas[best] + areas[rest] - shared
        rest = rest[shared <= overlap * (np.minimum(areas[best], areas[rest]) if nested else union)]
    return kept


def _graph(tensors: Iterator[np.ndarray], side: int, pools: tuple[int, ...]) -> Model:
    """RGB bytes → shifts of the box's sides, and the probabilities of no face and of a face."""
    pixels = ops.parameter([_BATCH if side > 0 else 1, side, side, 3], np.uint8)
    x = ops.transpose(ops.convert(pixels, np.float32), constant([0, 3, 1, 2], np.int64))
    x = ops.multiply(ops.subtract(x, constant(127.5)), constant(1 / 128))
    heads: list[Node] = []
    poolings = iter(pools)
    for kernel in tensors:
        bias = next(tensors)
        if kernel.ndim == 2:  # a dense layer is a convolution as large as its input
            _, channels, rows, columns = x.output(0).shape
            kernel = kernel.reshape(columns, rows, channels, -1).swapaxes(0, 1)
        y = ops.convolution(
            x, constant(kernel.transpose(3, 2, 0, 1)), [1, 1], [0, 0], [0, 0], [1, 1]
        )
        y = ops.add(y, constant(bias.reshape(1, -1, 1, 1)))
        if heads or len(bias) == 4:
            heads.append(y if side < 0 else ops.squeeze(y, constant([2, 3], np.int64)))
            continue
        x = ops.prelu(y, constant(next(tensors).reshape(1, -1, 1, 1)))
        if pool := next(poolings, None):
            x = ops.max_pool(x, [2, 2], [1, 1], [0, 0], [0, 0], [pool, pool], "ceil").output(0)
    return ov.Model([heads[0], ops.softmax(heads[-1], 1)], [pixels])
