import io
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

from findsight import Library
from findsight.interchange.iiif.pyramids import Pyramids
from findsight.interchange.iiif.reading import Reader
from tests.fronts import client_of, printed
from tests.support import MODELLED, blotches, ids_by_name, save

ELSEWHERE = {"Origin": "https://viewer.example", "Sec-Fetch-Site": "cross-site"}
TITLE = "Shaft <b>3</b> & winch"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """The album Mines holds scan.png, of 1500 × 1000 pixels, and a document of two pages."""
    folder = tmp_path_factory.mktemp("iiif").resolve()
    scan = blotches(1).resize((1500, 1000))
    scan.paste("red", (1024, 512, 1026, 1000))  # a line too thin for the preview
    save(folder / "in/scan.png", scan, compress_level=1)
    save(folder / "in/letter.tif", 2, save_all=True, append_images=[blotches(3)])
    save(folder / "in/private.jpg", 4)
    with Library(folder / "library") as opened:
        opened.descriptors.disable(*MODELLED, wait=False)
        opened.add(folder / "in")
        opened.ids = ids_by_name(opened)
        fields = {"title": TITLE, "mine": "Anaconda", "date": "1894", "camera": "Kodak"}
        opened.edit(opened.ids["scan.png"], fields)
        [letter] = opened.search(where="kind:document")
        opened.album = opened.albums.create("Mines", [opened.ids["scan.png"], letter]).id
        yield opened


@pytest.fixture(scope="module")
def http(library):
    return client_of(library)


@pytest.fixture
def link(library, http):
    """The address below which the shared album is served."""
    yield http.put(f"/api/shares/{library.album}", json={}).json()["path"].rsplit("/", 2)[0]
    http.delete(f"/api/shares/{library.album}")


def picture(reply):
    assert reply.status_code == 200, reply.text
    return Image.open(io.BytesIO(reply.content))


def test_an_album_is_a_manifest_that_findsight_reads_back(library, http):
    [listed] = http.get("/api/iiif/own/collection.json").json()["items"]
    reply = http.get(listed["id"])
    record = Reader().record(reply.json())
    scan, letter = record.parts
    assert record.fields["title"] == ["Mines"]
    assert scan.fields == {"title": [TITLE], "mine": ["Anaconda"], "date": ["1894"]}
    assert [page.fields["label"] for page in letter.parts] == [["page 1"], ["page 2"]]
    assert str(library.path.parent) not in reply.text
    info = http.get(scan.files[0]).json()
    assert (info["width"], info["tiles"]) == (1500, [{"width": 512, "scaleFactors": [1, 2, 4]}])
    service = scan.files[0]
    for width, status in ((info["maxWidth"], 200), (info["maxWidth"] + 1, 400)):
        assert http.get(f"{service}/0,0,1500,1/^{width},1/0/default.png").status_code == status


@pytest.mark.parametrize(
    ("asked", "size"),
    [
        ("full/max/0/default.jpg", (1500, 1000)),
        ("square/100,/0/gray.png", (100, 100)),
        ("1024,512,512,512/,244/0/color.jpg", (238, 244)),
        ("pct:0,0,50,100/pct:10/90/bitonal.png", (100, 75)),
        ("full/!300,300/!180/default.webp", (300, 200)),
        ("0,0,10,10/^40,30/0/default.jpg", (40, 30)),
    ],
)
def test_region_size_and_rotation(library, http, asked, size):
    assert picture(http.get(f"/api/iiif/own/{library.ids['scan.png']}/{asked}")).size == size


@pytest.mark.parametrize(
    "asked",
    [
        "1500,0,1,1/max/0/default.jpg",
        "full/1501,/0/default.jpg",
        "full/^90000,/0/default.jpg",
        "full/0,/0/default.jpg",
        "full/full/0/default.jpg",
        "full/max/361/default.jpg",
        "full/max/0/default.exe",
    ],
)
def test_an_impossible_request_is_refused(library, http, asked):
    assert http.get(f"/api/iiif/own/{library.ids['scan.png']}/{asked}").status_code == 400


def test_a_tile_has_the_pixels_of_the_file(library):
    scan = library.item(library.ids["scan.png"])
    tile = library.iiif.image(scan.id, "1024,512,476,488/max/0/default.png")
    with Image.open(scan.path) as original:
        assert np.array_equal(Image.open(io.BytesIO(tile)), np.asarray(original)[512:, 1024:])


def test_a_picture_is_decoded_once_until_others_push_it_out():
    pyramids, decoded = Pyramids(pixels=2 * 80 * 64), []
    for seed in (1, 2, 1, 3, 1, 2):
        pyramids.get(seed, lambda seed=seed: decoded.append(seed) or blotches(seed))
    assert decoded == [1, 2, 3, 2]


def test_other_sites_read_nothing_that_was_not_shared(library, http):
    for key, status in (("own", 403), ("public", 404), ("0" * 32, 404)):
        for path in (f"{library.album}/manifest.json", f"{library.ids['scan.png']}/info.json"):
            assert http.get(f"/api/iiif/{key}/{path}", headers=ELSEWHERE).status_code == status
    assert http.get("/api/iiif/public/collection.json", headers=ELSEWHERE).json()["items"] == []
    assert "access-control-allow-origin" not in http.get("/api/iiif/own/collection.json").headers


def test_a_link_opens_its_album_as_it_now_is_until_it_is_revoked(library, http, link):
    def status(name):
        address = f"{link}/{library.ids[name]}/full/max/0/default.jpg"
        return http.get(address, headers=ELSEWHERE).status_code

    reply = http.get(f"{link}/{library.album}/manifest.json", headers=ELSEWHERE)
    assert reply.headers["access-control-allow-origin"] == "*"
    assert (reply.json()["items"][0]["width"], "Anaconda" in reply.text) == (1500, True)
    assert (status("scan.png"), status("private.jpg")) == (200, 404)
    library.albums.add("Mines", library.ids["private.jpg"])
    assert status("private.jpg") == 200
    library.access.restrict(library.ids["private.jpg"])
    assert status("private.jpg") == 404
    library.access.unrestrict(library.ids["private.jpg"])
    library.albums.remove("Mines", library.ids["private.jpg"])
    assert status("private.jpg") == 404
    assert urlsplit(printed(library, "share", "Mines").strip()).path.startswith(link)
    library.shares.revoke("Mines")
    assert status("scan.png") == 404


def test_guests_get_no_more_through_iiif_than_their_previews_and_fields(library, http, link):
    scan = library.ids["scan.png"]
    library.shares.create("Mines", full=False)
    library.access.publish("Mines")
    library.access.watermark("Butte Archives")
    marked = Image.open(io.BytesIO(library.seen_by(None).preview(scan)))
    for base in (link, "/api/iiif/public"):
        reply = http.get(f"{base}/{library.album}/manifest.json", headers=ELSEWHERE)
        assert reply.json()["label"] == {"none": ["Mines"]}
        assert not any(word in reply.text for word in ("Anaconda", "Shaft", "scan.png"))
        served = picture(http.get(f"{base}/{scan}/full/max/0/default.png", headers=ELSEWHERE))
        assert served.width < 1500
        assert np.array_equal(served, marked)
    library.access.unpublish("Mines")
