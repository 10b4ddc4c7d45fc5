from playwright.sync_api import expect

from tests.support import listed, save


def test_pictures_are_edited_together_rated_and_undone(
    window, library, photos, without_models, own_server
):
    for seed, name in enumerate("ab"):
        save(photos / f"{name}.jpg", seed)
    library.add(photos)
    page = window.open(own_server).page
    for name in ("a.jpg", "b.jpg"):
        window.tile(name).click(modifiers=["Control"])
    window.button("Bulk edit").click()
    form = page.get_by_role("dialog", name="Edit 2 pictures")
    form.get_by_role("radio", name="4 stars").check()
    form.get_by_label("A tag to add").fill("boats")
    form.get_by_label("Field", exact=True).fill("creator")
    form.get_by_label("Value").fill("<b>Watkins</b>")
    window.expect_accessible()
    window.button("Apply").click()
    window.expect_text("2 pictures changed")
    assert listed(library, "rating:4 tag:boats creator:watkins") == ["a.jpg", "b.jpg"]

    window.tile("a.jpg").click()
    expect(window.panel.get_by_role("radio", name="4 stars")).to_be_checked()
    window.panel.get_by_role("radio", name="2 stars").click()
    window.panel.get_by_text("History", exact=True).click()
    expect(window.panel.get_by_role("deletion")).to_have_text("4")
    expect(window.panel.get_by_role("insertion").filter(has_text="<b>Watkins")).to_be_visible()

    window.button("History of the whole library").click()
    history = page.get_by_role("dialog", name="History")
    history.get_by_role("button", name="of 2 items").click()
    expect(history.get_by_text("Later work was kept: rating of a.jpg")).to_be_visible()
    window.expect_accessible()
    assert listed(library, "has:rating OR has:tag") == ["a.jpg"]
    history.get_by_role("button", name="Redo").click()
    expect(history.get_by_text("Redid:")).to_be_visible()
    assert listed(library, "rating:4 tag:boats") == ["b.jpg"]
