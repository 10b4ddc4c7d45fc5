"""PNG, streamed when it is large."""

from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from io import BytesIO

from PIL.ImageFile import ImageFile
from PIL.PngImagePlugin import PngImageFile

from findsight.core.fields import Fields
from findsight.media.decoders.common import STREAM_ABOVE_PIXELS, PillowDecoder
from findsight.media.limits import reserve
from findsight.media.metadata.directories import Directory
from findsight.media.metadata.embedded import embedded_fields, photoshop_resources
from findsight.media.metadata.exif import exif_directory
from findsight.media.metadata.iptc import PHOTOSHOP_RESOURCE
from findsight.media.metadata.layers import overlay
from findsight.media.metadata.values import tidy
from findsight.media.pictures import Fit, Picture

_SIGNATURE_BYTES = 8
_BIT_DEPTH_OFFSET = 24
_CHUNK_OVERHEAD = 12
_NOTES = (b"tEXt", b"zTXt", b"iTXt", b"iCCP", b"eXIf")


class Png(PillowDecoder):
    plugin = "PIL.PngImagePlugin:PngImageFile"

    def open(self) -> ImageFile:
        try:
            return super().open()
        except (ValueError, SyntaxError):  # Pillow refuses a file for one huge or broken note
            return PngImageFile(_without_notes(self.source.content()))

    def picture(self, page: int, fit: Fit) -> Picture:
        if self.size[0] * self.size[1] <= STREAM_ABOVE_PIXELS:
            return super().picture(page, fit)
        from findsight.media.decoders.streaming import stream, streaming_cost

        self.source.file.seek(_BIT_DEPTH_OFFSET)
        sample_bytes = 2 if self.source.file.read(1) == b"\x10" else 1
        pixel_bytes = sample_bytes * (1 if self.image.mode in ("1", "L", "I;16") else 4)
        rows = self.size[1] if self.image.info.get("interlace") else 1
        with reserve(self.size, bytes_per_pixel=streaming_cost(self.size, fit, pixel_bytes, rows)):
            pixels, damage = stream(self.source, fit)
            return self.finish(pixels, fit, damage)

    @cached_property
    def exif(self) -> Directory:
        block = self.image.info.get("exif")
        return exif_directory(block if isinstance(block, bytes) else self._raw_profile("exif"))

    def fields(self) -> Fields:
        info = self.image.info
        texts = tidy(
            title=info.get("Title"),
            caption=info.get("Description"),
            creator=info.get("Author"),
            rights=info.get("Copyright"),
            date=_creation_time(info.get("Creation Time", "")),
        )
        iptc = self._raw_profile("iptc")
        iptc = dict(photoshop_resources(iptc)).get(PHOTOSHOP_RESOURCE, iptc)
        xmp = info.get("xmp") if isinstance(info.get("xmp"), bytes) else self._raw_profile("xmp")
        return overlay(texts, embedded_fields(self.exif, iptc=iptc, xmp=xmp))

    def _raw_profile(self, kind: str) -> bytes:
        """ImageMagick and GIMP keep a block as text: its name, its length, then hexadecimal."""
        words = self.image.info.get(f"Raw profile type {kind}", "").split()
        try:
            return bytes.fromhex("".join(words[2:]))
        except ValueError:
            return b""


def _without_notes(content: bytes) -> BytesIO:
    kept, at = [content[:_SIGNATURE_BYTES]], _SIGNATURE_BYTES
    while at < len(content) and (kind := content[at + 4 : at + 8]) != b"IDAT":
        end = at + _CHUNK_OVERHEAD + int.from_bytes(content[at : at + 4])
        if kind not in _NOTES:
            kept.append(content[at:end])
        at = end
    return BytesIO(b"".join([*kept, content[at:]]))


def _creation_time(words: str) -> str:
    """The standard suggests the date format of email, but most writers use Exif's or ISO's."""
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(words).isoformat()
    return words
