import json
import re
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from findsight import Library
from tests.fronts import Server
from tests.support import with_only
from tests.tasks.topics import topic_of, write_topics
from tests.web.driving import PHONE


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    """Serves enough pictures to zoom into."""
    with Library(write_topics(tmp_path_factory.mktemp("topics"), 1000)) as library:
        with_only(library, "subject", "colour_grid")
    with Server(library.path) as server:
        yield server


def pictures_in(window, name):
    return window.page.get_by_role("region", name=name, exact=True).locator(".thumb")


def ids_of(pictures):
    return pictures.evaluate_all("all => all.map((one) => Number(one.dataset.item))")


def in_address(window, name):
    return parse_qs(urlsplit(window.page.url).query)[name][0]


def drag(page, box, across, down):
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=3)
    page.mouse.up()


def test_a_walk_from_a_hub_grows_a_network_that_outlasts_other_views(window, topics):
    page = window.open(topics, show="network").page
    around, nodes = pictures_in(window, "Neighbours"), pictures_in(window, "Kept pictures")
    ticks = page.locator(".network-tick")
    pictures_in(window, "Starting points").first.click()
    ticks.nth(0).click()
    ticks.nth(2).click()
    hub, first, _, third, *_ = judged = ids_of(around)
    window.button("Keep 2, hide the rest").click()
    expect(around).to_have_count(3)
    expect(nodes).to_have_count(3)
    assert ids_of(around) == ids_of(nodes) == [hub, first, third]

    nodes.nth(1).click()
    expect(ticks.first).to_be_visible()
    assert set(ids_of(around)) & set(judged) == {first}
    window.expect_accessible()

    before = nodes.nth(2).bounding_box()["y"] - nodes.first.bounding_box()["y"]
    drag(page, nodes.nth(2).bounding_box(), 0, 40)
    expect(page).to_have_url(re.compile(rf"\*m\.{third}\..*focus={first}$"))
    assert nodes.nth(2).bounding_box()["y"] - nodes.first.bounding_box()["y"] > before + 10
    nodes.first.press("Shift+ArrowLeft")
    expect(page).to_have_url(re.compile(rf"\*m\.{hub}\.-25\.0&"))

    ticks.first.click()
    window.button("Search this way").click()
    expect(window.tiles.first).to_be_visible()
    weights = json.loads(in_address(window, "using"))["example"]
    assert in_address(window, "like") == str(first)
    assert sum(use["weight"] for use in weights.values()) == pytest.approx(1, abs=0.01)

    window.link("Neighbours").click()
    expect(nodes).to_have_count(3)
    nodes.first.click()
    window.button("Bring the others back").click()
    expect(nodes).to_have_count(0)
    page.go_back()
    window.button("Select explored").click()
    window.expect_text("1 selected")
    window.button("Select all").click()
    window.expect_text("3 selected")
    window.button("Remove explored").click()
    expect(nodes).to_have_count(2)
    window.button("Start again").click()
    expect(nodes).to_have_count(0)


def test_results_lie_by_similarity_without_overlap_and_share_the_focus(window, topics):
    page = window.open(topics, show="layout").page
    pictures = pictures_in(window, "Pictures by similarity")
    expect(pictures).to_have_count(60)
    boxes = pictures.evaluate_all("all => all.map((one) => one.getBoundingClientRect().toJSON())")
    for a, b in combinations(boxes, 2):
        assert (
            max(
                a["x"] - b["right"], b["x"] - a["right"], a["y"] - b["bottom"], b["y"] - a["bottom"]
            )
            > 0
        )

    page.get_by_role("combobox", name="Show").select_option("30")
    expect(pictures).to_have_count(30)
    with page.expect_response("**/explore/layout") as reply:
        page.get_by_role("combobox", name="Alike in").select_option(label="Colour")
    assert (reply.value.request.post_data_json["using"], reply.value.ok) == ("colour_grid", True)
    pictures.first.click()
    expect(window.panel).to_have_attribute("data-item", str(ids_of(pictures)[0]))
    window.expect_accessible()


def test_the_overview_shows_hits_opens_tiles_and_zooms(window, topics):
    page = window.open(topics, show="overview", like=7, focus=7).page
    tiles = pictures_in(window, "Map of the collection")
    expect(window.headline).to_have_text(re.compile(r"^\d+ matches among 1,000$"))
    tiles.and_(page.locator("[aria-current=true]")).click()
    matches = pictures_in(window, "Matches")
    expect(matches.first).to_have_attribute("data-item", "7")
    assert {topic_of(id) for id in ids_of(matches)} == {7}
    window.expect_accessible()
    window.button(f"Select {matches.count()}").click()
    window.expect_text(f"{matches.count()} selected")

    window.button("Zoom in").click()
    expect(window.button("Zoom in")).to_be_disabled()
    expect(tiles.and_(page.locator("[aria-current=true]"))).to_be_in_viewport()
    assert tiles.count() <= 19 * 15  # of 24 × 16: those in sight, and a margin
    scroller = page.locator(".overview-scroller")
    left = scroller.evaluate("scroller => scroller.scrollLeft")
    drag(page, scroller.bounding_box(), 60 if left > 60 else -60, 0)
    assert abs(scroller.evaluate("scroller => scroller.scrollLeft") - left) == pytest.approx(
        60, abs=1
    )
    page.keyboard.down("Control")
    page.mouse.wheel(0, 100)
    page.keyboard.up("Control")
    expect(window.button("Zoom out")).to_be_disabled()
    page.evaluate("history.go(-2)")
    expect(matches.first).to_be_visible()

    page.set_viewport_size(PHONE)
    window.open(topics, show="overview")
    tiles.first.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(tiles.nth(1)).to_have_attribute("aria-expanded", "true")  # the map lies on its side
    page.keyboard.press("Escape")
    expect(page.get_by_role("region", name="In this tile")).to_be_hidden()


def test_a_faulty_filter_or_one_that_leaves_nothing_says_what_to_do(window, topics):
    window.open(topics, show="network", where="width:7", focus=7)
    window.expect_text("No others are left")
    window.link("Start elsewhere").click()
    expect(pictures_in(window, "Starting points")).to_have_count(1)

    window.expects_failed_requests = True
    window.open(topics, show="overview", where="widht:7")
    expect(window.results.get_by_role("alert")).to_contain_text("widht")
    expect(window.button("Try again")).to_be_visible()


def test_the_page_works_in_a_browser_that_forbids_storage(window, topics):
    window.page.add_init_script("""
        for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, { get() { throw new Error("forbidden"); } });
    """)
    window.open(topics, show="network")
    expect(pictures_in(window, "Starting points").first).to_be_visible()
