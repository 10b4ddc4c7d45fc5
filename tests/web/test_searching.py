import re

import pytest
from playwright.sync_api import expect

from tests.support import save, shape
from tests.web.driving import PHONE


@pytest.fixture
def triangle(tmp_path):
    return save(tmp_path / "example.png", shape("green", "triangle", (400, 300)))


def test_without_a_query_all_pictures_are_listed_by_date(window, server):
    window.open(server)
    expect(window.tiles).to_have_text(["Harbour", "b.jpg", "c.jpg", "d.png"])
    expect(window.results.get_by_role("heading", level=2)).to_have_text(["2021 – 2019", "No date"])
    window.button("Oldest").click()
    expect(window.tiles).to_have_text(["c.jpg", "b.jpg", "Harbour", "d.png"])


def test_the_end_of_the_good_matches_is_marked_and_sorting_keeps_only_them(window, server):
    window.open(server).search("Harbour")
    expect(window.headline).to_have_text("1 good match")
    window.expect_text("Weaker matches")
    window.button("Draw").click()
    expect(window.page.get_by_role("application", name="Canvas")).to_be_visible()
    window.expect_text("Weaker matches")
    window.button("Oldest").click()
    expect(window.tiles).to_have_text(["Harbour"])


def test_it_says_when_all_that_is_asked_for_is_unwanted(window, canvas):
    canvas.drag((0.3, 0.3), (0.6, 0.6)).press("Unwanted area").drag((0.2, 0.2), (0.7, 0.7))
    expect(window.headline).to_have_text("Pictures least like the drawing")
    canvas.press("Pen").drag((0.8, 0.2), (0.8, 0.8))
    expect(window.headline).not_to_contain_text("least like")
    canvas.press("Undo").parts()
    window.search("Harbour")
    expect(window.headline).not_to_contain_text("least like")


def test_it_says_when_nothing_matches_well(window, server):
    window.open(server, q="an elephant in a river", sort="newest")
    window.link("Show the nearest pictures").click()
    expect(window.tiles).to_have_count(4)
    expect(window.headline).to_have_text("No good matches")


def test_a_typed_filter_becomes_a_removable_chip(window, server):
    window.open(server).search("square folder:home")
    expect(window.chips).to_have_text(["folder: home"])
    expect(window.box).to_have_value("square")
    expect(window.tiles).to_have_text(["d.png", "c.jpg"])
    window.button("Remove folder: home").click()
    expect(window.tiles).to_have_count(4)

    window.search("a square date:1700")
    window.link("Search all pictures").click()
    expect(window.tiles).to_have_count(4)
    expect(window.box).to_have_value("a square")


def test_a_faulty_filter_is_marked_and_can_be_corrected(window, server):
    window.expects_failed_requests = True
    window.open(server).search('NOT tag:"😀" tittle:harbour')
    expect(window.page.get_by_role("alert").locator("mark")).to_have_text("tittle")
    expect(window.chips).to_have_count(0)
    window.button("Did you mean title?").click()
    expect(window.tiles).to_have_text(["Harbour"])


@pytest.mark.parametrize(
    ("query", "message"),
    [({"where": "date:soon"}, "is not a date"), ({"upload": "0"}, "no longer kept")],
)
def test_a_link_that_fails_says_why_and_leads_on(window, server, query, message):
    window.expects_failed_requests = True
    window.open(server, **query).expect_text(message)
    window.link("Show all pictures").click()
    expect(window.tiles).to_have_count(4)


def test_a_misspelling_gets_a_suggestion(window, server):
    window.open(server).search("anacnoda")
    window.results.get_by_role("link", name="anaconda").click()
    expect(window.box).to_have_value(re.compile("anaconda", re.IGNORECASE))


@pytest.mark.parametrize("gesture", ["drop", "paste"])
def test_a_picture_can_be_dropped_or_pasted_anywhere(window, server, triangle, gesture):
    expect(window.open(server).tiles).to_have_count(4)
    window.send_file(gesture, triangle)
    expect(window.chips).to_have_text(["Like this"])
    expect(window.tiles.first).to_have_text("c.jpg")


def test_a_chosen_picture_and_words_are_summed(window, server, triangle):
    with window.open(server, q="green").page.expect_file_chooser() as chooser:
        window.button("Search by picture").click()
    with window.page.expect_request(lambda request: b'"sum"' in (request.post_data_buffer or b"")):
        chooser.value.set_files(triangle)
    expect(window.tiles.first).to_have_text("c.jpg")
    window.button("Clear the search").click()
    expect(window.headline).to_have_text("4 pictures")


def test_a_file_that_is_no_picture_is_refused_in_words(window, server):
    window.expects_failed_requests = True
    window.open(server).page.set_input_files("[type=file]", server.pictures / "broken.jpg")
    expect(window.page.get_by_role("alert")).to_be_visible()
    expect(window.chips).to_have_count(0)


def test_a_newer_search_cancels_one_that_is_under_way(window, server):
    expect(window.open(server).tiles).to_have_count(4)
    window.page.route("**/api/search", lambda _: None, times=1)  # never answered
    with window.page.expect_request("**/api/search"):
        window.search("a red circle")
    with window.page.expect_event("requestfailed"):
        window.search("a blue square")
    expect(window.tiles.first).to_have_text("b.jpg")


def test_back_forward_and_reload_restore_the_search(window, server):
    window.open(server).search("square folder:home")
    expect(window.tiles).to_have_count(2)
    window.page.go_back()
    expect(window.tiles).to_have_count(4)
    expect(window.box).to_have_value("")
    window.page.go_forward()
    expect(window.tiles).to_have_count(2)
    window.page.reload()
    expect(window.box).to_have_value("square")
    expect(window.chips).to_have_text(["folder: home"])


def test_a_facet_narrows_the_results_until_it_is_pressed_again(window, server):
    window.open(server).page.get_by_text("Formats").click()
    window.button("png 1").click()
    expect(window.tiles).to_have_text(["d.png"])
    window.button("png 1").click()
    expect(window.tiles).to_have_count(4)

    window.button("Count another field").click()
    window.page.get_by_label("Field to count").select_option("Title")
    window.button("Harbour 1").click()
    expect(window.tiles).to_have_text(["Harbour"])
    window.page.reload()
    window.button("Hide this field").click()
    expect(window.button("Harbour 1")).to_have_count(0)


def test_on_a_phone_the_facets_are_in_a_drawer(window, server):
    window.page.set_viewport_size(PHONE)
    expect(window.open(server).tiles).to_have_count(4)
    assert window.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    window.button("Filters").tap()
    window.page.get_by_role("treeitem", name="home 2").tap()
    window.page.touchscreen.tap(PHONE["width"] - 10, 400)
    expect(window.page.get_by_role("dialog")).to_have_count(0)
    expect(window.tiles).to_have_text(["c.jpg", "d.png"])
    window.button("Clear the search").tap()
    window.page.get_by_role("combobox", name="Sort").select_option("Oldest")
    expect(window.tiles).to_have_text(["c.jpg", "b.jpg", "Harbour", "d.png"])


def test_every_example_in_the_help_is_understood(window, server):
    window.open(server).button("How to search").click()
    window.expect_text("Comparisons")
    examples = window.page.get_by_role("term").all_text_contents()
    window.page.keyboard.press("Escape")
    assert examples
    for count, example in enumerate(examples, start=1):
        window.search(example)
        expect(window.chips).to_have_count(count)
