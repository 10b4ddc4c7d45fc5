import re
import shutil

import pytest
from playwright.sync_api import expect

from findsight import Library
from tests.fronts import Server
from tests.support import save, with_only
from tests.web.driving import PHONE, Window

ROLLS = 30
MARKUP = "<b>a & b"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Roll n has the picture n.jpg, of the year 1990 + n. Roll 25 also has deep/x.jpg."""
    folder = tmp_path_factory.mktemp("archive").resolve()
    picture = save(folder / "picture.jpg", 0)
    for name in [*(f"roll {n}/{n}.jpg" for n in range(ROLLS)), "roll 25/deep/x.jpg"]:
        (folder / "rolls" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(picture, folder / "rolls" / name)
    with Library(folder / "library") as library:
        with_only(library, "palette").add(folder / "rolls")
        ids = {hit.path.stem: hit.id for hit in library.search(k=100)}
        for n in range(ROLLS):
            tags = ["common", *[MARKUP] * (n < 2)]
            library.edit(ids[str(n)], {"date": f"{1990 + n}-05-21", "tag": tags})
    with Server(folder / "library") as server:
        server.ids = ids
        yield server


def branch(window, name):
    return window.page.get_by_role("treeitem", name=name, exact=True)


def test_the_tree_pages_finds_filters_and_follows_the_keys(window, archive):
    page = window.open(archive).page
    branch(window, "23 more").click()
    branch(window, "roll 25 2").click()
    expect(window.tiles).to_have_text(["25.jpg", "x.jpg"])
    expect(window.chips).to_have_text(["in: roll 25"])
    page.reload()  # the link alone opens the tree, past the end of the short list
    expect(branch(window, "deep 1")).to_be_visible()
    branch(window, "roll 25 2").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(window.tiles).to_have_text(["x.jpg"])
    expect(branch(window, "deep 1")).to_have_attribute("aria-selected", "true")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(branch(window, "deep 1")).to_have_count(0)
    page.get_by_label("Find a folder").fill("L 19")
    expect(page.get_by_role("treeitem")).to_have_text(["roll 19 1"])
    branch(window, "roll 19 1").click()
    expect(window.tiles).to_have_text(["19.jpg"])


def test_dates_tags_and_a_shuffle_narrow_and_reorder_the_results(window, archive):
    page = window.open(archive).page
    timeline = page.get_by_role("listbox", name="Timeline")
    bars = timeline.get_by_role("option")
    expect(bars).to_have_count(ROLLS)
    bars.nth(3).drag_to(bars.nth(1), force=True)
    expect(window.tiles).to_have_text(["3.jpg", "2.jpg", "1.jpg"])
    expect(bars.first).to_have_accessible_name("May 1991: 1 picture")
    timeline.hover()
    timeline.press("End")
    page.mouse.move(0, 0)  # the keys keep their place
    timeline.press("Shift+ArrowLeft")
    timeline.press("Enter")
    expect(window.chips).to_have_text(["date: 1993-04..1993-05"])
    window.button("Any time").click()
    window.button(MARKUP).click()
    expect(window.tiles).to_have_text(["1.jpg", "0.jpg"])
    page.get_by_role("button", name=MARKUP, pressed=True).click()
    expect(window.headline).to_have_text("31 pictures")

    with page.expect_response("**/api/search") as reply:
        window.button("Shuffle").click()
    dealt = [hit["fields"]["name"] for hit in reply.value.json()["hits"][:8]]
    assert dealt != [f"{n}.jpg" for n in range(29, 21, -1)]
    page.reload()
    expect(window.tiles).to_contain_text(dealt)
    expect(window.results.get_by_role("heading", level=2)).to_have_count(0)


def test_the_strip_walks_on_from_the_focus_and_the_tree_follows(window, archive):
    page = window.open(archive, where="name:23", view=archive.ids["23"]).page
    window.button("Show the pictures before and after").click()
    strip = page.get_by_role("listbox", name="Strip")
    centre = strip.get_by_role("option", selected=True)
    window.expect_text("24 of 30")
    heights = [strip.get_by_role("option").nth(n).bounding_box()["height"] for n in (21, 22, 23)]
    assert heights[0] < heights[1] < heights[2]
    strip.get_by_role("option", name="24.jpg").click()
    expect(centre).to_have_accessible_name(re.compile("^24.jpg"))
    strip.press("ArrowRight")
    expect(branch(window, "roll 25 0")).to_have_attribute("aria-current", "location")
    window.expect_accessible()
    page.get_by_label("Order of the strip").select_option("By name")
    window.expect_text("1 of 1")
    window.link("roll 25").click()
    expect(window.tiles).to_have_text(["25.jpg", "x.jpg"])


def test_the_tour_covers_nothing_ends_for_good_and_can_be_reopened(browser, archive):
    window = Window(browser.new_page(viewport=PHONE, has_touch=True))  # on its first visit
    page = window.open(archive).page
    tour = page.get_by_role("complementary", name="Tour")
    expect(tour).to_contain_text("1 of 4")
    results = window.results.bounding_box()
    assert results["y"] + results["height"] <= tour.bounding_box()["y"]
    window.expect_accessible()
    for name in ("Go on", "Go on", "Go on", "Got it"):
        window.button(name).tap()
    page.reload()
    expect(window.headline).to_have_text("31 pictures")
    expect(tour).to_have_count(0)
    window.button("How to search").click()
    window.button("Take the tour").click()
    window.button("End the tour").click()
    expect(tour).to_have_count(0)
    assert window.faults == []
