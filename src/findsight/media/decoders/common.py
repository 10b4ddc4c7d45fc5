"""Formats that Pillow decodes as they are."""

from functools import cached_property
from pkgutil import resolve_name

from PIL import Image, ImageFile
from PIL.ExifTags import Base

from findsight.core.boxes import Size
from findsight.core.fields import Fields
from findsight.media.decoders.base import INCOMPLETE, Decoder, Source
from findsight.media.faults import is_io_fault
from findsight.media.limits import check_size, reserve
from findsight.media.metadata.directories import Directory
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.metadata.exif import exif_directory
from findsight.media.pictures import Fit, Picture, finish

STREAM_ABOVE_PIXELS = 20_000_000


class PillowDecoder(Decoder):
    """The first frame. The plugin is called directly: `Image.open` has a pixel limit of its own."""

    plugin: str

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.image = self.open()
        self.size: Size = self.image.size
        check_size(self.size)

    def open(self) -> ImageFile.ImageFile:
        self.source.file.seek(0)
        image: ImageFile.ImageFile = resolve_name(self.plugin)(self.source.file)
        return image

    @cached_property
    def exif(self) -> Directory:
        return exif_directory(self.image.info.get("exif"))

    @cached_property
    def orientation(self) -> int:
        return self.exif.integer(Base.Orientation)

    def bytes_per_pixel(self) -> float:
        """Pillow stores colour in four bytes, and copies a picture to resolve its alpha."""
        return 5 if self.image.mode in ("1", "L", "RGB") else 10

    def picture(self, page: int, fit: Fit) -> Picture:
        with reserve(self.size, bytes_per_pixel=self.bytes_per_pixel()):
            damage = self.load()
            return self.finish(self.image, fit, damage)

    def load(self) -> str | None:
        """Decode as much as there is, and describe the damage, if any."""
        try:
            # Pillow keeps half a picture only in memory that was there before. A GIF would take
            # that memory for an earlier frame.
            if self.image.tile and self.image.format != "GIF":
                self.image.load_prepare()
            self.image.load()
        except (OSError, SyntaxError) as error:
            self.image.tile = []
            if is_io_fault(error) or self.image._im is None or is_blank(self.image):
                raise
            return INCOMPLETE
        return None

    def finish(self, pixels: Image.Image, fit: Fit, damage: str | None) -> Picture:
        return finish(
            pixels,
            fit,
            size=self.size,
            orientation=self.orientation,
            profile=self.image.info.get("icc_profile"),
            damage=damage,
        )

    def fields(self) -> Fields:
        return embedded_fields(self.exif, xmp=self.image.info.get("xmp"))


def is_blank(image: Image.Image) -> bool:
    return all(low == high for low, high in (band.getextrema() for band in image.split()))


class Avif(PillowDecoder):
    plugin = "PIL.AvifImagePlugin:AvifImageFile"

    def bytes_per_pixel(self) -> float:
        return 14


class Bmp(PillowDecoder):
    plugin = "PIL.BmpImagePlugin:BmpImageFile"


class Gif(PillowDecoder):
    plugin = "PIL.GifImagePlugin:GifImageFile"


class Netpbm(PillowDecoder):
    plugin = "PIL.PpmImagePlugin:PpmImageFile"


class WebP(PillowDecoder):
    plugin = "PIL.WebPImagePlugin:WebPImageFile"

    def bytes_per_pixel(self) -> float:
        return 18  # libwebp's two canvases, a copy of one, and Pillow's image

    def picture(self, page: int, fit: Fit) -> Picture:
        if self.size[0] * self.size[1] <= STREAM_ABOVE_PIXELS:
            return super().picture(page, fit)
        from findsight.media.decoders.streaming import stream

        with reserve(self.size, bytes_per_pixel=4):  # the lossless kind cannot be streamed
            pixels, damage = stream(self.source, fit, scale=1 / fit.reduction(self.size))
            return self.finish(pixels, fit, damage)
