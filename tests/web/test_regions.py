from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.posters import poster, scene
from tests.support import save


@pytest.fixture
def library(library, photos):
    save(photos / "here.png", scene(10, (poster(1), (20, 30))))
    save(photos / "yonder.png", scene(11, (poster(1), (220, 150))))
    save(photos / "other.png", scene(12))
    library.add(photos)
    return library


def sides_in(page):
    [example] = parse_qs(urlsplit(page.url).query)["like"]
    return list(map(int, example.split("_")[1:]))


def test_a_lasso_finds_a_detail_and_outlines_it(window, own_server):
    page = window.open(own_server).page
    window.view("here.png")
    window.button("Find a detail").click()
    area = page.locator(".lasso-area").bounding_box()
    scale = area["width"] / 400
    page.mouse.move(area["x"] + 180 * scale, area["y"] + 150 * scale)
    page.mouse.down()
    page.mouse.move(area["x"] + 20 * scale, area["y"] + 30 * scale, steps=3)
    page.mouse.up()
    window.expect_accessible()

    held = []
    page.route(
        "**/api/search",
        lambda route: (
            route.continue_() if "verify" in route.request.post_data else held.append(route)
        ),
    )
    window.viewer.get_by_role("button", name="Search").click()
    expect(window.headline).to_have_text("Looking closer…")
    expect(window.tiles).to_have_count(3)
    assert sides_in(page) == pytest.approx([20, 30, 160, 120], abs=1)
    expect(window.chips).to_contain_text("With this detail")
    expect(window.chips.locator("svg image")).to_have_count(1)
    held[-1].continue_()
    page.unroute("**/api/search")
    expect(window.tiles.filter(has=page.locator(".outline"))).to_have_count(2)

    window.button("Tune").click()
    with page.expect_response(lambda r: '"exact":true' in (r.request.post_data or "")) as exact:
        page.get_by_label("Exact search").check()
    assert exact.value.ok
    page.keyboard.press("Escape")

    window.view("yonder.png")
    frame = window.viewer.locator(".outline").bounding_box()
    drawn = window.viewer.locator(".outline path").first.evaluate("path => path.getBBox().x")
    assert drawn == pytest.approx(220, abs=3)
    assert frame["width"] / frame["height"] == pytest.approx(4 / 3, abs=0.01)

    window.button("Find a detail").press("Enter")
    page.keyboard.press("Escape")
    expect(page.locator(".lasso")).to_have_count(0)
    for key in ("Enter", "Enter", "ArrowRight", "Shift+ArrowDown"):
        page.keyboard.press(key)
        expect(page.locator(".lasso :focus, .lasso-bar :focus")).to_have_count(1)
    window.expect_viewing("yonder.png")
    page.keyboard.press("Enter")
    expect(window.viewer).to_be_hidden()
    assert sides_in(page) == [141, 100, 134, 108]
