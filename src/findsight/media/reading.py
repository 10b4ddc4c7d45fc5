"""Read a picture file: its fields, and a preview of each page."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from pkgutil import resolve_name

from PIL import Image

from findsight.core.annotations import Annotation
from findsight.core.boxes import Size
from findsight.core.errors import InputError, LimitError, NotFoundError, UnreadableError
from findsight.core.fields import Fields
from findsight.core.items import Item
from findsight.media.decoders.base import Decoder, Source
from findsight.media.faults import decoding
from findsight.media.formats import HEAD_BYTES, sniff
from findsight.media.isolation.calling import isolated
from findsight.media.isolation.child import carry_on
from findsight.media.limits import MAX_PAGES
from findsight.media.metadata.layers import overlay
from findsight.media.metadata.values import tidy
from findsight.media.pictures import PREVIEW, Fit, Picture

# Named, not imported: most of them load a large library.
_DECODERS = {
    "avif": "common:Avif",
    "bmp": "common:Bmp",
    "dicom": "dicom:Dicom",
    "gif": "common:Gif",
    "heic": "heic:Heic",
    "jpeg": "jpeg:Jpeg",
    "jpeg2000": "jpeg2000:Jpeg2000",
    "jxl": "jxl:JpegXl",
    "netpbm": "common:Netpbm",
    "pdf": "pdf:Pdf",
    "png": "png:Png",
    "psd": "psd:Psd",
    "raw": "raw:open_raw",
    "tiff": "tiff:Tiff",
    "webp": "common:WebP",
}


@dataclass(frozen=True)
class Page:
    """A preview, and the full size of what it shows, upright."""

    preview: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Reading:
    fields: Fields
    pages: list[Page]


@isolated
def read(source: bytes | Path, name: str, *, patient_fields: bool = False) -> Reading:
    """Decode a file once, at reduced size. Any number of threads may call this.

    Raises UnreadableError or LimitError for the file's content, and OSError for a disk's fault.
    """
    with _opened(source, name, patient_fields=patient_fields) as decoder:
        if decoder.page_count > MAX_PAGES:
            raise LimitError(f"more pages than the limit of {MAX_PAGES:,}")
        pages, damage = [], []
        for picture in _previews(decoder):
            pages.append(Page(picture.jpeg(), *picture.size))
            damage.append(picture.damage)
        facts = tidy(
            format=decoder.source.format,
            width=pages[0].width,
            height=pages[0].height,
            pages=len(pages) if len(pages) > 1 else None,
            damage=damage,
        )
        return Reading(overlay(decoder.fields(), facts), pages)


@isolated
def read_first(source: bytes | Path, name: str) -> tuple[Picture, Fields]:
    """The first page at the size of a preview, and the embedded metadata."""
    with _opened(source, name) as decoder:
        return decoder.picture(0, PREVIEW), decoder.fields()


def decode_item(item: Item, fit: Fit) -> Picture:
    """From its file: a picture, a page, or the keyframe of a shot."""
    if item.moment is None:
        return decode_page(item.file, item.file.name, (item.page or 1) - 1, fit)
    from findsight.media.video.sampling import picture_at

    return picture_at(item.file, item.moment, fit)


@isolated
def decode_page(source: bytes | Path, name: str, page: int, fit: Fit) -> Picture:
    with _opened(source, name) as decoder:
        if not 0 <= page < decoder.page_count:
            raise NotFoundError(f"no page {page + 1}: the file has {decoder.page_count}")
        return decoder.picture(page, fit)


@isolated
def text_layer(path: Path, page: int, size: Size) -> list[Annotation]:
    """The lines of a PDF's page, counted from 0, with boxes for a picture of `size`."""
    from findsight.media.decoders.pdf import Pdf

    with _opened(path, path.name) as decoder:
        return decoder.text(page, size) if isinstance(decoder, Pdf) else []


@isolated
def claimed_size(data: bytes) -> Size:
    """From the header of one of the web's formats."""
    with decoding("picture"), Image.open(BytesIO(data)) as image:
        return image.size


def _previews(decoder: Decoder) -> Iterator[Picture]:
    first = decoder.picture(0, PREVIEW)
    yield first
    for page in range(1, decoder.page_count):
        carry_on()
        try:
            with decoding("page"):
                picture = decoder.picture(page, PREVIEW)
        except InputError as error:  # a blank stands in, so that later pages keep their numbers
            blank = Image.new("RGB", first.pixels.size, "white")
            picture = Picture(blank, first.size, f"page {page + 1}: {error}")
        yield picture


@contextmanager
def _opened(source: bytes | Path, name: str, *, patient_fields: bool = False) -> Iterator[Decoder]:
    with BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        head = file.read(HEAD_BYTES)
        file.seek(0)
        found = sniff(head, name)
        if found in ("video", "audio"):
            raise UnreadableError(f"{found}, not a still picture")
        if found is None:
            raise UnreadableError("not a picture in a known format" if head else "an empty file")
        open_decoder = resolve_name(f"findsight.media.decoders.{_DECODERS[found]}")
        with (
            decoding(f"{found.upper()} file"),
            closing(open_decoder(Source(source, file, found, patient_fields))) as decoder,
        ):
            yield decoder
