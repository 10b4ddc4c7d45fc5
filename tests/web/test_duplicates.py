from PIL import ImageOps
from playwright.sync_api import expect

from tests.support import save
from tests.tasks.duplicates.pictures import index, scene, stems
from tests.web.driving import PHONE


def test_copies_are_compared_chosen_dismissed_and_restored(window, own_server, library, photos):
    save(photos / "originals/a.png", scene(1))
    save(photos / "sent/crop.jpg", scene(1).crop((40, 10, 210, 140)))
    save(photos / "sent/mirror.jpg", ImageOps.mirror(scene(1)))
    index(library, photos)
    window.open(own_server, show="duplicates")
    expect(window.headline).to_have_text("1 group, 2 extra copies")
    original, crop, mirror = (
        window.results.get_by_role("listitem", name=name)
        for name in ("a.png", "crop.jpg", "mirror.jpg")
    )
    expect(original).to_contain_text("Suggested best")
    expect(mirror).to_contain_text("Mirrored")
    expect(crop.locator("mark").first).to_have_text("170 × 130")
    crop.hover()
    expect(original.get_by_role("img", name="The part that the crop shows")).to_be_visible()
    window.expect_accessible()

    mirror.get_by_role("button", name="Make best").click()
    expect(mirror).to_contain_text("Your choice")
    expect(original).to_contain_text("Mirrored")
    crop.get_by_role("button", name="Not a duplicate").press("Enter")
    expect(window.headline).to_have_text("1 group, 1 extra copy")
    expect(crop.get_by_role("button", name="Undo")).to_be_focused()
    assert stems(library.duplicates()) == [["mirror", "a"]]

    window.page.set_viewport_size(PHONE)
    window.button("Not duplicates").click()
    expect(window.headline).to_have_text("1 group with pictures set apart")
    crop.get_by_role("button", name="Undo").click()
    expect(window.headline).to_contain_text("0 groups")
    assert stems(library.duplicates()) == [["mirror", "a", "crop"]]
    window.open(own_server, show="duplicates", where="folder:originals")
    window.expect_text("No duplicates")
