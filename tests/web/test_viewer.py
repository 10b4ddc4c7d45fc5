import re
import sys

import pytest
from playwright.sync_api import expect

from tests.media.samples import dng
from tests.support import eventually, save, shape
from tests.web.driving import PHONE

MARKUP = '<img src="//example.invalid/" onerror="console.error(1)"> & <b>bold</b>'


def test_the_viewer_shows_the_full_picture_and_leads_on(window, server):
    window.open(server).view("Harbour")
    expect(window.viewer.locator("img[src*='/picture']")).to_be_visible()
    original = server.pictures / "trip" / "a.jpg"
    for fact in ("21 May 2021", "ƒ/2.8 · 1/250 s · ISO 200", "JPEG · 320 × 240", str(original)):
        expect(window.viewer).to_contain_text(fact)
    window.expect_accessible()
    with window.page.expect_download() as download:
        window.link("Original").click()
    assert download.value.path().read_bytes() == original.read_bytes()

    window.viewer.get_by_role("link", name='a "b"').click()
    expect(window.tiles).to_have_text(["Harbour"])
    window.view("Harbour")
    window.link("Find similar").click()
    expect(window.chips).to_have_text(["Like this"])
    expect(window.tiles).to_have_count(4)
    expect(window.tiles.first).to_have_text("Harbour")


def test_a_click_puts_a_picture_in_focus_in_every_view_and_another_opens_it(window, server):
    title = window.panel.get_by_role("heading").first
    window.open(server).tile("b.jpg").click()
    expect(title).to_have_text("b.jpg")
    window.page.keyboard.press("ArrowRight")
    expect(title).to_have_text("c.jpg")
    window.link("Spiral").click()
    expect(title).to_have_text("c.jpg")
    window.page.go_back()

    window.tile("c.jpg").click()
    window.expect_viewing("c.jpg")
    window.button("Previous").click()
    window.page.keyboard.press("Escape")
    expect(title).to_have_text("b.jpg")
    window.button("Close the panel").click()
    expect(window.panel).to_have_count(0)
    window.tile("c.jpg").dblclick(delay=60)  # the panel opens under the pointer
    window.expect_viewing("c.jpg")


def test_the_keyboard_reaches_everything(window, server):
    press = window.page.keyboard.press
    window.open(server).tiles.first.focus()
    press("ArrowRight")
    expect(window.tiles.nth(1)).to_be_focused()
    press("Enter")
    window.expect_viewing("b.jpg")
    press("ArrowRight")
    window.expect_viewing("c.jpg")
    press("Escape")
    expect(window.tiles.nth(2)).to_be_focused()
    press("ArrowDown")
    expect(window.tiles.last).to_be_focused()
    press("/")
    expect(window.box).to_be_focused()


def test_buttons_and_swipes_step_through_the_results(window, server):
    window.page.set_viewport_size(PHONE)
    window.open(server).tile("Harbour").tap(position={"x": 20, "y": 60})
    window.expect_viewing("Harbour")
    expect(window.button("Previous")).to_have_count(0)
    window.button("Next").tap()
    window.expect_viewing("b.jpg")
    window.touch([(300, 200)], [(200, 200)], [(100, 200)])
    window.expect_viewing("c.jpg")
    window.button("Previous").tap()  # which must not be spent on stopping a fling
    window.expect_viewing("b.jpg")
    window.page.go_back()
    expect(window.viewer).to_have_count(0)


def test_a_link_opens_a_picture_that_is_not_among_the_results(window, server):
    address = window.open(server).tiles.first.get_attribute("href")
    window.open(server, where="folder:home", view=address.removeprefix("/?view="))
    window.expect_viewing("Harbour")
    window.button("Back to the results").click()
    expect(window.tiles).to_have_text(["c.jpg", "d.png"])


@pytest.mark.usefixtures("without_models")
def test_a_picture_is_zoomed_and_panned_and_then_gets_sharper(window, own_server, library, photos):
    library.add(save(photos / "a.jpg", shape(size=(3000, 2000))).parent)
    window.open(own_server).view("a.jpg")
    page, picture = window.page, window.viewer.locator(".picture")
    sharper = picture.locator("[src*='size=4096']")
    fitted = picture.bounding_box()

    def expect_zoom(scale, fixed=None, moved=(0, 0)):
        """`fixed` is a point of the page which still shows the same detail."""
        box = picture.bounding_box()
        assert box["width"] == pytest.approx(scale * fitted["width"], abs=1)
        for axis, at, by in zip("xy", fixed or (), moved, strict=False):
            assert box[axis] == pytest.approx(at - scale * (at - fitted[axis]) + by, abs=1)

    expect(sharper).to_have_count(0)
    page.mouse.dblclick(300, 300)
    expect_zoom(3, (300, 300))
    expect(sharper).to_have_js_property("naturalWidth", 3000)
    page.mouse.down()
    page.mouse.move(350, 280)
    page.mouse.up()
    page.keyboard.press("ArrowDown")
    expect_zoom(3, (300, 300), moved=(50, -100))
    page.keyboard.press("0")
    expect_zoom(1, (0, 0))
    window.touch([(350, 350), (450, 350)], [(300, 350), (500, 350)])
    expect_zoom(2, (400, 350))
    page.mouse.wheel(0, 1000)
    eventually(lambda: picture.bounding_box()["width"] < 1.5 * fitted["width"])

    window.button("Full screen").click()
    expect(page.locator(".stage:fullscreen")).to_be_visible()
    page.keyboard.press("f")
    expect(page.locator(":fullscreen")).to_have_count(0)


@pytest.mark.usefixtures("without_models")
def test_edits_are_saved_and_markup_stays_text(window, own_server, library, photos):
    window.expects_failed_requests = True
    library.add(save(photos / "a.jpg", shape()).parent)
    window.open(own_server).view("a.jpg")
    window.button("Edit").click()
    window.page.keyboard.press("Escape")
    window.button("Edit").click()
    typed = {"Title": MARKUP, "Caption": MARKUP, "Date": "soon", "Add a tag": "Smith, John"}
    for label, text in typed.items():
        window.viewer.get_by_label(label).fill(text)
    window.page.keyboard.press("Enter")
    window.page.keyboard.type("sea")
    window.button("Save").click()
    window.expect_text("is not a date")
    window.viewer.get_by_label("Date").fill("1890s")
    window.button("Save").click()
    window.expect_viewing(MARKUP)
    expect(window.viewer.locator(".caption")).to_have_text(MARKUP)
    window.button("Back to the results").click()
    window.tiles.click()
    expect(window.panel.locator(".caption")).to_have_text(MARKUP)
    [item] = library.search()
    assert (item.fields["date"], item.fields["tag"]) == ("1890s", ["Smith, John", "sea"])


@pytest.mark.usefixtures("without_models")
def test_odd_files_are_noted_and_their_names_stay_text(window, own_server, library, photos):
    # Other systems refuse some of these characters.
    name = "100% #1 'a' &amp;" + (' <b>"\n\udcff' if sys.platform == "linux" else "")
    save(photos / name / f"{name}.jpg", shape())
    save(photos / "scan.tif", shape(), save_all=True, append_images=[shape("blue")])
    cut = save(photos / "cut.jpg", shape(size=(1200, 900)))
    cut.write_bytes(cut.read_bytes()[:-4000])
    (photos / "cut.dng").write_bytes(dng(shape()))
    library.add(photos)
    window.open(own_server).tile("cut.jpg").click()
    window.expect_text("This file is damaged")
    window.expect_text(str(photos / "cut.dng"))
    window.tile("Page 2").click()
    expect(window.panel).to_contain_text("2 of 2")

    window.tile("100%").press("Enter")
    window.expect_viewing(re.compile("100% #1 'a' &amp;"))
    window.viewer.get_by_role("link", name="100%").first.click()
    window.page.reload()
    expect(window.chips).to_have_count(1)
    expect(window.headline).to_have_text("1 picture")
