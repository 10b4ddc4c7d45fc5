import json
from datetime import UTC, datetime

import pytest

from findsight.media.sidecars import MAX_SIDECAR_BYTES, match_sidecars, with_sidecars
from tests.media.samples import xmp

LONG = "Screenshot_20231006-063000_Some Long Application Name"


@pytest.mark.parametrize(
    ("picture", "sidecar"),
    [
        ("IMG.jpg", "IMG.xmp"),
        ("IMG.JPG", "img.jpg.XMP"),
        ("caf\u00e9.jpg", "cafe\u0301.xmp"),
        ("IMG.jpg", "IMG.jpg.json"),
        ("IMG.jpg", "IMG.json"),
        ("IMG.jpg", "IMG.jpg.supplemental-metadata.json"),
        ("IMG.jpg", "IMG.jpg.supplemental-me.json"),
        ("IMG.jpg", "IMG.jpg.s.json"),
        ("IMG.jpg", "IMG.jpg..json"),
        ("IMG(1).jpg", "IMG.jpg(1).json"),
        ("IMG(1).jpg", "IMG(1).jpg.json"),
        ("IMG(2).jpg", "IMG.jpg.supplemental-metadata(2).json"),
        ("IMG-edited.jpg", "IMG.jpg.json"),
        ("IMG-modifie\u0301.jpg", "IMG.jpg.suppl.json"),
        ("IMG-edited(1).jpg", "IMG.jpg(1).json"),
        (f"{LONG}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json"),
        (f"{LONG[:44]}.jpg", f"{LONG[:44]}.j.json"),
    ],
)
def test_a_sidecar_finds_its_picture(picture, sidecar):
    assert match_sidecars([picture, sidecar, "other.jpg", "metadata.json"]) == {picture: [sidecar]}


def test_namesakes_keep_their_own_sidecars():
    names = ["a.jpg", "a(1).jpg", "a(2).jpg", "a.png", "a.jpg.json", "a.jpg(1).json", "a.png.xmp"]
    assert match_sidecars(names) == {
        "a.jpg": ["a.jpg.json"],
        "a(1).jpg": ["a.jpg(1).json"],
        "a.png": ["a.png.xmp"],
    }


def test_sidecars_come_weakest_first_and_a_raw_lends_its_own():
    sidecars = ["IMG.CR2.xmp", "IMG.JPG.json", "IMG.xmp", "IMG.JPG.xmp"]
    assert match_sidecars(["IMG.CR2", "IMG.JPG", *reversed(sidecars)]) == {
        "IMG.JPG": sidecars,
        "IMG.CR2": ["IMG.xmp", "IMG.CR2.xmp"],
    }


@pytest.fixture
def laid_over(tmp_path):
    def apply(embedded, content, suffix=".json"):
        path = tmp_path / f"IMG{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return with_sidecars(embedded, [path])

    return apply


def stamp(*moment):
    return {"timestamp": str(int(datetime(*moment, tzinfo=UTC).timestamp()))}


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_xmp_overrides_the_file_and_leaves_the_rest(laid_over, codec):
    embedded = {"title": ["old"], "tag": ["a"], "date": ["1890s"]}
    packet = xmp(
        "<dc:title>new</dc:title><dc:subject><rdf:Bag><rdf:li>b</rdf:li></rdf:Bag></dc:subject>",
        'xap:Rating="4" xap:CreateDate="2020-01-01"',
    )
    fields = laid_over(embedded, packet.decode().encode(codec), ".xmp")
    assert fields == {"title": ["new"], "tag": ["a", "b"], "date": ["1890s"], "rating": [4]}
    assert embedded == {"title": ["old"], "tag": ["a"], "date": ["1890s"]}


def test_takeout_gives_caption_people_and_place(laid_over):
    record = {
        "title": "IMG.jpg",
        "description": "At the quay",
        "people": [{"name": "Ann"}],
        "geoData": {"latitude": 0.0, "longitude": 0.0},
        "geoDataExif": {"latitude": -33.5, "longitude": 7.5},
    }
    assert laid_over({}, record) == {
        "caption": ["At the quay"],
        "person": ["Ann"],
        "latitude": [-33.5],
        "longitude": [7.5],
    }


@pytest.mark.parametrize(
    ("local", "expected"),
    [
        ("2023-10-06T08:30:00", "2023-10-06T08:30:00"),
        ("2023-10-06T12:15:01", "2023-10-06T12:15:01"),
        ("2023-10-05T23:29:59", "2023-10-05T23:29:59"),
        ("2000-01-01T00:00:00", "2023-10-06T06:30:00"),
        ("2023-10-06T08:37:00", "2023-10-06T06:30:00"),
    ],
)
def test_takeout_replaces_a_local_time_only_with_another_moment(laid_over, local, expected):
    record = {"photoTakenTime": stamp(2023, 10, 6, 6, 30)}
    assert laid_over({"date": [local]}, record)["date"] == [expected]


def test_takeout_dates_may_precede_1970(laid_over):
    assert laid_over({}, {"photoTakenTime": stamp(1923, 4, 5)}) == {"date": ["1923-04-05T00:00:00"]}


def test_the_time_of_upload_replaces_no_date(laid_over):
    record = dict.fromkeys(["photoTakenTime", "creationTime"], stamp(2025, 3, 13))
    assert laid_over({"date": ["1890s"]}, record) == {"date": ["1890s"]}


@pytest.mark.parametrize(
    "record",
    [[1], {"description": "a label"}, {"geoData": 3, "people": [7], "photoTakenTime": "x"}],
)
def test_other_json_adds_nothing(laid_over, record):
    assert laid_over({"title": ["kept"]}, record) == {"title": ["kept"]}


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        (b"{", ".json"),
        (b"[" * 100_000, ".json"),
        (b"\xff", ".json"),
        (b"", ".xmp"),
        (b"<a", ".xmp"),
    ],
    ids=range(5),
)
def test_a_broken_sidecar_is_noted(laid_over, content, suffix):
    fields = laid_over({"title": ["kept"], "damage": ["earlier"]}, content, suffix)
    assert fields["title"] == ["kept"]
    assert fields["damage"][0] == "earlier"
    assert fields["damage"][1].startswith(f"sidecar IMG{suffix}: ")


def test_a_huge_sidecar_is_noted_but_a_missing_one_may_come_back(laid_over, tmp_path):
    with pytest.raises(FileNotFoundError):
        with_sidecars({}, [tmp_path / "gone.xmp"])
    assert "larger than" in laid_over({}, bytes(MAX_SIDECAR_BYTES + 1))["damage"][0]


def test_entities_are_not_expanded(laid_over, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    fields = laid_over({}, doctype.encode() + xmp("<dc:title>&e;</dc:title>"), ".xmp")
    assert fields.keys() == {"damage"}
