"""JPEG, decoded at a half, a quarter or an eighth where that is enough."""

from PIL.JpegImagePlugin import JpegImageFile

from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.media.decoders.common import PillowDecoder, is_blank
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.metadata.iptc import PHOTOSHOP_RESOURCE
from findsight.media.pictures import Fit, Picture

_END_MARKER = b"\xff\xd9"
_READ_BYTES = 2**20  # each read takes the interpreter lock back from other threads


class _ForgivingJpeg(JpegImageFile):
    """Supplies a missing end marker, without Pillow's process-wide switch for that."""

    ended_early = False

    def load_read(self, read_bytes: int) -> bytes:
        data = super().load_read(_READ_BYTES)
        if data or self.ended_early:
            return data
        self.ended_early = True
        return _END_MARKER

    def _read_dpi_from_exif(self) -> None:
        """Skip a slow parse of the Exif block, for a value that is not used."""


class Jpeg(PillowDecoder):
    image: _ForgivingJpeg

    def open(self) -> _ForgivingJpeg:
        return _ForgivingJpeg(self.source.file)

    def picture(self, page: int, fit: Fit) -> Picture:
        self.image.draft(None, fit.smallest(self.size))
        return super().picture(page, fit)

    def bytes_per_pixel(self) -> float:
        reduced = 5 * (self.image.width / self.size[0]) ** 2
        if not self.image.info.get("progressive"):
            return reduced
        # A progressive file is held whole, as coefficients of two bytes, at any scale.
        samples = [across * down for _, across, down, _ in self.image.layer]
        return reduced + 2 * sum(samples) / max(samples)

    def load(self) -> str | None:
        damage = super().load()
        if not self.image.ended_early:
            return damage
        if is_blank(self.image):
            raise UnreadableError("the JPEG file ends before its picture begins")
        return "the file ends early"

    def fields(self) -> Fields:
        iptc = self.image.info.get("photoshop", {}).get(PHOTOSHOP_RESOURCE)
        return embedded_fields(self.exif, iptc=iptc, xmp=self.image.info.get("xmp"))
