import re
import sys

from playwright.sync_api import expect

from tests.media.test_raw import dng
from tests.support import save, shape
from tests.web.driving import PHONE

MARKUP = '<img src="//example.invalid/" onerror="console.error(1)"> & <b>bold</b>'


def test_the_viewer_shows_the_full_picture_and_its_facts(window, server):
    window.open(server).view("Harbour")
    expect(window.viewer.locator("img[src*='/picture']")).to_be_visible()
    for fact in ("21 May 2021", "ƒ/2.8 · 1/250 s · ISO 200", "JPEG · 320 × 240"):
        expect(window.viewer).to_contain_text(fact)
    expect(window.viewer).to_contain_text(str(server.pictures / "trip" / "a.jpg"))


def test_the_original_can_be_downloaded(window, server):
    window.open(server).view("b.jpg")
    with window.page.expect_download() as download:
        window.link("Original").click()
    assert download.value.path().read_bytes() == (server.pictures / "trip/b.jpg").read_bytes()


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
    window.open(server).view("Harbour")
    expect(window.button("Previous")).to_have_count(0)
    window.button("Next").tap()
    window.expect_viewing("b.jpg")
    for event, x in (("pointerdown", 300), ("pointerup", 100)):
        window.page.dispatch_event(".picture", event, {"pointerType": "touch", "clientX": x})
    window.expect_viewing("c.jpg")
    window.button("Previous").tap()
    window.expect_viewing("b.jpg")
    window.page.go_back()
    expect(window.viewer).to_have_count(0)


def test_a_link_opens_a_picture_that_is_not_among_the_results(window, server):
    address = window.open(server).tiles.first.get_attribute("href")
    window.open(server, where="folder:home", view=address.removeprefix("/?view="))
    window.expect_viewing("Harbour")
    window.button("Back to the results").click()
    expect(window.tiles).to_have_text(["c.jpg", "d.png"])


def test_more_like_this_searches_by_the_picture(window, server):
    window.open(server).view("c.jpg")
    window.link("Find similar").click()
    expect(window.chips).to_have_text(["Like this"])
    expect(window.tiles.first).to_have_text("c.jpg")


def test_a_tag_leads_to_its_pictures(window, server):
    window.open(server).view("Harbour")
    window.link('a "b"').click()
    expect(window.tiles).to_have_text(["Harbour"])


def test_edits_are_saved_and_markup_stays_text(window, own_server, library, photos):
    window.expects_failed_requests = True
    library.add(save(photos / "a.jpg", shape()).parent)
    window.open(own_server).view("a.jpg")
    window.button("Edit").click()
    window.page.keyboard.press("Escape")
    window.button("Edit").click()
    typed = {"Title": MARKUP, "Caption": MARKUP, "Date": "soon", "Tags": "Smith, John\nsea\n"}
    for label, text in typed.items():
        window.viewer.get_by_label(label).fill(text)
    window.button("Save").click()
    window.expect_text("is not a date")
    window.viewer.get_by_label("Date").fill("1890s")
    window.button("Save").click()
    window.expect_viewing(MARKUP)
    expect(window.viewer.locator(".caption")).to_have_text(MARKUP)
    [item] = library.search()
    assert (item.fields["date"], item.fields["tag"]) == ("1890s", ["Smith, John", "sea"])


def test_pages_damage_and_raw_companions_are_noted(window, own_server, library, photos):
    save(photos / "scan.tif", shape(), save_all=True, append_images=[shape("blue")])
    cut = save(photos / "cut.jpg", shape(size=(1200, 900)))
    cut.write_bytes(cut.read_bytes()[:-4000])
    (photos / "cut.dng").write_bytes(dng(shape()))
    library.add(photos)
    window.open(own_server).view("cut.jpg")
    window.expect_text("This file is damaged")
    window.expect_text(str(photos / "cut.dng"))
    window.button("Back to the results").click()
    window.tiles.filter(has_text="Page 2").dblclick()
    expect(window.viewer).to_contain_text("2 of 2")


def test_awkward_file_names_stay_text(window, own_server, library, photos):
    # Other systems refuse some of these characters.
    name = "100% #1 'a' &amp;" + (' <b>"\n\udcff' if sys.platform == "linux" else "")
    library.add(save(photos / name / f"{name}.jpg", shape()).parent)
    window.open(own_server).tiles.dblclick()
    window.expect_viewing(re.compile("100% #1 'a' &amp;"))
    window.viewer.get_by_role("link", name="100%").click()
    window.page.reload()
    expect(window.chips).to_have_count(1)
    expect(window.headline).to_have_text("1 picture")
