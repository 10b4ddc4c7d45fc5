import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from findsight.server.guards import MAX_BODY_BYTES
from tests.support import save


@pytest.fixture
def paper(tmp_path):
    """A triangle in pencil, on a sheet that is lit from one side."""
    light = np.linspace(0.7, 1, 800)[None, :, None] * np.full((600, 1, 3), (240, 232, 215))
    sheet = Image.fromarray(light.astype(np.uint8))
    ImageDraw.Draw(sheet).regular_polygon((400, 300, 200), 3, outline="#444", width=4)
    return save(tmp_path / "paper.jpg", sheet)


def saved(canvas):
    with canvas.page.expect_download() as download:
        canvas.press("Save the drawing")
    return download.value.path()


def test_a_saved_drawing_opens_as_it_was(canvas):
    canvas.drag((0.2, 0.2), (0.8, 0.6)).press("Red").drag((0.5, 0.5))
    before, file = canvas.press("Unknown area").drag((0.1, 0.7), (0.3, 0.9)).parts(), saved(canvas)
    assert canvas.press("Clear the canvas").parts() == {}
    assert canvas.load(file).parts() == before


def test_a_damaged_drawing_is_refused_and_the_canvas_kept(canvas, tmp_path):
    drawing = json.loads(saved(canvas.drag((0.2, 0.2), (0.8, 0.6))).read_text())
    drawing["marks"][0]["paths"] = [[["a", 1]]]
    (file := tmp_path / "damaged.json").write_text(json.dumps(drawing))
    expect(canvas.load(file).panel.get_by_role("alert")).to_contain_text("nor a saved drawing")
    assert len(canvas.strokes()) == 1


def test_a_drawing_on_paper_is_searched_for_as_it_is(window, canvas, paper):
    window.send_file("drop", paper, onto=canvas.surface)
    expect(window.chips).to_have_text(["Drawing"])
    assert canvas.parts()["sketch"]["image"]
    expect(window.tiles.first).to_have_text("c.jpg")

    file = saved(canvas)
    assert canvas.press("Trace it").strokes()
    assert canvas.press("It is a drawing").parts()["sketch"]["image"]
    assert canvas.press("Take the picture off the canvas").parts() == {}
    assert canvas.load(file).parts()["sketch"]["image"]
    expect(window.tiles.first).to_have_text("c.jpg")


def test_a_page_on_a_desk_is_shown_as_searched_and_can_be_drawn_on(canvas, paper, tmp_path):
    desk = Image.new("RGB", (1000, 1000), "#432")
    desk.paste(Image.open(paper), (100, 200))
    base, stroke = (0.5, 0.67), (0.1, 0.5)
    canvas.load(save(tmp_path / "desk.jpg", desk))
    assert canvas.ink_at(base, stroke) == [True, False]
    box, sent = canvas.surface.bounding_box(), canvas.parts()["sketch"]["image"]
    assert box["width"] / box["height"] == pytest.approx(4 / 3, abs=0.05)
    assert canvas.surface.locator("image").get_attribute("href").endswith(sent)

    assert canvas.drag((0.1, 0.2), (0.1, 0.8)).ink_at(base, stroke) == [True, True]
    assert canvas.parts()["sketch"]["weight"] == 1
    assert canvas.press("Eraser").drag((0.4, 0.67), (0.6, 0.67)).ink_at(base) == [False]
    assert canvas.press("Undo").ink_at(base) == [True]
    with canvas.page.expect_request(lambda request: '"image"' in (request.post_data or "")):
        canvas.page.reload()
    assert canvas.ink_at(base, stroke) == [True, True]


def test_white_hairlines_are_a_drawing_on_black_and_on_transparency(canvas, tmp_path):
    for name, ground in {"black": "#000f", "clear": "#0000"}.items():
        drawing = Image.new("RGBA", (2400, 1800), ground)
        ImageDraw.Draw(drawing).line((400, 900, 2000, 900), "white")
        drawing.save(file := tmp_path / f"{name}.png")
        assert canvas.load(file).ink_at((0.5, 0.5), (0.5, 0.2)) == [True, False]
        canvas.press("Clear the canvas")


def test_colour_with_transparency_is_a_painting(canvas, tmp_path):
    painting = Image.new("RGBA", (600, 400))
    painting.paste("#3f86d4", (0, 0, 600, 130))
    painting.save(file := tmp_path / "sky.png")
    assert canvas.load(file).paint_at((0.5, 0.1), (0.5, 0.6)) == ["#3f86d4", None]
    assert list(canvas.press("Trace it").parts()) == ["sketch"]
    assert canvas.press("It is a painting").paint_at((0.5, 0.1), (0.5, 0.6)) == ["#3f86d4", None]
    assert list(canvas.parts()) == ["paint"]


def test_a_photo_is_traced_in_as_much_detail_as_is_asked_for(canvas, tmp_path):
    blocks = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
    photo = Image.fromarray(blocks).resize((640, 360), Image.Resampling.NEAREST)
    canvas.drag((0.1, 0.1), (0.9, 0.9)).load(save(tmp_path / "photo.png", photo))
    own, *traced = canvas.strokes()
    assert canvas.parts()["sketch"]["canvas"] == [600, 338]
    canvas.page.get_by_label("Detail").fill("0")
    still_own, *coarse = canvas.strokes()
    assert 0 < len(coarse) < len(traced)
    assert np.array_equal(own, still_own)


def test_a_result_dragged_onto_the_canvas_becomes_lines_to_edit(window, canvas):
    window.tiles.filter(has_text="c.jpg").drag_to(canvas.surface)
    expect(window.chips).to_have_text(["Drawing"])
    assert canvas.extents()[:, 3].max() == pytest.approx(0.67, abs=0.03)
    expect(window.tiles.first).to_have_text("c.jpg")
    canvas.press("Eraser").page.get_by_label("Width").fill("160")
    assert canvas.drag((0.1, 0.67), (0.9, 0.67)).extents()[:, 3].max() < 0.55


def test_the_viewer_traces_its_picture(window, canvas):
    window.view("b.jpg")
    assert canvas.press("Trace").parts()["sketch"]["canvas"] == [450, 600]
    expect(window.viewer).to_have_count(0)


def test_a_drawing_may_be_as_large_as_an_upload(canvas, paper, tmp_path):
    Image.open(paper).resize((1600, 1200)).save(file := tmp_path / "scan.bmp")
    assert file.stat().st_size > MAX_BODY_BYTES
    assert canvas.load(file).ink_at((0.5, 0.67), (0.1, 0.5)) == [True, False]
