import shutil

import pytest
from playwright.sync_api import expect

from tests.support import eventually, save, shape

pytestmark = pytest.mark.usefixtures("without_models")

_TOP_TILE = """(main) => {
    const { top } = main.getBoundingClientRect();
    const isShown = (tile) => tile.getBoundingClientRect().bottom > top;
    return [...main.querySelectorAll(".tile > a")].find(isShown).getAttribute("href");
}"""


def fill(folder, count, date):
    """Copies share one description, so that many are quickly indexed."""
    first = save(folder / "0.jpg", shape(), date=date)
    for number in range(1, count):
        shutil.copy(first, folder / f"{number}.jpg")


def test_an_empty_library_invites_a_folder_and_then_fills(window, own_server, photos):
    window.expects_failed_requests = True
    save(photos / "a.jpg", shape())
    window.open(own_server).expect_text("Add your pictures")
    path = window.page.get_by_label("Folder path")
    path.fill(str(photos / "absent"))
    path.press("Enter")
    expect(window.page.get_by_role("alert")).to_contain_text("absent")
    path.fill(str(photos))
    path.press("Enter")
    expect(window.tiles).to_have_text(["a.jpg"])


def test_indexing_can_be_paused_and_resumed(window, own_server, library, photos):
    fill(photos, 2, None)
    window.open(own_server).page.get_by_label("Folder path").fill(str(photos))
    with library._store.job_lock.hold():  # so that indexing cannot finish before the click
        window.button("Add folder").click()
        window.button("Pause").click()
        window.expect_text("Indexing is paused")
    window.page.reload()
    window.button("Resume").click()
    expect(window.headline).to_have_text("2 pictures")
    expect(window.page.get_by_role("region", name="Indexing")).to_have_count(0)
    assert library.status().undescribed == 0


def test_a_search_says_when_it_may_be_incomplete(window, server):
    def add_notice(route):
        route.fulfill(json=route.fetch().json() | {"notice": "indexing has not finished"})

    window.page.route("**/api/search", add_notice)
    window.open(server, q="square").expect_text("Indexing has not finished.")
    window.page.unroute_all(behavior="wait")


def test_a_long_grid_pages_stays_small_and_holds_its_place(window, own_server, library, photos):
    fill(photos / "old", 400, "2001:01:01 00:00:00")
    library.add(photos)
    window.open(own_server).tiles.first.focus()
    seen = set()

    def scroll_on():
        addresses = window.tiles.evaluate_all("(tiles) => tiles.map((tile) => tile.href)")
        assert len(addresses) == len(set(addresses)) < 100
        seen.update(addresses)
        window.tiles.last.evaluate("(tile) => tile.scrollIntoView({ block: 'end' })")
        return len(seen) == 400

    eventually(scroll_on)
    expect(window.tiles.first).to_be_focused()
    window.results.evaluate("(main) => main.scrollTo(0, 5000)")
    distance = "(tile) => Math.abs(tile.getBoundingClientRect().y || Infinity)"
    eventually(lambda: window.tiles.nth(1).evaluate(distance) < 1500)
    anchor = window.page.locator(f"[href='{window.results.evaluate(_TOP_TILE)}']")
    before = anchor.bounding_box()["y"]
    fill(photos / "new", 30, "2020:01:01 00:00:00")
    expect(window.headline).to_have_text("430 pictures")
    assert anchor.bounding_box()["y"] == before


def test_skipped_files_are_listed_with_their_reasons(window, server):
    window.open(server).button("Library 1 skipped").click()
    [skipped] = window.page.request.get(f"{server.url}api/skipped").json()
    entry = window.page.get_by_role("listitem").filter(has_text="broken.jpg")
    expect(entry).to_contain_text(skipped["reason"], ignore_case=True)


def test_an_offline_drive_keeps_its_previews(window, own_server, library, photos):
    library.add(save(photos / "a.jpg", shape()).parent)
    photos.rename(photos.with_name("unplugged"))
    library.add()
    window.open(own_server).expect_text(f"Offline: {photos}")
    window.view("a.jpg")
    window.expect_text("Only the preview is here")
    expect(window.link("Original")).to_have_count(0)


def test_the_page_outlives_a_restart_of_the_server(window, own_server, library, photos):
    window.expects_failed_requests = True
    library.add(save(photos / "a.jpg", shape()).parent)
    expect(window.open(own_server).tiles).to_have_count(1)
    own_server.stop()
    window.button("Oldest").click()
    window.expect_text("Findsight is not answering")
    window.expect_text("Start it again")
    own_server.start()
    expect(window.tiles).to_have_count(1)
    expect(window.page.get_by_text("Start it again")).to_have_count(0)


def test_the_settings_leave_out_forget_describe_and_remove(window, own_server, library, photos):
    fill(photos / "private", 2, None)
    fill(photos / "public", 1, None)
    library.add(photos)
    page = window.open(own_server).page
    window.button("Library").click()
    window.button("Leave out…").click()
    page.get_by_label("Name or pattern").fill("priv*")
    window.button("Leave it out").click()
    window.expect_text("still remembers 2 files")
    window.button("Forget…").click()
    window.button("Forget for good").click()
    eventually(lambda: library.status().gone == 0)
    window.button("Stop leaving out priv*").click()
    window.expect_text("3 files")

    page.request.put(f"{own_server.url}api/indexing", data={"paused": True})
    page.get_by_role("tab", name="Search").click()
    page.get_by_text("Ways of comparing pictures").click()
    page.get_by_role("switch", name="Colour moments").click()
    window.expect_text("0 of 3 described")
    page.get_by_role("switch", name="Colour moments").click()
    window.expect_accessible()
    window.button("Switch off").click()
    expect(page.get_by_label("Pictures described")).to_have_count(0)

    page.get_by_role("tab", name="Folders").click()
    window.button(f"Remove {photos}").click()
    window.button("Cancel").click()
    assert library.status().items == 3
    window.button(f"Remove {photos}").click()
    window.button("Remove from the library").click()
    window.expect_text("0 pictures, indexed")
    assert (library.status().items, len(list(photos.rglob("*.jpg")))) == (0, 3)
