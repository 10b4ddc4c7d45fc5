import pytest
from playwright.sync_api import expect

from tests.support import save


@pytest.mark.usefixtures("without_models")
def test_an_archivist_builds_a_catalogue_and_searches_it(library, photos, request, window):
    for seed, name in enumerate(("scan.jpg", "master.jpg", "other.jpg")):
        save(photos / name, seed, date="2019:05:21 10:00:00")
    library.add(photos)
    page, panel = window.page, window.panel
    window.open(request.getfixturevalue("own_server"))
    heading = panel.get_by_role("heading", level=2)
    description, structure = (
        panel.get_by_role("group", name=name) for name in ("Description", "Structure")
    )

    def create(title):
        page.get_by_role("textbox", name="Title").fill(title)
        window.button("Create").click()
        expect(heading).to_have_text(title)

    page.locator("summary", has_text="Catalogue").click()
    window.button("New unit").click()
    create("Watkins")
    window.expect_text("No pictures are filed here")
    window.button("Add a field").click()
    description.get_by_label("Field").fill("Date")
    description.get_by_label("Value").fill("1891")
    description.get_by_role("button", name="Save").click()
    expect(description).to_contain_text("Date · Entered")
    window.button("Add a part").click()
    create("Mines")
    expect(description).to_contain_text("From the fonds Watkins")

    for name in ("scan.jpg", "master.jpg"):
        window.tile(name).click(modifiers=["ControlOrMeta"])
    page.get_by_role("region", name="Selection").get_by_role("button", name="Catalogue").click()
    page.get_by_role("tree", name="Units").get_by_text("Mines").click()
    window.button("File here").click()
    expect(panel.get_by_role("link", name="Show 2 pictures")).to_be_visible()
    window.expect_accessible()
    window.button("IIIF link").click()
    expect(page.get_by_role("dialog", name="Share Mines")).to_contain_text("Copy IIIF link")
    page.keyboard.press("Escape")

    structure.get_by_role("link", name="master.jpg").click()
    expect(panel).to_contain_text("Path")
    for view in (description, structure):
        view.locator("summary").click()
    expect(description).to_contain_text("The file says 21 May 2019")
    window.button("Next sibling").click()
    expect(structure.locator(".here")).to_have_text("scan.jpg")
    expect(window.button("Next sibling")).to_be_focused()

    window.button("Fields").click()
    page.get_by_label("To", exact=True).fill("1900")
    window.button("Apply").click()
    expect(window.headline).to_have_text("2 pictures")
    window.button("Search descriptions").click()
    expect(window.headline).to_have_text("2 units")
