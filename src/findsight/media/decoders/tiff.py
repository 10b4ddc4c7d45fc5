"""TIFF and BigTIFF, a page for each full-size picture."""

from itertools import islice

import pyvips
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import TiffImageFile

from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder, Source
from findsight.media.decoders.streaming import stream, streaming_cost
from findsight.media.limits import MAX_PAGES, check_size, reserve
from findsight.media.metadata.directories import Directory, TagFile
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.pictures import Fit, Picture, finish

_THUMBNAIL_OR_MASK = 0b101  # bits of NewSubfileType
_ALPHA_KINDS = (1, 2)  # other extra samples are data, such as a film scanner's infrared
_SEPARATE_PLANES = 2
_LEFT_TO_PILLOW = {
    Base.Compression: (6, 34925, 50000),  # old-style JPEG, LZMA and Zstandard
    Base.PhotometricInterpretation: (8,),  # Lab, which some builds of libvips refuse at 8 bits
    Base.BitsPerSample: (12,),
}


class Tiff(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        directories = list(islice(enumerate(TagFile(source.file)), 4 * MAX_PAGES))
        if not directories:
            raise UnreadableError("the TIFF file has lost its directory; it may be cut short")
        self._pages = [entry for entry in directories if is_page(entry[1])] or directories[:1]
        self.page_count = len(self._pages)

    def picture(self, page: int, fit: Fit) -> Picture:
        index, tags = self._pages[page]
        size = tags.integer(Base.ImageWidth), tags.integer(Base.ImageLength)
        check_size(size)
        bits = tags.integer(Base.BitsPerSample, 1)
        pixel_bytes = tags.integer(Base.SamplesPerPixel, 1) * max(1, bits / 8)
        cost = streaming_cost(size, fit, pixel_bytes, _rows_held(tags))
        try:
            with reserve(size, bytes_per_pixel=cost):
                alpha = tags.integer(Base.ExtraSamples, _ALPHA_KINDS[0]) in _ALPHA_KINDS
                pixels, damage = stream(self.source, fit, alpha=alpha, page=index, unlimited=True)
        except pyvips.Error:
            if any(tags.integer(tag) in values for tag, values in _LEFT_TO_PILLOW.items()):
                return self._through_pillow(index, fit)
            raise
        return finish(
            pixels,
            fit,
            size=size,
            orientation=tags.integer(Base.Orientation),
            profile=tags.data(Base.InterColorProfile),
            damage=damage,
        )

    def fields(self) -> Fields:
        return embedded_fields(TagFile(self.source.file).first())

    def _through_pillow(self, index: int, fit: Fit) -> Picture:
        """For what libvips lacks. Pillow holds a page whole, and turns it upright by itself."""
        self.source.file.seek(0)
        image = TiffImageFile(self.source.file)
        image.seek(index)
        with reserve(image.size, bytes_per_pixel=10):
            image.load()
            return finish(image, fit, profile=image.info.get("icc_profile"))


def is_page(tags: Directory) -> bool:
    has_pixels = tags.integer(Base.ImageWidth) > 0
    return has_pixels and not tags.integer(Base.NewSubfileType) & _THUMBNAIL_OR_MASK


def _rows_held(tags: Directory) -> int:
    """Tiles and separate planes are decoded a band at a time; other strips, row by row."""
    if tile_rows := tags.integer(Base.TileLength):
        return 2 * tile_rows
    if tags.integer(Base.PlanarConfiguration) == _SEPARATE_PLANES:
        return tags.integer(Base.RowsPerStrip, tags.integer(Base.ImageLength))
    return 1
