"""Camera RAW, through the camera's own preview where that is large enough."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from io import BytesIO

import rawpy

from findsight.core.boxes import Size
from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder, Source
from findsight.media.decoders.boxes import boxes, inside
from findsight.media.decoders.jpeg import Jpeg
from findsight.media.depth import image_from
from findsight.media.limits import check_size, reserve
from findsight.media.metadata.directories import TagFile
from findsight.media.metadata.embedded import embedded_fields
from findsight.media.metadata.exif import exif_directory, exif_fields
from findsight.media.metadata.layers import overlay
from findsight.media.pictures import Fit, Picture, finish, upright

_ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)
_UUID_BYTES = 16
_LARGE_PREVIEW = 1600  # enough for the viewer too: developing is slow, and loses the camera's look


def open_raw(source: Source) -> Decoder:
    """A file that LibRaw does not know may be a plain TIFF under a RAW name."""
    try:
        return Raw(source)
    except rawpy.LibRawError:
        from findsight.media.decoders.tiff import Tiff, is_page

        if not is_page(TagFile(source.file).first()):
            raise
        return Tiff(replace(source, format="tiff"))


class Raw(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._raw = rawpy.RawPy()
        self._raw.open_buffer(BytesIO(source.content()))
        sizes = self._raw.sizes
        is_cropped = 0 < sizes.crop_width <= sizes.width and 0 < sizes.crop_height <= sizes.height
        crop = sizes.crop_width, sizes.crop_height
        self._size = crop if is_cropped else (sizes.width, sizes.height)
        self._orientation = _ORIENTATION_OF_FLIP[sizes.flip & 7]
        check_size(self._size)

    def picture(self, page: int, fit: Fit) -> Picture:
        enough = min(max(fit.smallest(self._size)), _LARGE_PREVIEW)
        if self._preview and max(self._preview.size) >= enough:
            with suppress(OSError, UnreadableError):
                return self._from_preview(self._preview, fit)
        try:
            return self._develop(fit)
        except rawpy.LibRawError:  # such as a compression that is newer than LibRaw
            if not self._preview:
                raise
            return self._from_preview(self._preview, fit)

    def fields(self) -> Fields:
        """Fujifilm keeps Exif in the preview, Canon's CR3 in boxes, and most others as TIFF."""
        own = embedded_fields(TagFile(self.source.file).first()) or self._cr3_fields()
        # The preview comes last, since LibRaw invents an Exif block for one that has none.
        return own or (self._preview.fields() if self._preview else {})

    def close(self) -> None:
        self._raw.close()

    @cached_property
    def _preview(self) -> Jpeg | None:
        with suppress(rawpy.LibRawError, OSError, SyntaxError, UnreadableError):
            data = self._raw.extract_thumb().data
            if isinstance(data, bytes):
                return Jpeg(Source.embedded(data, "jpeg"))
        return None

    def _from_preview(self, preview: Jpeg, fit: Fit) -> Picture:
        # A few makers store the preview already upright, which shows in its shape.
        is_turned = _is_tall(preview.size) and not _is_tall(self._size)
        preview.orientation = 1 if is_turned else self._orientation
        picture = preview.picture(0, fit)
        return replace(picture, size=upright(self._size, self._orientation))

    def _develop(self, fit: Fit) -> Picture:
        at_half = fit.reduction(self._size) >= 2
        with reserve(self._size, bytes_per_pixel=7 if at_half else 18):
            samples = self._raw.postprocess(half_size=at_half, use_camera_wb=True, user_flip=0)
            return finish(image_from(samples), fit, size=self._size, orientation=self._orientation)

    def _cr3_fields(self) -> Fields:
        movie = inside(boxes(self.source.file), b"moov")
        blocks = {box.kind: box.read() for box in inside(movie, b"uuid", _UUID_BYTES)}
        main, photo, gps = (exif_directory(blocks.get(b"CMT%d" % part)) for part in (1, 2, 4))
        return overlay(exif_fields(main, photo, gps))


def _is_tall(size: Size) -> bool:
    return size[1] > size[0]
