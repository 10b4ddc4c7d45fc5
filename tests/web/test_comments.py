from playwright.sync_api import expect

from tests.support import save, shape
from tests.tasks.commenting.thesaurus import THESAURUS

_SELECT = """(passage, [start, end]) =>
    getSelection().setBaseAndExtent(passage.firstChild, start, passage.firstChild, end)"""


def test_comments_and_terms_are_entered_and_lead_to_their_picture(
    window, library, photos, without_models, request, tmp_path
):
    library.add(save(photos / "a.jpg", shape()).parent)
    [item] = library.search()
    library.edit(item.id, {"transcription": "🙂 Daly wrote to Daly."})
    (thesaurus := tmp_path / "things.ttl").write_text(THESAURUS)
    page, viewer = window.page, window.viewer
    window.open(request.getfixturevalue("own_server"))

    window.open_library("Catalogue")
    page.get_by_text("Vocabulary of tags").click()
    page.locator(".thesaurus [type=file]").set_input_files(thesaurus)
    window.expect_text("4 terms added")
    page.keyboard.press("Escape")

    window.view("a.jpg")
    window.button("On a region").click()
    window.button("Add a box").click()
    viewer.get_by_label("Your comment").fill("<b>Retouched</b>")
    window.button("Save").click()
    expect(viewer.locator(".comment-box")).to_have_count(1)
    window.expect_text("<b>Retouched</b>")

    viewer.locator("[data-passage]").evaluate(_SELECT, [17, 21])  # in UTF-16
    window.button("Mark or comment").click()
    window.button("Person").click()
    window.button("Save").click()
    expect(viewer.locator("mark")).to_have_text("Daly")
    region, person = library.comments.list(item)
    assert (region.box, person.span.offset, person.name) == ((107, 80, 106, 80), 16, "Daly")

    viewer.get_by_role("button", name="Edit", exact=True).click()
    viewer.get_by_label("Add a tag").fill("houn")
    page.get_by_role("option", name="Dogs").click()
    viewer.get_by_label("Transcription").fill("🙂 Daly wrote to Daley.")
    window.button("Save").click()
    expect(viewer.locator("mark")).to_have_text("Daley")
    window.expect_accessible()

    window.button("Back to the results").click()
    page.get_by_role("treeitem", name="Animals 1").click()
    expect(window.chips).to_contain_text("Animals")
    expect(window.headline).to_have_text("1 picture")
