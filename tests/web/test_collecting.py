import zipfile

import pytest
from playwright.sync_api import expect

from findsight import Library
from tests.support import save, shape


@pytest.fixture
def served(server):
    """The shared server's library, which is left as it was found."""
    with Library(server.library) as library:
        yield library
        for album in library.albums.list():
            library.albums.delete(album)
        for saved in library.searches.list():
            library.searches.delete(saved)


def thumbs(window, label="Selected pictures"):
    return window.page.get_by_role("list", name=label).locator(".thumb")


def expect_order(pictures, *names):
    expect(pictures).to_have_count(len(names))
    for place, name in enumerate(names):
        expect(pictures.nth(place)).to_have_accessible_name(name)


def middle(picture):
    box = picture.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_a_selection_is_made_arranged_kept_and_exported(window, server):
    page, tiles, selected = window.page, window.open(server).tiles, thumbs(window)
    tiles.nth(2).click(modifiers=["ControlOrMeta"])
    tiles.nth(0).click(modifiers=["Shift"])
    expect_order(selected, "c.jpg", "b.jpg", "Harbour")
    window.button("Select b.jpg").tap()
    tiles.nth(3).press("Space")
    expect_order(selected, "c.jpg", "Harbour", "d.png")

    selected.nth(2).drag_to(selected.nth(0), steps=3)
    expect_order(selected, "d.png", "c.jpg", "Harbour")
    selected.nth(0).press("Shift+ArrowRight")
    expect_order(selected, "c.jpg", "d.png", "Harbour")
    page.keyboard.press("Delete")
    expect(selected.nth(1)).to_be_focused()

    finger = page.context.new_cdp_session(page)
    start, end = middle(selected.nth(1)), middle(selected.nth(0))
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [start]})
    expect(page.locator(".dragged")).to_be_visible()
    finger.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [end]})
    expect_order(selected, "Harbour", "c.jpg")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".dragged")).to_have_count(0)
    page.reload()
    expect_order(selected, "Harbour", "c.jpg")

    window.button("Export").click()
    with page.expect_download() as download:
        window.button("Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == ["a.jpg", "c.jpg"]
    window.expect_text("Done: 2 exported.")
    window.expect_accessible()
    page.keyboard.press("Escape")

    window.button("Clear the selection").click()
    tiles.nth(0).press("Shift+ArrowRight")
    expect_order(selected, "Harbour", "b.jpg")
    page.keyboard.press("ControlOrMeta+a")
    expect(selected).to_have_count(4)
    window.expect_accessible()


def test_an_album_is_shown_in_its_order_and_edited(window, server, served):
    page, tiles = window.page, window.open(server).tiles
    for place in (3, 0, 2):
        tiles.nth(place).click(modifiers=["ControlOrMeta"])
    window.button("Add to album").click()
    page.get_by_label("Name of a new album").fill('<b>"Łódź"</b>')
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(tiles).to_have_text(["d.png", "Harbour", "c.jpg"])
    expect(window.button("As arranged")).to_have_attribute("aria-pressed", "true")

    tiles.nth(1).press("x")
    window.button("Remove from album").click()
    expect(tiles).to_have_text(["d.png", "c.jpg"])
    window.button("Undo").click()
    expect(tiles).to_have_text(["d.png", "Harbour", "c.jpg"])
    window.button('Edit <b>"Łódź"</b>').click()
    members = thumbs(window, "Pictures in the album")
    members.nth(0).press("Delete")
    window.button("Undo").click()
    members.nth(1).press("Delete")
    members.nth(1).press("Shift+Home")
    page.get_by_label("Name", exact=True).fill("Trip")
    window.expect_accessible()
    window.expects_failed_requests = True  # a search for the old name may be on its way
    window.button("Rename").click()
    expect(window.chips).to_have_text("album: Trip")
    expect(tiles).to_have_text(["c.jpg", "d.png"])

    window.button("Keep").click()
    window.button("Edit the album").click()
    window.button("Delete this album").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(tiles).to_have_count(4)
    assert served.albums.list() == []


def test_a_search_by_a_dropped_picture_is_saved_and_evaluated(window, server, served, tmp_path):
    page, tiles = window.page, window.open(server, where="has:date").tiles
    expect(tiles).to_have_count(3)
    window.send_file("drop", save(tmp_path / "green.png", shape("green", "triangle")))
    expect(tiles.first).to_have_text("c.jpg")
    window.button("Keep").click()
    window.button("Save this search").click()
    page.get_by_label("Name", exact=True).fill("Green")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Green").click()
    page.reload()
    expect(window.chips).to_have_text(["Green", "has: date"])
    expect(tiles.first).to_have_text("c.jpg")
    assert served.searches.get("Green").summary == "an example, has:date"

    (tmp_path / "topics.csv").write_text("topic;example\nfirst;green.png\n")
    (tmp_path / "qrels.txt").write_text("first 0 c.jpg 1\nfirst 0 <i>.jpg 1\n")
    window.open_library("Search")
    page.get_by_text("Measure how well it finds").click()
    for name, file in (
        ("topics", "topics.csv"),
        ("judgements", "qrels.txt"),
        ("pictures", "green.png"),
    ):
        page.locator(f"input[name={name}]").set_input_files(tmp_path / file)
    page.get_by_label("Compare with").select_option("Exact search")
    page.get_by_role("button", name="Measure", exact=True).click()
    expect(page.get_by_role("row", name="Exact search")).to_contain_text("0.500")
    window.expect_text("<i>.jpg is not in the library")
    window.expect_accessible()
