from playwright.sync_api import expect

from tests.support import save

PASSWORD = "a long password"


def test_the_first_archivist_publishes_and_a_visitor_sees_only_that(
    window, library, photos, without_models, request
):
    save(photos / "open/a.jpg", 0)
    save(photos / "closed/b.jpg", 1)
    library.add(photos)
    library.edit(library.search(where="name:a.jpg")[0].id, {"title": "Harbour", "tag": "hidden"})
    page = window.open(request.getfixturevalue("own_server")).page
    dialog = page.get_by_role("dialog", name="Library")
    window.expects_failed_requests = True  # of the page that is open while its viewer changes

    window.open_library("Access")
    dialog.get_by_label("Name").fill("Ada")
    dialog.get_by_label("Password").fill(PASSWORD)
    window.button("Create my account").click()
    for choice, name in [("Restrict a collection", "closed"), ("Publish a collection", "photos")]:
        fold = dialog.locator("details", has_text=choice)
        fold.get_by_text(choice).click()
        fold.get_by_role("button").filter(has=page.get_by_text(name, exact=True)).click()
        expect(fold).not_to_have_attribute("open", "")
    dialog.get_by_text("Fields").click()
    dialog.get_by_label("Title", exact=True).check()
    expect(dialog.locator("summary", has_text="Fields")).to_contain_text("Title")
    window.expect_accessible()
    page.keyboard.press("Escape")
    window.button("Account: Ada").click()
    window.button("Sign out").click()

    expect(window.button("Sign in")).to_be_visible()
    window.expects_failed_requests = False  # so a refused request is a fault
    expect(window.tiles).to_have_count(1)
    window.view("Harbour")
    expect(window.viewer.get_by_role("link", name="photos")).to_be_visible()
    for absent in map(page.get_by_text, ["hidden", "Original", "Tools", "Library", str(photos)]):
        expect(absent).to_have_count(0)
    expect(window.button("Edit")).to_have_count(0)
    page.keyboard.press("Escape")

    window.button("Sign in").click()
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(window.tiles).to_have_count(2)


def test_an_editor_is_not_offered_what_only_an_archivist_may_do(
    window, library, photos, without_models, request
):
    save(photos / "a.jpg", 0)
    library.add(photos)
    library.accounts.add("ada", None, role="archivist")
    library.accounts.add("eve", PASSWORD)
    [item] = library.search()
    library.seen_by("eve").edit(item.id, {"title": "Harbour"})
    library.seen_by("eve").comments.add(item.id, "Which one?")
    archivist = library.seen_by("ada")
    archivist.history.undo(archivist.history.list()[0])
    page = window.open(request.getfixturevalue("own_server"), like=item.id).page
    window.expects_failed_requests = True  # a visitor may not search with that example
    window.button("Sign in").first.click()
    page.get_by_label("Name").fill("eve")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")

    window.open_library("Catalogue")
    window.button("Show history").click()
    expect(page.get_by_role("button", name="Undo: ")).to_have_count(1)
    expect(page.get_by_role("button", name="Redo: ")).to_have_count(0)
    for name in ("History", "Library"):
        page.get_by_role("dialog", name=name).get_by_role("button", name="Close").click()
    window.button("Tune").click()
    expect(page.get_by_role("group", name="Example: what counts")).to_be_visible()
    page.get_by_text("More ways of comparing").click()
    expect(page.get_by_role("switch", name="Fuse by rank")).to_be_visible()
    expect(page.get_by_role("switch", name="Colour moments")).to_have_count(0)
