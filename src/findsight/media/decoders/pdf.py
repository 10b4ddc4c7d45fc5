"""PDF pages as pictures."""

import re
import threading
from contextlib import closing

import pypdfium2 as pdfium

from findsight.core.annotations import Annotation
from findsight.core.boxes import Size
from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder, Source
from findsight.media.decoders.pdf_text import lines_of
from findsight.media.limits import reserve
from findsight.media.metadata.values import tidy
from findsight.media.pictures import PREVIEW, Fit, Picture, finish

_PIXELS_PER_POINT = 300 / 72  # a page has no pixels of its own; its size is stated at 300 dpi
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?")

_pdfium_lock = threading.Lock()  # PDFium allows one call at a time, even on different files


class Pdf(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        with _pdfium_lock:
            try:
                in_memory = isinstance(source.origin, bytes)
                self._document = pdfium.PdfDocument(source.origin if in_memory else source.file)
            except pdfium.PdfiumError as error:
                if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                    raise UnreadableError("the PDF file needs a password") from error
                raise
            self.page_count = len(self._document)

    def picture(self, page: int, fit: Fit) -> Picture:
        with _pdfium_lock, closing(self._document[page]) as sheet:
            width, height = (max(1, round(side * _PIXELS_PER_POINT)) for side in sheet.get_size())
            target = fit.final((width, height))
            # Drawn at twice the size, small print and scanned halftones reduce more cleanly.
            longest = max(target) * (2 if min(target) <= PREVIEW.most else 1)
            with (
                reserve(target, bytes_per_pixel=12),
                closing(sheet.render(longest / max(sheet.get_size()))) as bitmap,
            ):
                pixels = bitmap.to_pil().resize(target)
        return finish(pixels, fit, size=(width, height))

    def text(self, page: int, size: Size) -> list[Annotation]:
        with _pdfium_lock, closing(self._document[page]) as sheet:
            return list(lines_of(sheet, size))

    def fields(self) -> Fields:
        with _pdfium_lock:
            try:
                info = self._document.get_metadata_dict()
            except UnicodeDecodeError:
                return tidy(damage="the PDF's description is not valid text")
        return tidy(
            title=info["Title"],
            caption=info["Subject"],
            creator=info["Author"].split(";"),
            tag=re.split("[,;]", info["Keywords"]),
            date=_date(info["CreationDate"]),
        )

    def close(self) -> None:
        with _pdfium_lock:
            self._document.close()


def _date(stamp: str) -> str | None:
    if not (match := _DATE.match(stamp)):
        return None
    return match.expand(r"\1-\2-\3T\4:\5:\6" if match[4] else r"\1-\2-\3")
