"""The text layer of a PDF page, as lines with a box for each word."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from statistics import mode

import pypdfium2 as pdfium

from findsight.core.annotations import Annotation
from findsight.core.boxes import Box, Size

MAX_LETTERS = 100_000

_HYPHENS = "\x02\ufffe\xad"  # that only divide a word at the end of a line
_WORD = re.compile(rf"[^\s\0-\x1f\ud800-\udfff{_HYPHENS}]+(?:[{_HYPHENS}]\s*\w\S*)*|\n")
_DIVISION = re.compile(rf"[{_HYPHENS}]\s*|[\0-\x1f\ud800-\udfff]")


def lines_of(page: pdfium.PdfPage, size: Size) -> Iterator[Annotation]:
    """With boxes for a picture of `size`."""
    with closing(_upright_layer(page)) as layer:
        # Letter by letter, since the whole text's positions are not those of the boxes.
        count = min(layer.count_chars(), MAX_LETTERS)
        codes = (pdfium.raw.FPDFText_GetUnicode(layer, place) for place in range(count))
        text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
        words: list[tuple[str, Box]] = []
        for match in _WORD.finditer(f"{text}\n"):
            if match[0] != "\n":
                last = match.start() + len(_DIVISION.split(match[0])[0]) - 1
                ends = [layer.get_charbox(place, loose=True) for place in (match.start(), last)]
                corners = [_pixel(page, size, *end[n : n + 2]) for end in ends for n in (0, 2)]
                words.append((_DIVISION.sub("", match[0]), Box.around(corners).clipped(size)))
            elif words:
                yield Annotation.written(words)
                words = []


def _upright_layer(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium orders lines as they are displayed, which reverses those of a sideways page."""
    layer, shown = page.get_textpage(), page.get_rotation()
    places = range(0, layer.count_chars(), 20)
    angles = [pdfium.raw.FPDFText_GetCharAngle(layer, place) for place in places]
    upright = mode([-round(math.degrees(angle) / 90) % 4 * 90 for angle in angles] or [shown])
    if upright != shown:
        layer.close()
        page.set_rotation(upright)
        layer = page.get_textpage()
        page.set_rotation(shown)
    return layer


def _pixel(page: pdfium.PdfPage, size: Size, x: float, y: float) -> tuple[int, int]:
    """PDFium allows for the page's rotation and its crop box."""
    across, down = ctypes.c_int(), ctypes.c_int()
    pdfium.raw.FPDF_PageToDevice(page, 0, 0, *size, 0, x, y, across, down)
    return across.value, down.value
