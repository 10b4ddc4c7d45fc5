import re

import pytest
from playwright.sync_api import expect

from tests.web.driving import PHONE


def id_of(window, name):
    return int(window.tile(name).get_attribute("href").rpartition("view=")[2])


def test_results_hold_still_while_they_are_marked_and_then_follow(window, server):
    page = window.page
    expect(window.open(server, q="a red circle").tiles.first).to_have_text("Harbour")
    places = [tile.bounding_box() for tile in window.tiles.all()]
    wanted, unwanted = id_of(window, "c.jpg"), id_of(window, "Harbour")
    window.tile("c.jpg").hover()
    page.locator(".tile", has_text="c.jpg").get_by_label("More like this").click()
    window.tile("Harbour").press("n")
    window.tile("d.png").press("n")
    window.button("Undo the last mark").click()
    window.expect_text("2 new marks")
    assert [tile.bounding_box() for tile in window.tiles.all()] == places
    assert window.sent()["relevant"] == []

    window.button("Update results").click()
    expect(window.tiles).to_have_count(3)
    expect(window.tiles.first).to_have_text("c.jpg")
    assert (window.sent()["relevant"], window.sent()["irrelevant"]) == ([wanted], [unwanted])
    page.go_back()
    expect(window.tiles).to_have_count(4)
    window.expect_text("2 new marks")
    page.go_forward()

    window.button("Your marks").click()
    page.get_by_text("How marks are used").click()
    page.get_by_role("radio", name="Add examples").check()
    assert window.sent()["feedback"] == "expand"
    window.expect_accessible()
    page.get_by_role("group", name="Not these").get_by_role("button").click()
    expect(window.tiles).to_have_count(4)
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(window.tiles).to_have_count(3)
    page.keyboard.press("Escape")

    window.search("a red square")
    expect(window.button("Your marks")).to_be_visible()
    assert window.sent()["relevant"] == [wanted]
    window.search("something blue")
    expect(window.chips).to_have_count(0)


def test_marks_from_the_panel_and_the_viewer_are_a_search_by_themselves(window, server):
    window.open(server).tile("d.png").click()
    window.panel.get_by_role("button", name="More like this").click()
    window.view("b.jpg")
    window.page.keyboard.press("n")
    expect(window.viewer.get_by_role("button", name="Not this", pressed=True)).to_be_visible()
    window.page.keyboard.press("Escape")
    expect(window.tile("b.jpg")).to_be_focused()
    window.page.keyboard.press("r")
    expect(window.tiles).to_have_text(["d.png", "Harbour", "c.jpg"])
    expect(window.headline).to_contain_text("good match")
    expect(window.tiles.first).to_be_focused()
    window.panel.get_by_text("Why it matched").click()
    expect(window.panel).to_contain_text("Your marks")
    window.button("Remove the marks").click()
    expect(window.headline).to_have_text("4 pictures")


def test_dragging_on_the_spiral_sets_a_target_and_moves_the_sliders(window, server):
    page = window.page
    window.open(server, show="spiral").link("Try it with a picture").click()
    seats = window.results.get_by_role("listitem")
    second = seats.and_(page.locator("[aria-posinset='2']"))
    id = second.get_by_role("button").get_attribute("data-item")
    dragged = seats.filter(has=page.locator(f"[data-item='{id}']"))
    subject = page.get_by_role("slider", name="Subject")
    expect(subject).to_have_value("1")

    dragged.drag_to(page.locator(".spiral"), target_position={"x": 5, "y": 5})
    expect(dragged).to_have_attribute("aria-posinset", "4")
    assert window.sent()["targets"] == {id: pytest.approx(0, abs=0.05)}
    assert window.sent()["feedback"] == "reweigh"
    expect(subject).not_to_have_value("1")
    expect(window.panel).to_have_count(0)
    window.expect_accessible()

    dragged.get_by_role("button").press("ArrowUp")
    expect(dragged).to_have_attribute("aria-posinset", "1")
    expect(dragged.get_by_role("button")).to_be_focused()
    subject.fill("0.5")
    assert "targets" not in window.sent()
    assert window.sent()["query"]["using"]["subject"] == {"weight": 0.5}


def test_on_a_phone_the_spiral_learns_from_buttons_and_the_views_are_in_reach(window, server):
    window.page.set_viewport_size(PHONE)
    window.open(server, q="a red circle").link("Spiral").tap()
    window.results.get_by_role("button", name="c.jpg").tap()
    expect(window.panel).to_contain_text("c.jpg")
    window.button("Nearer").tap()
    [target] = window.sent()["targets"].values()
    assert target > 0.5
    assert "feedback" not in window.sent()  # words have no weights, so the usual method learns
    assert window.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    window.button("Tools").tap()
    window.page.get_by_role("link", name="Duplicates").tap()
    expect(window.page).to_have_url(re.compile("show=duplicates"))
