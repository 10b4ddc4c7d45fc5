"""Camera RAW, through the camera's own preview where that is large enough."""

from contextlib import suppress
from functools import cached_property
from io import BytesIO

import rawpy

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
from findsight.media.pictures import Fit, Picture, Size, finish

_ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)
_UUID_BYTES = 16
_LARGE_PREVIEW = 1600  # enough for the viewer too: developing is slow, and loses the camera's look


class Raw(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._raw = rawpy.RawPy()
        self._raw.open_buffer(BytesIO(source.content()))
        sizes = self._raw.sizes
        self._size = (sizes.crop_width or sizes.width), (sizes.crop_height or sizes.height)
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
        in_preview = self._preview.fields() if self._preview else {}
        as_tiff = embedded_fields(TagFile(self.source.file).first())
        return overlay(in_preview, self._cr3_fields(), as_tiff)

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
        is_turned = _is_tall(preview.size) != _is_tall(self._size)
        preview.orientation = 1 if is_turned else self._orientation
        picture = preview.picture(0, fit)
        width, height = self._size
        swaps = _is_tall(picture.size) != _is_tall(self._size)
        return Picture(picture.pixels, (height, width) if swaps else self._size, picture.damage)

    def _develop(self, fit: Fit) -> Picture:
        at_half = fit.reduction(self._size) >= 2
        with reserve(self._size, bytes_per_pixel=7 if at_half else 18):
            samples = self._raw.postprocess(half_size=at_half, use_camera_wb=True, user_flip=0)
            return finish(image_from(samples), fit, size=self._size, orientation=self._orientation)

    def _cr3_fields(self) -> Fields:
        movie = inside(boxes(self.source.file), b"moov")
        blocks = {box.kind: box.read() for box in inside(movie, b"uuid", _UUID_BYTES)}
        return exif_fields(*(exif_directory(blocks.get(k)) for k in (b"CMT1", b"CMT2", b"CMT4")))


def _is_tall(size: Size) -> bool:
    return size[1] > size[0]
