"""The fields of the metadata blocks inside a picture file."""

from collections.abc import Iterator

from PIL.ExifTags import Base

from findsight.core.fields import Fields
from findsight.media.metadata.directories import Directory
from findsight.media.metadata.exif import exif_fields
from findsight.media.metadata.iptc import PHOTOSHOP_RESOURCE, iptc_fields
from findsight.media.metadata.layers import overlay
from findsight.media.metadata.values import tidy
from findsight.media.metadata.xmp import xmp_fields


def embedded_fields(
    exif: Directory, *, iptc: bytes | None = None, xmp: bytes | None = None
) -> Fields:
    """XMP over IPTC over Exif. A TIFF keeps the other two blocks in tags of its directory."""
    iptc = iptc or exif.data(Base.IPTCNAA)
    iptc = iptc or dict(photoshop_resources(exif.data(Base.ImageResources))).get(PHOTOSHOP_RESOURCE)
    xmp = xmp or exif.data(Base.XMLPacket)
    try:
        from_xmp = xmp_fields(xmp) if xmp else {}
    except ValueError as error:
        from_xmp = tidy(damage=str(error))
    return overlay(exif_fields(exif), iptc_fields(iptc) if iptc else {}, from_xmp)


def photoshop_resources(block: bytes) -> Iterator[tuple[int, bytes]]:
    """The number and content of each image resource. Names and contents are padded to even."""
    at = 0
    while at + 12 <= len(block):
        name_length = (block[at + 6] + 2) & ~1
        start = at + 10 + name_length
        length = int.from_bytes(block[start - 4 : start])
        yield int.from_bytes(block[at + 4 : at + 6]), block[start : start + length]
        at = start + length + length % 2
