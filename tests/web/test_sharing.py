from playwright.sync_api import expect

from findsight import Library


def test_an_album_gets_a_iiif_link_that_can_be_narrowed_and_revoked(window, server):
    with Library(server.library) as library:
        album = library.albums.create("Shared", library.search(k=2))
        try:
            page = window.open(server).page
            window.button("Edit Shared").click()
            window.button("Copy IIIF link").click()
            address = page.get_by_label("Address of the manifest").input_value()
            assert len(page.request.get(address).json()["items"]) == 2
            page.get_by_label("Full size and whole descriptions").click()
            expect(page.get_by_text("sees previews and published fields")).to_be_visible()
            window.button("Stop sharing").click()
            expect(page.get_by_text("The link no longer works.")).to_be_visible()
            assert page.request.get(address).status == 404
            page.goto("about:blank")
        finally:
            library.albums.delete(album)
