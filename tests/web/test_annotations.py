import pytest
from playwright.sync_api import expect

from tests.annotators.documents import sign
from tests.support import save, with_only


@pytest.fixture
def library(library, photos):
    save(photos / "sign.png", sign("Harbour Street"))
    with_only(library).add(photos)
    return library


def test_text_is_read_in_the_background_and_a_hit_shows_where(window, own_server):
    page = window.open(own_server).page
    window.open_library("Search")
    page.get_by_role("switch", name="Read text in pictures").click()
    window.expect_accessible()
    page.keyboard.press("Escape")

    window.search("text:harbour")
    expect(window.tile("sign.png").locator(".excerpt")).to_have_text("Harbour Street")
    window.view("sign.png")
    expect(window.viewer.locator(".outline")).to_have_count(1)
    window.viewer.get_by_text("Text", exact=True).click()
    expect(window.viewer.get_by_text("Harbour Street")).to_be_visible()
    window.viewer.get_by_role("button", name="Outline the text").click()
    expect(window.viewer.locator(".outline")).to_have_count(2)
    window.expect_accessible()
