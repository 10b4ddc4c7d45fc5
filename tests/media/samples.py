"""Small files made from nothing, and ways to look at what is read from them."""

import struct
import zlib
from io import BytesIO

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base

from findsight.media.previews import open_preview
from findsight.media.reading import read

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
CORNERS = [RED, GREEN, BLUE, WHITE]


def card(width=96, height=64):
    """Four quarters in four colours, so that every turn and mirroring shows."""
    quarters = Image.fromarray(np.array(CORNERS, np.uint8).reshape(2, 2, 3))
    return quarters.resize((width, height), Image.Resampling.NEAREST)


def noise(width=256, height=256):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))


def saved(image, format="JPEG", **options):
    output = BytesIO()
    image.save(output, format, **options)
    return output.getvalue()


def exif(photo=None, gps=None, **main):
    block = Image.Exif()
    block.update({Base[name]: value for name, value in main.items()})
    if photo:
        block[IFD.Exif] = {Base[name]: value for name, value in photo.items()}
    if gps:
        block[IFD.GPSInfo] = gps
    return block.tobytes()


def xmp(body="", attributes=""):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
      xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xap="http://ns.adobe.com/xap/1.0/"
      xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
      xmlns:lr="http://ns.adobe.com/lightroom/1.0/"
      xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"
      {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def resource(number, data):
    return struct.pack(">4sHHI", b"8BIM", number, 0, len(data)) + data + b"\0" * (len(data) % 2)


def with_iptc(jpeg, *datasets):
    """Each dataset is (record, number, bytes)."""
    block = b"".join(struct.pack(">BBBH", 0x1C, r, n, len(data)) + data for r, n, data in datasets)
    segment = b"Photoshop 3.0\0" + resource(0x0404, block)
    return jpeg[:2] + b"\xff\xed" + struct.pack(">H", len(segment) + 2) + segment + jpeg[2:]


def box(kind, *parts):
    content = b"".join(parts)
    return struct.pack(">I4s", len(content) + 8, kind) + content


def tiff(*directories):
    """A little-endian TIFF. Each directory is (one strip of pixels, {tag: bytes or numbers})."""
    file, link = bytearray(b"II*\0\0\0\0\0"), 4
    for strip, tags in directories:
        tags = {**tags, 273: [len(file)], 279: [len(strip)]}
        file += strip
        entries = b""
        for tag, value in sorted(tags.items()):
            if isinstance(value, bytes):
                kind, data = 2 if tag in (271, 272) else 1, value
            else:
                kind = 4 if tag in (254, 273, 279) or max(value) > 65535 else 3
                data = np.array(value, "<u4" if kind == 4 else "<u2").tobytes()
            inline = data if len(data) <= 4 else struct.pack("<I", len(file))
            file += data
            entries += struct.pack("<HHI4s", tag, kind, len(value), inline)
        file[link : link + 4] = struct.pack("<I", len(file))
        file += struct.pack("<H", len(tags)) + entries + bytes(4)
        link = len(file) - 4
    return bytes(file)


def tiff_page(image, tags=None):
    layout = {256: [image.width], 257: [image.height], 258: [8, 8, 8], 262: [2], 277: [3]}
    return image.tobytes(), layout | (tags or {})


def fields_of(data, name="", **options):
    return read(data, name, **options).fields


def shown(data, name="", page=0):
    return open_preview(read(data, name).pages[page].preview)


def corners(image):
    """The colour in the middle of each quarter, in reading order."""
    places = [(x * image.width // 4, y * image.height // 4) for y in (1, 3) for x in (1, 3)]
    return [image.getpixel(place) for place in places]


def assert_colours(image, expected=CORNERS, tolerance=12):
    np.testing.assert_allclose(corners(image), expected, atol=tolerance)


def assert_greys(image, expected, tolerance=4):
    assert_colours(image, [(level,) * 3 for level in expected], tolerance)


def quarters(levels, dtype, side=32):
    return np.kron(np.reshape(levels, (2, 2)), np.ones((side, side))).astype(dtype)


def dng(scene, preview=None, orientation=1):
    """A Bayer mosaic of `scene`, behind a JPEG preview or else a tiny grey thumbnail."""
    rows, columns = np.indices((scene.height, scene.width))
    mosaic = np.asarray(scene)[rows, columns, rows % 2 + columns % 2].astype("<u2") * 257
    camera = {254: [1], 271: b"Acme\0", 272: b"One\0", 274: [orientation], 50706: b"\1\4\0\0"}
    if preview:
        jpeg = saved(preview, exif=exif(Orientation=orientation))
        first = jpeg, tiff_page(preview, camera | {259: [7], 262: [6]})[1]
    else:
        first = tiff_page(Image.new("RGB", (12, 8), "grey"), camera)
    sensor = {254: [0], 256: [scene.width], 257: [scene.height], 258: [16], 259: [1], 277: [1]}
    pattern = {262: [32803], 33421: [2, 2], 33422: b"\0\1\1\2"}
    return tiff(first, (mosaic.tobytes(), sensor | pattern))


def png_claiming(width, height):
    data = saved(card(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
