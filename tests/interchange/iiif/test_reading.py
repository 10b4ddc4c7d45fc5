import json

import pytest

from findsight.core.errors import InputError
from findsight.interchange.iiif.paintings import paintings_on
from findsight.interchange.iiif.reading import read
from tests.interchange.fetching.site import canvas, manifest

BASE = "https://museum.example"


@pytest.fixture
def reading(tmp_path):
    def read_one(document):
        (path := tmp_path / "manifest.json").write_text(json.dumps(document), "utf-8-sig")
        [record] = read(path)
        return record

    return read_one


def old_canvas(name, **service):
    image = {"@id": f"{BASE}/{name}.jpg", "@type": "dctypes:Image", "service": service or None}
    size = {"width": 3000, "height": 6000}
    return {
        "@id": name,
        "@type": "sc:Canvas",
        "label": "f. 1r",
        "images": [{"resource": image}],
    } | size


def tree(record):
    return record.files or {record.fields["title"][0]: [tree(part) for part in record.parts]}


def test_languages_html_and_labels_become_fields(reading):
    pairs = {
        "Artist": {"none": ["<span><a href='x'>Anna &amp; Co</a><script>1</script></span>"]},
        "Date": {"en": ["ca. 1920 (made)"]},
        "Format": {"en": ["a < b"]},
        "Accession no.": {"none": ["007"]},
    }
    record = reading(
        manifest(f"{BASE}/m", "", canvas(BASE, "a", "Page 1"))
        | {"label": {"cy": ["Yr ardd"], "en": ["The garden"]}}
        | {"metadata": [{"label": {"en": [name]}, "value": value} for name, value in pairs.items()]}
    )
    assert (record.files, record.parts) == (["a"], [])
    assert record.fields == {
        "title": ["The garden", "Yr ardd"],
        "creator": ["Anna & Co"],
        "date": ["ca. 1920"],
        "date_note": ["ca. 1920 (made)"],
        "source_format": ["a < b"],
        "accession_no": ["007"],
        "source_url": [f"{BASE}/m"],
        "label": ["Page 1"],
    }


def test_ranges_of_version_3_nest_and_keep_the_order_of_the_canvases(reading):
    canvases = [canvas(BASE, name, name) for name in "abcd"]
    b, c = ({"id": each["id"], "type": "Canvas"} for each in canvases[1:3])
    inner = {"id": "r2", "type": "Range", "label": {"en": ["Chapter"]}, "items": [b, c]}
    outer = {"id": "r1", "type": "Range", "label": {"en": ["Part"]}, "items": [inner]}
    record = reading(manifest("m", "Book", *canvases, structures=[outer]))
    assert tree(record) == {"Book": [["a"], {"Part": [{"Chapter": [["b"], ["c"]]}]}, ["d"]]}


def test_ranges_of_version_2_refer_to_each_other_even_in_circles(reading):
    record = reading(
        {
            "@type": "sc:Manifest",
            "label": [{"@value": "Book", "@language": "en"}],
            "sequences": [{"canvases": [old_canvas(name) for name in "abc"]}],
            "structures": [
                {"@id": "top", "label": "Part", "ranges": ["r"]},
                {"@id": "r", "label": "Chapter", "canvases": ["a", "b"], "ranges": ["r"]},
                {"@id": "s", "label": "The bridge", "canvases": ["c"]},
            ],
        }
    )
    chapter = {"Chapter": [["a.jpg"], ["b.jpg"]]}
    assert tree(record) == {"Book": [{"Part": [chapter]}, ["c.jpg"]]}
    assert record.parts[1].fields == {"title": ["The bridge"], "label": ["f. 1r"]}


@pytest.mark.parametrize(
    ("profile", "first"),
    [
        ("http://iiif.io/api/image/2/level1.json", "/i/full/500,/0/default.jpg"),
        ("http://library.stanford.edu/iiif/image-api/1.1/#level1", "/i/full/500,/0/native.jpg"),
        ("http://iiif.io/api/image/2/level0.json", "/a.jpg"),
    ],
)
def test_a_picture_is_asked_for_in_a_way_that_its_server_understands(profile, first):
    [painting] = paintings_on(old_canvas("a", **{"@id": f"{BASE}/i", "profile": profile}))
    assert painting.addresses(1000)[0] == BASE + first


def test_other_json_is_refused_with_its_cause(reading):
    with pytest.raises(
        InputError, match="not a IIIF manifest or collection, but of the type Canvas"
    ):
        reading({"type": "Canvas"})
