"""HEIC, through its embedded thumbnail where that will do."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pi_heif
from PIL.ExifTags import IFD, Base

from findsight.core.boxes import Size
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder, Source
from findsight.media.decoders.boxes import Box, boxes, inside
from findsight.media.depth import image_from
from findsight.media.limits import check_size, reserve
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.metadata.exif import exif_directory
from findsight.media.pictures import Fit, Picture, finish

_VERSION_BYTES = 4
_LIBHEIF_ERRORS = (ValueError, EOFError, SyntaxError, RuntimeError)
_SHAPE_TOLERANCE = 0.01


class Heic(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._content = source.content()
        self._file = pi_heif.open_heif(self._content)
        if not len(self._file):
            raise ValueError("no picture in it can be decoded")
        self._primary = self._file[self._file.primary_index]
        self._exif = exif_directory(self._primary.info.get("exif"))
        check_size(self._primary.size)

    def picture(self, page: int, fit: Fit) -> Picture:
        with suppress(*_LIBHEIF_ERRORS):
            if thumbnail := self._thumbnail(fit.smallest(self._primary.size)):
                return self._decode(thumbnail, fit)
        return self._decode(self._primary, fit)

    def fields(self) -> Fields:
        return embedded_fields(self._exif, xmp=self._primary.info.get("xmp"))

    def _decode(self, image: pi_heif.HeifImage, fit: Fit) -> Picture:
        with reserve(image.size, bytes_per_pixel=16 if image.has_alpha else 9):
            is_deep = ";" in image.mode
            pixels = image_from(np.asarray(image)) if is_deep else image.to_pillow()
            profile = image.info.get("icc_profile") or self._primary.info.get("icc_profile")
            size, orientation = self._primary.size, self._orientation()
            return finish(pixels, fit, size=size, orientation=orientation, profile=profile)

    def _orientation(self) -> int:
        """The turn still to make. libheif makes the container's, which Exif only repeats."""
        properties = inside(inside(self._meta(), b"iprp"), b"ipco")
        if any(box.kind in (b"irot", b"imir") for box in properties):
            return 1
        # Some camera apps write only the Exif tag. Converters leave it on pixels already turned.
        photo = self._exif.child(IFD.Exif)
        turned = photo.integer(Base.ExifImageHeight), photo.integer(Base.ExifImageWidth)
        is_stale = turned == self._primary.size and turned[0] != turned[1]
        return 1 if is_stale else self._exif.integer(Base.Orientation)

    def _meta(self) -> Iterator[Box]:
        return inside(boxes(self.source.file), b"meta", _VERSION_BYTES)

    def _thumbnail(self, needed: Size) -> pi_heif.HeifImage | None:
        """A thumbnail that is large enough, and has the shape of the picture as displayed."""
        if max(self._primary.info["thumbnails"], default=0) < max(needed):
            return None
        if len(self._file) > 1 or self._primary.has_alpha:
            return None  # it might show another picture, or lack the transparency
        width, height = self._primary.size
        for image in pi_heif.open_heif(self._with_thumbnails_detached()):
            stretch = image.size[0] * height / (image.size[1] * width)
            is_alike = abs(stretch - 1) < _SHAPE_TOLERANCE
            if is_alike and not image.info["primary"] and max(image.size) >= max(needed):
                return image
        return None

    def _with_thumbnails_detached(self) -> bytearray:
        """pi-heif decodes only top-level images, which a thumbnail is once its link is renamed."""
        content = bytearray(self._content)
        for link in inside(self._meta(), b"iref", _VERSION_BYTES):
            if link.kind == b"thmb":
                content[link.start - 4 : link.start] = b"free"
        return content
