from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.support import eventually, shape

_TOPMOST = """(main) => {
    const { top, bottom } = main.getBoundingClientRect();
    const boxOf = (tile) => tile.getBoundingClientRect();
    const tile = [...main.querySelectorAll(".tile")].find((tile) => boxOf(tile).bottom > top);
    return tile && boxOf(tile).top < bottom && [tile.dataset.item, Math.round(boxOf(tile).top)];
}"""


@pytest.fixture(autouse=True)
def network(window):
    """The items have no previews, so the browser does not ask for them."""
    window.expects_failed_requests = True
    session = window.page.context.new_cdp_session(window.page)
    session.send("Network.enable")
    session.send("Network.setBlockedURLs", {"urls": ["*/preview*"]})
    return session


def topmost(window):
    """The id of the first picture in view, and its height on the page."""
    return eventually(lambda: window.results.evaluate(_TOPMOST))


def test_the_grid_scrolls_through_100_000_items(window, huge_server, network):
    pages = []
    window.page.on("request", lambda r: r.url.endswith("/search") and pages.append(r))
    window.open(huge_server)
    expect(window.headline).to_have_text("100,000 pictures")
    grid = window.page.get_by_role("region", name="Pictures")
    while (last := pages[-1].post_data_json).get("offset", 0) + last["k"] < 100_000:
        with window.page.expect_request("**/api/search"):
            height = grid.get_attribute("style")
            window.results.evaluate("(main) => main.scrollTo(0, main.scrollHeight)")
        expect(grid).not_to_have_attribute("style", height)
        assert grid.locator(".tile").count() < 150
    assert len(pages) < 40  # each is followed by a layout of all that came before

    waiting = []
    network.send("Network.setBlockedURLs", {"urls": []})
    window.page.route("**/items/100000/preview*", lambda route: waiting.append(route))
    window.tiles.first.press("End")
    expect(window.tiles.last).to_be_in_viewport()
    expect(grid.locator(".tile").last).to_have_attribute("data-item", "100000")
    before = topmost(window), window.tiles.last.bounding_box()
    shape(size=(30, 90)).save(tall := BytesIO(), "JPEG")
    [route] = eventually(lambda: window.tiles.count() and waiting)
    route.fulfill(body=tall.getvalue(), content_type="image/jpeg")
    expect(window.tiles.last.locator("img")).to_have_js_property("naturalHeight", 90)
    assert (topmost(window), window.tiles.last.bounding_box()) == before


def test_back_forward_and_reload_restore_the_place_and_the_focus(window, huge_server):
    page = window.page
    expect(window.open(huge_server).tiles.first).to_be_visible()

    def scroll_deep():
        return window.results.evaluate("(main) => (main.scrollTo(0, 20000), main.scrollTop)") > 19e3

    page.route("**/api/search", lambda route: route.fulfill(status=500), times=1)
    scroll_deep()
    window.button("Try again").click()
    eventually(scroll_deep)
    id, _ = wide = topmost(window)
    clicked = page.locator(f".tile[data-item='{int(id) + 14}']")
    height = clicked.bounding_box()["y"]
    clicked.click()
    expect(window.panel).to_have_attribute("data-item", str(int(id) + 14))
    eventually(lambda: topmost(window) != wide)
    assert clicked.bounding_box()["y"] == pytest.approx(height, abs=1)
    narrow = topmost(window)

    window.search("width>90000")
    eventually(lambda: topmost(window)[0] == "90001")
    for leave, place in ((page.go_back, narrow), (page.go_back, wide), (page.go_forward, narrow)):
        leave()
        eventually(lambda place=place: topmost(window) == place)
        expect(window.panel).to_have_count(int(place is narrow))
    page.reload(wait_until="commit")
    eventually(lambda: topmost(window) == narrow)
    window.link("Spiral").click()
    window.link("Grid").click()
    eventually(lambda: topmost(window) == narrow)
