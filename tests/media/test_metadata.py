import json

import pytest
from PIL import PngImagePlugin
from PIL.ExifTags import GPS
from PIL.TiffImagePlugin import IFDRational

from findsight.media.metadata.values import MAX_TEXT_LENGTH, MAX_VALUES, tidy
from tests.media.samples import assert_colours, card, exif, fields_of, saved, shown, with_iptc, xmp

NAN = IFDRational(0, 0)


def photo(**blocks):
    return saved(card(), **blocks)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_exif_gives_the_camera_and_the_local_time(format):
    capture = {
        "DateTimeOriginal": "2019:05:21 10:45:52",
        "OffsetTimeOriginal": "+09:00",
        "FNumber": 2.8,
        "ExposureTime": IFDRational(1, 250),
        "ISOSpeedRatings": 200,
        "FocalLength": NAN,
    }
    block = exif(capture, Make="NIKON CORPORATION", Model="NIKON D70", ImageDescription="Quay")
    assert fields_of(saved(card(), format, exif=block)) == {
        "format": [format.lower()],
        "width": [96],
        "height": [64],
        "date": ["2019-05-21T10:45:52"],
        "camera": ["NIKON D70"],
        "caption": ["Quay"],
        "aperture": [2.8],
        "exposure": [0.004],
        "utc_offset": [9],
        "iso": [200],
    }


@pytest.mark.parametrize("words", ["OLYMPUS DIGITAL CAMERA   ", "SONY DSC", "    ", "default"])
def test_camera_boilerplate_is_no_caption(words):
    assert "caption" not in fields_of(photo(exif=exif(ImageDescription=words)))


@pytest.mark.parametrize("words", ["My first digital camera", "Created with love", "東京", "🌅"])
def test_a_real_caption_is_kept(words):
    assert fields_of(photo(exif=exif(ImageDescription=words.encode())))["caption"] == [words]


def test_windows_tags_and_unicode_comments_are_read():
    comment = {"UserComment": b"UNICODE\0" + "Łódź by night".encode("utf-16-le")}
    fields = fields_of(photo(exif=exif(comment, XPKeywords="quay;Straße\0".encode("utf-16-le"))))
    assert (fields["tag"], fields["caption"]) == (["quay", "Straße"], ["Łódź by night"])


@pytest.mark.parametrize(
    ("latitude", "north", "longitude", "east", "expected"),
    [
        ((33, 30, 0), "S", (70, 15, 0), "W", [[-33.5], [-70.25]]),
        ((33, 30, NAN), "N", (70, 15, 0), "E", [[33.5], [70.25]]),
        ((51, 30, 0), "N", (0, 0, 0), "E", [[51.5], [0]]),
        ((0, 0, 0), "N", (0, 0, 0), "E", [None, None]),
        ((NAN, NAN, NAN), "N", (7, 0, 0), "E", [None, None]),
        ((133, 0, 0), "N", (7, 0, 0), "E", [None, None]),
    ],
)
def test_gps_in_exif(latitude, north, longitude, east, expected):
    gps = {
        GPS.GPSLatitude: latitude,
        GPS.GPSLatitudeRef: north,
        GPS.GPSLongitude: longitude,
        GPS.GPSLongitudeRef: east,
    }
    fields = fields_of(photo(exif=exif(gps=gps)))
    assert [fields.get("latitude"), fields.get("longitude")] == expected


@pytest.mark.parametrize(
    "latitude",
    [
        '"33,30.0S"',
        '"33,30,0S"',
        '"-33.5"',
        '"-33,30S"',
        '"33.5" exif:GPSLatitudeRef="S"',
        '"-33.5" exif:GPSLatitudeRef="South"',
        '"33/1 30/1 0/1" exif:GPSLatitudeRef="S"',
    ],
)
def test_south_is_south_however_often_it_is_said(latitude):
    packet = xmp(attributes=f'exif:GPSLongitude="7,30E" exif:GPSLatitude={latitude}')
    fields = fields_of(photo(xmp=packet))
    assert (fields["latitude"], fields["longitude"]) == ([-33.5], [7.5])


def test_altitude_below_the_sea_is_negative():
    gps = {2: (31, 30, 0), 4: (35, 30, 0), GPS.GPSAltitudeRef: b"\1", GPS.GPSAltitude: 430}
    assert fields_of(photo(exif=exif(gps=gps)))["altitude"] == [-430]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("sometime", None),
        ("1850", ["1850"]),
        ("1890s", ["1890s"]),
        ("c. 1900", ["c. 1900"]),
        ("1891-1895", ["1891-1895"]),
        ("1923:00:00 00:00:00", ["1923"]),
        ("2019-05-21T10:45:52.25-07:00", ["2019-05-21T10:45:52"]),
    ],
)
def test_dates_are_exact_vague_or_unknown(written, expected):
    packet = xmp(attributes=f'photoshop:DateCreated="{written}"')
    assert fields_of(photo(xmp=packet)).get("date") == expected


def test_a_cataloguers_date_beats_the_scanners_but_not_a_finer_form_of_itself():
    scanned = photo(exif=exif({"DateTimeOriginal": "2019:05:21 10:45:52"}))
    assert fields_of(with_iptc(scanned, (2, 55, b"18930000")))["date"] == ["1893"]
    assert fields_of(with_iptc(scanned, (2, 55, b"20190521")))["date"] == ["2019-05-21T10:45:52"]


def test_the_time_of_an_edit_is_no_date():
    stamp = "2019:05:21 10:45:52"
    assert "date" not in fields_of(photo(exif=exif(DateTime=stamp, Software="GIMP")))
    assert "date" in fields_of(photo(exif=exif(DateTime=stamp, Software="1.0", Model="C-960")))


@pytest.mark.parametrize(
    ("words", "codec", "escape"),
    [
        ("Zürich café", "utf-8", b"\x1b%G"),
        ("Zürich café", "utf-8", b""),
        ("Zürich café", "cp1252", b""),
        ("Zürich café", "cp1252", b"\x1b%G"),
        ("Zürich café", "mac-roman", b""),
        ("Москва", "iso8859-5", b"\x1b-L"),
    ],
)
def test_iptc_character_sets(words, codec, escape):
    data = with_iptc(photo(), (1, 90, escape), (2, 120, words.encode(codec)))
    assert fields_of(data)["caption"] == [words]


def test_xmp_beats_iptc_which_beats_exif_and_tags_are_joined():
    packet = xmp("""
        <dc:title><rdf:Alt><rdf:li xml:lang="de">Kai</rdf:li>
          <rdf:li xml:lang="x-default">Quay</rdf:li></rdf:Alt></dc:title>
        <lr:hierarchicalSubject><rdf:Bag><rdf:li>Birds|Heron</rdf:li></rdf:Bag>
        </lr:hierarchicalSubject>
        <mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag><rdf:li>
          <rdf:Description mwg-rs:Name="Ann"/></rdf:li></rdf:Bag></mwg-rs:RegionList>
        </mwg-rs:Regions>
    """)
    data = photo(exif=exif(ImageDescription="old"), xmp=packet + b"\0\0")
    fields = fields_of(with_iptc(data, (2, 5, b"old"), (2, 120, b"new"), (2, 25, b"Birds")))
    assert (fields["title"], fields["caption"]) == (["Quay"], ["new"])
    assert (fields["tag"], fields["person"]) == (["Birds", "Heron"], ["Ann"])


def test_png_text_is_read():
    texts = PngImagePlugin.PngInfo()
    texts.add_itxt("Title", "東京")
    texts.add_text("Creation Time", "Tue, 21 May 2019 10:45:52 +0200")
    texts.add_text("Raw profile type exif", f"\nexif\n 40\n{exif(Artist='Ann').hex()}", zip=True)
    fields = fields_of(saved(card(), "PNG", pnginfo=texts))
    assert (fields["title"], fields["creator"]) == (["東京"], ["Ann"])
    assert fields["date"] == ["2019-05-21T10:45:52"]


def test_broken_metadata_never_costs_the_picture():
    block = exif({"DateTimeOriginal": "2019:05:21 10:45:52"}, {2: (1, 2, 3)}, Make="Canon")
    for at in range(6, len(block)):
        assert_colours(shown(photo(exif=block[:at] + b"\xff" + block[at + 1 :])))
        assert_colours(shown(photo(exif=block[:at])))
    assert "malformed XMP" in fields_of(photo(xmp=xmp("<dc:title>")))["damage"][0]


def test_a_huge_or_broken_png_note_does_not_cost_the_picture():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("History", "x" * 3_000_000, zip=True)
    data = saved(card(), "PNG", pnginfo=texts)
    assert_colours(shown(data))
    assert_colours(shown(data.replace(b"History", b"Mystery")))


def test_values_are_bounded_and_safe_to_store():
    tags = [f"tag {number}" for number in range(9999)]
    fields = tidy(caption="a\0b\udce9" + "c" * 99_999, tag=tags, rating="NaN", iso=1e999)
    assert fields.keys() == {"caption", "tag"}
    assert fields["caption"][0].startswith("abc")
    assert len(fields["caption"][0]) <= MAX_TEXT_LENGTH
    assert len(fields["tag"]) == MAX_VALUES
    json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()
