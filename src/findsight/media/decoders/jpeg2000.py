"""JPEG 2000, decoded only down to the resolution level that is needed."""

import math

from findsight.core.fields import Fields
from findsight.media.decoders.boxes import boxes, inside
from findsight.media.decoders.common import PillowDecoder
from findsight.media.limits import reserve
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.metadata.exif import exif_directory
from findsight.media.pictures import Fit, Picture, finish

_EXIF_UUID = b"JpgTiffExif->JP2"
_IPTC_UUID = bytes.fromhex("33c7a4d2b81d4723a0baf1a3e097ad38")
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_ICC_METHODS = (b"\x02", b"\x03")


class Jpeg2000(PillowDecoder):
    plugin = "PIL.Jpeg2KImagePlugin:Jpeg2KImageFile"

    def picture(self, page: int, fit: Fit) -> Picture:
        # A file may have fewer levels than wanted, which Pillow reports only by failing.
        for level in range(fit.reduction(self.size).bit_length() - 1, 0, -1):
            try:
                return self._at_level(level, fit)
            except OSError:
                continue
        return self._at_level(0, fit)

    def fields(self) -> Fields:
        contents = [box.read() for box in boxes(self.source.file) if box.kind == b"uuid"]
        blocks = {content[:16]: content[16:] for content in contents}
        exif = exif_directory(blocks.get(_EXIF_UUID))
        return embedded_fields(exif, iptc=blocks.get(_IPTC_UUID), xmp=blocks.get(_XMP_UUID))

    def _at_level(self, level: int, fit: Fit) -> Picture:
        image, factor = self.open(), 2**level
        width, height = (math.ceil(side / factor) for side in self.size)
        # OpenJPEG rounds a level's size up and Pillow to the nearest; on a multiple they agree.
        image._size = width * factor, height * factor
        image._reduce = level  # type: ignore[attr-defined]
        with reserve(self.size, bytes_per_pixel=24 / factor**2):
            image.load()
            # Pillow's level hides the `reduce` method that resizing calls.
            return finish(image.copy(), fit, size=self.size, profile=self._profile())

    def _profile(self) -> bytes | None:
        for box in inside(boxes(self.source.file), b"jp2h"):
            if box.kind == b"colr" and (content := box.read()).startswith(_ICC_METHODS):
                return content[3:]
        return None
