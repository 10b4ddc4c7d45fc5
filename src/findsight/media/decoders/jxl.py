"""JPEG XL."""

from contextlib import suppress

import imagecodecs

from findsight.core.boxes import Size
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder
from findsight.media.decoders.boxes import boxes
from findsight.media.depth import image_from
from findsight.media.limits import reserve
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.metadata.exif import exif_directory
from findsight.media.pictures import Fit, Picture, finish

_SIGNATURE = b"\xff\x0a"
_HEADER_BYTES = 16
_ASPECT_RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))
_MAX_UNPACKED_BYTES = 4 * 2**20


class JpegXl(Decoder):
    """libjxl applies the codestream's orientation, which overrides that of Exif."""

    def picture(self, page: int, fit: Fit) -> Picture:
        with reserve(_size(self._header()), bytes_per_pixel=14):
            samples = imagecodecs.jpegxl_decode(self.source.content(), index=0)
            if samples.ndim == 4:  # the first frame of an animation
                samples = samples[0]
            return finish(image_from(samples), fit)

    def fields(self) -> Fields:
        blocks = {}
        for box in boxes(self.source.file):
            if box.kind in (b"Exif", b"xml "):
                blocks[box.kind] = box.read()
            elif box.kind == b"brob":
                packed = box.read()
                with suppress(RuntimeError):
                    unpacked = imagecodecs.brotli_decode(packed[4:], out=_MAX_UNPACKED_BYTES)
                    blocks[packed[:4]] = bytes(unpacked)
        exif = blocks.get(b"Exif", b"")
        start = 4 + int.from_bytes(exif[:4])
        return embedded_fields(exif_directory(exif[start:]), xmp=blocks.get(b"xml "))

    def _header(self) -> bytes:
        self.source.file.seek(0)
        if (head := self.source.file.read(_HEADER_BYTES)).startswith(_SIGNATURE):
            return head
        for box in boxes(self.source.file):
            if box.kind in (b"jxlc", b"jxlp"):  # the whole codestream, or numbered parts of it
                return box.read(_HEADER_BYTES + 4)[4 if box.kind == b"jxlp" else 0 :]
        raise ValueError("no codestream")


def _size(header: bytes) -> Size:
    """Read the SizeHeader, since imagecodecs tells a size only by decoding the picture."""
    bits = int.from_bytes(header.removeprefix(_SIGNATURE), "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (take(5) + 1) if in_eighths else take((9, 13, 18, 30)[take(2)]) + 1

    in_eighths = take(1)
    height = side()
    if ratio := take(3):
        across, down = _ASPECT_RATIOS[ratio - 1]
        return height * across // down, height
    return side(), height
