import pytest
from playwright.sync_api import expect

from findsight import Library
from tests.fronts import Server
from tests.support import save
from tests.tasks.places.trip import BASEL, gpx, photo, street
from tests.web.driving import PHONE

TILES = "https://tile.openstreetmap.org/"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("places").resolve()
    photo(folder / "walk/a.jpg", street(1), "10:00", "Phone", BASEL)
    photo(folder / "walk/b.jpg", 2, "10:05", "Phone")
    photo(folder / "walk/c.jpg", 2, "10:20", "Phone", (47.5764, 7.5925))
    photo(folder / "walk/d.jpg", 2, "15:00", "Reflex")
    photo(folder / "walk/e.jpg", 2, "19:00", "Reflex")
    photo(folder / "other/lima.jpg", 2, position=(-12.05, -77.04))
    photo(folder / "other/scan.jpg", street(1).crop((40, 20, 300, 230)))
    with Library(folder / "library") as library:
        library.add(folder / "walk", folder / "other")
    with Server(folder / "library") as server:
        server.folder = folder
        yield server


def test_the_map_shows_matches_makes_filters_and_loads_tiles_only_when_asked(window, server):
    page, referers = window.page, []
    tile = save(server.folder / "tile.png", 1)

    def answer_here(route):
        referers.append(route.request.headers.get("referer"))
        route.fulfill(path=tile)

    page.route(f"{TILES}**", answer_here)
    window.open(server, show="map")
    expect(window.headline).to_have_text("3 pictures on the map")
    expect(page.locator(".map-land:visible").first).to_be_attached()
    window.button("2 pictures").click()
    expect(window.button("a.jpg")).to_be_visible()
    window.expect_accessible()

    window.button("Only this area").click()
    expect(window.chips).to_have_text("Area on the map")
    expect(window.headline).to_have_text("2 pictures on the map")
    window.button("Draw a circle").click()
    marker = window.button("c.jpg").bounding_box()
    page.mouse.click(marker["x"], marker["y"] + 30)
    page.mouse.click(marker["x"] + 80, marker["y"] + 30)
    expect(window.chips).to_contain_text("of a point")
    page.reload()
    expect(window.headline).to_have_text("1 picture on the map")

    assert (referers, window.faults) == ([], [])
    page.get_by_role("switch", name="Street map").check()
    expect(window.link("© OpenStreetMap contributors")).to_be_visible()
    expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
    page.get_by_role("switch", name="Street map").uncheck()
    expect(page.locator(".leaflet-tile")).to_have_count(0)
    assert set(referers) == {server.url}
    window.faults[:] = [f for f in window.faults if not f.startswith(f"a request to {TILES}")]


def test_a_series_is_guessed_confirmed_pinned_and_written(window, server):
    page = window.open(server, show="geotag", where="folder:walk").page
    window.button("Times").click()
    window.expect_text("2 of 5 pictures placed · 1 guess")
    window.button("GPS track").click()
    track = {"name": "a.gpx", "mimeType": "", "buffer": gpx([("13:00", 47.5, 7.6)])}
    page.get_by_label("GPX files").set_input_files(track)
    page.get_by_label("Time zone").fill("UTC")
    window.button("Match").click()
    window.expect_text("No picture lies on the track")
    page.get_by_label("Time zone").fill("")
    window.button("Match").click()
    window.expect_text("On the GPS track")
    window.button("Confirm 2 guesses").click()
    window.expect_text("4 of 5 pictures placed")

    page.set_viewport_size(PHONE)
    page.get_by_role("checkbox", name="e.jpg").check()
    page.get_by_label("Find a town").fill("Innsbr")
    window.button("Innsbruck").first.click()
    window.expect_accessible()
    window.button("Place here").click()
    window.expect_text("Innsbruck, Austria")
    assert not list(server.folder.glob("walk/*.xmp"))
    window.button("Write to files").click()
    page.get_by_role("button", name="Write", exact=True).click()
    window.expect_text("3 files written")
    assert sorted(path.name[0] for path in server.folder.glob("walk/*.xmp")) == ["b", "d", "e"]


def test_the_viewer_asks_where_a_picture_was_taken(window, server):
    with Library(server.library) as library:
        [scan] = library.search(where="name:scan")
        window.open(server, view=scan.id)
        window.button("Where is this?").click()
        window.expect_text("47.55640, 7.59250")
        window.button("Confirm this place").click()
        window.link("On the map").click()
        expect(window.headline).to_contain_text("on the map")
        assert library.item(scan.id).fields["city"] == "Basel"
        library.places.unpin(scan)
