from playwright.sync_api import expect

from tests.support import ids_by_name, save, shape
from tests.web.driving import PHONE


def test_suggestions_are_inspected_accepted_undone_and_checked(window, library, photos, request):
    for form in ("circle", "triangle"):
        for colour in ("red", "green", "blue"):
            save(photos / f"{colour} {form}.png", shape(colour, form, (64, 48)))
    library.add(photos)
    ids = ids_by_name(library)
    labels = {"circle": "<b>round", "triangle": "pointed"}
    library.labels.accept(
        {ids[f"{c} {form}.png"]: labels[form] for form in labels for c in ("red", "green")},
        field="form",
    )
    circle, triangle = ids["blue circle.png"], ids["blue triangle.png"]

    def forms():
        return [library.item(id).fields.get("form") for id in (circle, triangle)]

    page = window.open(request.getfixturevalue("own_server"), show="labels").page
    page.get_by_role("combobox", name="Field").select_option("form")
    window.expect_text("2 suggestions · 4 already labelled")
    group = page.get_by_role("region", name="<b>round")
    group.get_by_role("button", name="blue circle.png").click()
    expect(page.get_by_role("list", name="Neighbours").get_by_role("button")).to_have_count(4)
    window.expect_accessible()

    page.get_by_role("checkbox", name="Label blue triangle.png").uncheck()
    window.button("Accept 1").click()
    window.expect_text("Saved 1 label in form")
    assert forms() == ["<b>round", None]
    window.button("Undo").click()
    expect(group).to_be_visible()
    assert forms() == [None, None]

    library.edit(circle, {"form": "typed meanwhile"})
    window.button("Save <b>round in form").click()
    window.expect_text("1 picture has another value")
    assert forms() == ["typed meanwhile", None]
    window.button("Replace for good").click()
    window.expect_text("Saved 1 label in form")
    assert forms() == ["<b>round", None]

    page.set_viewport_size(PHONE)
    window.button("Check accuracy").click()
    window.expect_text("right, of 5 pictures")
    window.expect_accessible()
    page.keyboard.press("Escape")

    window.button("From words").click()
    window.expect_text("Name the labels")
    page.get_by_role("textbox", name="Labels").fill("circle, triangle")
    page.keyboard.press("Enter")
    page.reload()
    found = page.get_by_role("region", name="triangle", exact=True).get_by_role("listitem")
    expect(found).to_have_count(3)
