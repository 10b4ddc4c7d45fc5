"""Photoshop's PSD and PSB, through the merged picture that follows the layers.

Pillow reads neither 16-bit files nor PSB.
"""

import struct
from collections.abc import Iterator
from dataclasses import replace
from io import SEEK_CUR
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder, Source
from findsight.media.decoders.jpeg import Jpeg
from findsight.media.depth import image_from, rescale
from findsight.media.limits import reserve
from findsight.media.metadata.embedded import embedded_fields, photoshop_resources
from findsight.media.metadata.exif import exif_directory
from findsight.media.metadata.iptc import PHOTOSHOP_RESOURCE
from findsight.media.pictures import Fit, Picture, finish

_HEADER = struct.Struct(">4xH6xHIIHH")
# Multichannel and duotone files are shown by their first channel.
_MODES = {0: "1", 1: "L", 2: "P", 3: "RGB", 4: "CMYK", 7: "L", 8: "L", 9: "LAB"}
_SAMPLE_TYPES = {1: "u1", 8: "u1", 16: ">u2", 32: ">f4"}
_THUMBNAIL, _PROFILE, _VERSION, _EXIF, _XMP = 1036, 1039, 1057, 1058, 1060
_THUMBNAIL_HEADER_BYTES = 28
_MAX_SECTION_BYTES = 128 * 2**20
_RAW, _RUN_LENGTH = 0, 1


class Psd(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._file = source.file
        header = _HEADER.unpack(self._file.read(_HEADER.size))
        self._version, self._channels, height, width, self._depth, mode = header
        if mode not in _MODES or self._depth not in _SAMPLE_TYPES:
            raise ValueError(f"colour mode {mode} at {self._depth} bits")
        self._size, self._mode = (width, height), _MODES[mode]
        self._palette = self._section()
        self._resources = dict(photoshop_resources(self._section()))
        layers_length = int.from_bytes(self._file.read(4 * self._version))
        self._pixels_offset = self._file.seek(layers_length, SEEK_CUR)

    def picture(self, page: int, fit: Fit) -> Picture:
        if self._resources.get(_VERSION, b"")[4:5] == b"\0":
            return self._thumbnail(fit)
        bands = Image.getmodebands(self._mode)
        with reserve(self._size, bytes_per_pixel=bands + max(4, self._depth / 2)):
            # Photoshop merges onto white, so further channels need not be read for alpha.
            image = Image.merge(self._mode, [self._band(plane) for plane in self._planes(bands)])
            if self._mode == "P":
                image.putpalette(self._palette, "RGB;L")
            profile = None if self._depth == 32 else self._resources.get(_PROFILE)
            return finish(image, fit, profile=profile)

    def fields(self) -> Fields:
        return embedded_fields(
            exif_directory(self._resources.get(_EXIF)),
            iptc=self._resources.get(PHOTOSHOP_RESOURCE),
            xmp=self._resources.get(_XMP),
        )

    def _section(self) -> bytes:
        length = int.from_bytes(self._file.read(4))
        if length > _MAX_SECTION_BYTES:
            raise ValueError("an oversized header")
        return self._file.read(length)

    def _thumbnail(self, fit: Fit) -> Picture:
        if _THUMBNAIL not in self._resources:
            raise UnreadableError('the PSD file was saved without "Maximize compatibility"')
        jpeg = self._resources[_THUMBNAIL][_THUMBNAIL_HEADER_BYTES:]
        return replace(Jpeg(Source.embedded(jpeg, "jpeg")).picture(0, fit), size=self._size)

    def _planes(self, count: int) -> Iterator[NDArray[Any]]:
        width, height = self._size
        plane_bytes = (width * self._depth + 7) // 8 * height
        self._file.seek(self._pixels_offset)
        compression = int.from_bytes(self._file.read(2))
        if compression == _RUN_LENGTH:
            row_length = np.dtype(f">u{2 * self._version}")
            table = self._file.read(self._channels * height * row_length.itemsize)
            lengths = np.frombuffer(table, row_length).reshape(-1, height).sum(axis=1).tolist()
        elif compression != _RAW:
            raise ValueError(f"compression {compression}")
        for channel in range(count):
            if compression == _RAW:
                data = self._file.read(plane_bytes)
            else:
                packed = self._file.read(min(lengths[channel], 2 * plane_bytes))
                data = bytes(imagecodecs.packbits_decode(packed, out=plane_bytes))
            if len(data) < plane_bytes:
                raise UnreadableError("the PSD file ends early")
            yield np.frombuffer(data, _SAMPLE_TYPES[self._depth]).reshape(height, -1)

    def _band(self, plane: NDArray[Any]) -> Image.Image:
        if self._depth == 1:
            return Image.frombytes("1", self._size, plane.tobytes(), "raw", "1;I")
        if self._depth == 32:  # linear light
            plane = rescale(plane.clip(0, 1) ** (1 / 2.2), 0, 1)
        elif self._depth == 16 and self._mode != "L":
            plane = (plane >> 8).astype(np.uint8)
        band = image_from(plane)
        return ImageChops.invert(band) if self._mode == "CMYK" else band  # 0 is full ink
