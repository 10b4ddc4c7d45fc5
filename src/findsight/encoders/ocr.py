"""Reading the text in a picture with PP-OCR: one model finds the lines, and another spells them.

The models are those that ship in the package `rapidocr`, whose code is never imported.
"""

import math
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from findsight.core.annotations import Annotation
from findsight.core.boxes import Box, Size
from findsight.core.errors import ModelError
from findsight.encoders.runtime import Settings, compile_graph, read_graph

_FINDER, _SPELLER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_LEAST_SIDE, _MOST_SIDE = 480, 1280  # the longer one, as the finder sees it
_INK, _LINE_INK = 0.3, 0.5  # probabilities: of a pixel, and the mean of a line
_UNCLIP = 1.6
_MOST_LINES = 1000
_HEIGHT, _MOST_WIDTH, _WIDTH_STEP, _STRIDE = 48, 3200, 80, 8  # of a line, as the speller sees it
_SURE, _LEGIBLE = 0.9, 0.75
_SURE_OF_A_SCRAP = 0.97  # windows and wheels pass for one or two letters

Words = list[tuple[str, Box]]


class TextReader:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        try:
            finder, speller = (read_graph(folder / name) for name in (_FINDER, _SPELLER))
            letters = speller.get_rt_info()["framework"]["character"].astype(str)
        except RuntimeError:
            raise ModelError(f"{folder} lacks a sound {_FINDER} or {_SPELLER}") from None
        self._alphabet = ["", *letters.removesuffix("\n").split("\n"), " "]
        self._find, self._spell = (compile_graph(g, Settings("float32")) for g in (finder, speller))

    def read(self, image: Image.Image, size: Size) -> list[Annotation]:
        """The lines from the top down, with boxes for a picture of `size`."""
        pixels = np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
        scale, lines = np.divide(size, image.size), []
        for corners in _in_reading_order(list(self._lines(pixels))):
            certainty, words = self._read_line(pixels, corners, scale)
            if certainty < _SURE:  # it may be upside down
                turned = self._read_line(pixels, np.roll(corners, 2, axis=0), scale)
                certainty, words = max((certainty, words), turned)
            letters = sum(letter.isalnum() for word, _ in words for letter in word)
            if letters > 1 and certainty >= (_LEGIBLE if letters > 2 else _SURE_OF_A_SCRAP):
                lines.append(Annotation.written([(w, box.clipped(size)) for w, box in words]))
        return lines

    def _lines(self, pixels: np.ndarray) -> Iterator[np.ndarray]:
        """Each line's corners, clockwise from the start of its top (Liao et al. 2020)."""
        size = np.array(pixels.shape[1::-1])
        zoom = np.clip(size.max(), _LEAST_SIDE, _MOST_SIDE) / size.max()
        seen = np.maximum(1, np.round(size * zoom / 32)).astype(int) * 32
        resampling = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        reduced = cv2.resize(pixels, tuple(seen), interpolation=resampling)
        ink = self._find(_as_input(reduced))[0][0, 0]
        marked = cv2.dilate((ink > _INK).astype(np.uint8), np.ones((2, 2), np.uint8))
        contours, _ = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        for contour in contours[:_MOST_LINES]:
            centre, (width, height), angle = cv2.minAreaRect(contour)
            x, y, across, down = cv2.boundingRect(contour)
            window = np.s_[y : y + down, x : x + across]
            if min(width, height) >= 3 and cv2.mean(ink[window], marked[window])[0] >= _LINE_INK:
                # The finder marks only the core of a line.
                margins = _UNCLIP * width * height / (width + height)
                corners = cv2.boxPoints((centre, (width + margins, height + margins), angle))
                yield _along_the_line(corners * size / seen)

    def _read_line(
        self, pixels: np.ndarray, corners: np.ndarray, scale: np.ndarray
    ) -> tuple[float, Words]:
        origin, along, down = corners[0], corners[1] - corners[0], corners[3] - corners[0]
        length, height = (max(1, round(math.hypot(*side))) for side in (along, down))
        placing = np.column_stack([along / length, down / height, origin])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(pixels, placing, (length, height), None, flags, cv2.BORDER_REPLICATE)
        width = min(math.ceil(_HEIGHT * length / height), _MOST_WIDTH)
        resampling = cv2.INTER_AREA if height > _HEIGHT else cv2.INTER_LINEAR
        line = _as_input(cv2.resize(cut, (width, _HEIGHT), interpolation=resampling))
        # Few widths, since each new one has its kernels compiled.
        chances = self._spell(np.pad(line, [(0, 0)] * 3 + [(0, -width % _WIDTH_STEP)]))[0][0]
        best = chances.argmax(axis=1)
        columns = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        words = []
        for is_gap, run in groupby(columns, lambda column: self._alphabet[best[column]].isspace()):
            if not is_gap:
                own = list(run)
                ends = np.clip(np.array([own[0] - 1, own[-1] + 2.5]) * _STRIDE / width, 0, 1)
                points = [(origin + end * along + side * down) for end in ends for side in (0, 1)]
                word = "".join(self._alphabet[letter] for letter in best[own])
                words.append((word, Box.around(points * scale)))
        return float(chances[columns, best[columns]].mean()) if words else 0, words


def _as_input(pixels: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None], np.float32) / 127.5 - 1


def _along_the_line(corners: np.ndarray) -> np.ndarray:
    """Clockwise `corners`, starting with the side that runs to the right, or down a tall line."""
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    first = int((sides[:, 0] / lengths).argmax())
    return np.roll(corners, -first - int(lengths[first - 1] >= 1.5 * lengths[first]), axis=0)


def _in_reading_order(lines: list[np.ndarray]) -> Iterator[np.ndarray]:
    """From the top down, and from left to right where lines are level."""
    rows: list[list[np.ndarray]] = []
    for line in sorted(lines, key=lambda corners: corners[:, 1].mean()):
        drop = (line - rows[-1][0])[:, 1].mean() if rows else math.inf
        if drop > math.dist(line[0], line[3]) / 2:
            rows.append([])
        rows[-1].append(line)
    for row in rows:
        yield from sorted(row, key=lambda corners: corners[:, 0].min())
