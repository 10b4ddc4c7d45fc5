import os
import stat
import struct
import sys

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from findsight import InputError
from findsight.core.geography import Position
from findsight.media.geotags.files import write_exif, write_sidecar
from findsight.media.metadata.xmp import xmp_fields
from findsight.media.reading import read
from tests.support import blotches, save

LIMA, OSLO = Position(-12.0463731, -77.042754), Position(59.9999999, 10.75)
THUMBNAIL, NOTE = b"\xff\xd8 a thumbnail \xff\xd9", b"a maker's note"
SIDECAR = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x='adobe:ns:meta/'><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
 <!-- Zoë's > settings -->
 <r:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:Look="a>b"
   xmlns:e="http://ns.adobe.com/exif/1.0/" e:GPSLatitude='1,2.0N' e:GPSLatitudeRef="S">
  <crs:Shown e:GPSLatitude="3,4.0N"><e:GPSLongitude>5,6.0E</e:GPSLongitude></crs:Shown>
  <e:GPSLongitude>7,8.0E</e:GPSLongitude>
 </r:Description>
</r:RDF></x:xmpmeta>"""


def position_in(fields):
    return pytest.approx((*fields["latitude"], *fields["longitude"]), abs=1e-7)


def camera_exif(order, note=NOTE):
    """As a camera writes it: with a maker note, and a second directory for the thumbnail."""

    def directory(entries, successor=0):
        table = b"".join(struct.pack(f"{order}HHII", *entry) for entry in entries)
        return struct.pack(f"{order}H", len(entries)) + table + struct.pack(f"{order}I", successor)

    thumbnail = [(Base.JpegIFOffset, 4, 1, 74), (Base.JpegIFByteCount, 4, 1, len(THUMBNAIL))]
    return b"".join(
        [
            b"Exif\0\0II*\0\x08\0\0\0" if order == "<" else b"Exif\0\0MM\0*\0\0\0\x08",
            directory([(IFD.Exif, 4, 1, 26)], successor=44),
            directory([(Base.MakerNote, 7, len(note), 74 + len(THUMBNAIL))]),
            directory(thumbnail),
            THUMBNAIL + note,
        ]
    )


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.webp"])
@pytest.mark.parametrize("date", [None, "2020:01:02 03:04:05"])
def test_another_reader_finds_the_position_and_the_same_pixels(tmp_path, name, date):
    path = save(tmp_path / name, 1, date=date)
    before = read(path, name)
    assert write_exif(path, OSLO)
    size = path.stat().st_size
    assert write_exif(path, LIMA)
    assert not write_exif(path, LIMA)
    assert path.stat().st_size == size
    after = read(path, name)
    assert position_in(after.fields) == LIMA
    assert (after.pages, after.fields.get("date")) == (before.pages, before.fields.get("date"))
    with Image.open(path) as image:
        gps = image.getexif().get_ifd(IFD.GPSInfo)
    assert (gps[GPS.GPSLatitudeRef], *gps[GPS.GPSLatitude]) == ("S", 12, 2, pytest.approx(46.94316))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("order", "<>")
def test_maker_note_thumbnail_and_compressed_picture_stay_byte_for_byte(tmp_path, order):
    block = camera_exif(order)
    path = save(tmp_path / "a.jpg", 1, exif=block)
    head, rest = path.read_bytes().split(block)
    write_exif(path, LIMA)
    content = path.read_bytes()
    assert content.index(block[14:]) == len(head) + 14
    assert content.endswith(rest)
    with Image.open(path) as image:
        assert image.getexif().get_ifd(IFD.IFD1)[Base.JpegIFOffset] == 74
        assert image.getexif().get_ifd(IFD.Exif)[Base.MakerNote] == NOTE


def test_embedded_xmp_and_further_pictures_follow(tmp_path):
    path = save(tmp_path / "a.jpg", 1, xmp=SIDECAR.encode())
    write_exif(path, LIMA)
    assert position_in(read(path, path.name).fields) == LIMA
    pair = save(tmp_path / "b.mpo", 1, save_all=True, append_images=[blotches(2).resize((8, 8))])
    write_exif(pair, LIMA)
    with Image.open(pair) as image:
        assert sum(entry["Size"] for entry in image.mpinfo[0xB002]) == pair.stat().st_size
        image.seek(1)
        assert image.convert("RGB").size == (8, 8)


def _with_preview_behind(path):
    offset = save(path, 1, exif=camera_exif(">", bytes(8))).stat().st_size
    save(path, 1, exif=camera_exif(">", offset.to_bytes(8)))
    path.write_bytes(path.read_bytes() + THUMBNAIL)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda path: save(path, 1, exif=camera_exif("<", bytes(65_400))), "block is full"),
        (lambda path: save(path, 1, exif=b"Exif\0\0MM\0*\0\0\1\0"), "damaged"),
        (lambda path: save(path, 1, format="TIFF", big_tiff=True), "BigTIFF"),
        (lambda path: save(path, 1, format="AVIF"), "does not write into AVIF"),
        (lambda path: save(path, 1).chmod(0o444), "read-only"),
        (lambda path: os.link(save(path, 1), path.with_name("b.jpg")), "hard links"),
        (_with_preview_behind, "maker note"),
    ],
)
def test_what_is_not_safe_is_refused_and_left_alone(tmp_path, make, complaint):
    make(path := tmp_path / "a.jpg")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=complaint):
        write_exif(path, LIMA)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither modes nor plain links")
def test_permissions_and_links_stay_and_a_failure_leaves_the_original(tmp_path, monkeypatch):
    path, link = save(tmp_path / "a.jpg", 1), tmp_path / "link.jpg"
    path.chmod(0o640)
    link.symlink_to(path)
    write_exif(link, LIMA)
    assert link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640

    def fail(_):
        raise OSError("the disk is full")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="full"):
        write_exif(path, OSLO)
    assert position_in(read(path, path.name).fields) == LIMA
    assert set(tmp_path.iterdir()) == {path, link}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_pictures_own_coordinates_change_in_a_sidecar(tmp_path, encoding):
    (path := tmp_path / "a.xmp").write_bytes(SIDECAR.encode(encoding))
    write_sidecar(path, OSLO)
    write_sidecar(path, LIMA)
    assert position_in(xmp_fields(path.read_bytes())) == LIMA
    ours = (
        '\n   xmlns:exif="http://ns.adobe.com/exif/1.0/"'
        '\n   exif:GPSLatitude="12,2.782386S"\n   exif:GPSLongitude="77,2.565240W"'
    )
    expected = SIDECAR.replace(" e:GPSLatitude='1,2.0N' e:GPSLatitudeRef=\"S\"", ours)
    expected = expected.replace("\n  <e:GPSLongitude>7,8.0E</e:GPSLongitude>", "")
    assert path.read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    "content", ["<a><b></a>", "<html/>", "<!DOCTYPE a><a/>", SIDECAR.replace("crs:S", "x1:S")]
)
def test_a_sidecar_that_is_not_understood_is_left_alone(tmp_path, content):
    (path := tmp_path / "a.xmp").write_text(content)
    with pytest.raises(InputError, match="its XMP"):
        write_sidecar(path, LIMA)
    assert path.read_text() == content
