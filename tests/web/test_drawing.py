import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.driving import PHONE

RED, BLUE = "#c8302b", "#3f86d4"
TRIANGLE = (0.5, 0.17), (0.72, 0.67), (0.28, 0.67), (0.5, 0.17)
ACROSS = (0.2, 0.5), (0.8, 0.5)


def near(expected):
    return pytest.approx(np.array(expected), abs=0.015)


def test_an_empty_canvas_invites_and_each_stroke_searches(window, canvas):
    window.expect_text("Draw or paint what you remember")
    assert canvas.parts() == {}
    canvas.drag(*TRIANGLE)
    assert canvas.strokes()[0] == near(TRIANGLE)
    expect(window.tiles.first).to_have_text("c.jpg")
    expect(window.chips).to_have_text(["Drawing"])

    canvas.press("Clear the canvas", "Ellipse").drag((0.25, 0.17), (0.75, 0.83))
    expect(window.tiles.first).to_have_text("Harbour")
    canvas.press("Line").drag((0.1, 0.9), (0.5, 0.1), (0.9, 0.95))
    assert canvas.extents() == near([[0.25, 0.17, 0.75, 0.83], [0.1, 0.9, 0.9, 0.95]])


def test_paint_is_transparent_where_nothing_is_painted(window, canvas):
    canvas.press("Blue").page.get_by_label("Width").fill("160")
    canvas.drag((0.45, 0.5), (0.55, 0.5))
    assert list(canvas.parts()) == ["paint"]
    assert canvas.paint_at((0.5, 0.35), (0.5, 0.25)) == [BLUE, None]
    expect(window.tiles.first).to_have_text("b.jpg")

    canvas.page.get_by_label("Another colour").fill("#123456")
    canvas.drag((0.1, 0.1)).press("Pick a colour").drag((0.5, 0.5)).drag((0.9, 0.9))
    assert canvas.paint_at((0.1, 0.1), (0.9, 0.9)) == ["#123456", BLUE]


def test_a_fill_stays_inside_an_outline_that_has_a_small_gap(canvas):
    canvas.drag((0.3, 0.3), (0.7, 0.3), (0.7, 0.7), (0.3, 0.7), (0.3, 0.32))
    canvas.press("Fill", "Red").drag((0.05, 0.05))
    assert canvas.paint_at((0.5, 0.5), (0.95, 0.95)) == [None, RED]
    canvas.press("Blue").drag((0.5, 0.5))
    assert canvas.paint_at((0.31, 0.5), (0.29, 0.5)) == [BLUE, RED]
    assert [part["weight"] for part in canvas.parts().values()] == [0.5, 0.5]


def test_a_fill_covers_a_whole_outline_but_elsewhere_one_colour(canvas):
    canvas.press("Red").drag(*ACROSS).press("Ellipse").drag((0.4, 0.3), (0.6, 0.7))
    canvas.press("Fill", "Blue").drag((0.5, 0.35)).drag((0.25, 0.5))
    places = (0.5, 0.5), (0.5, 0.65), (0.3, 0.5), (0.3, 0.3), (0.7, 0.5)
    assert canvas.paint_at(*places) == [BLUE, BLUE, BLUE, None, RED]


def test_the_eraser_cuts_lines_and_paint(canvas):
    canvas.drag(*ACROSS).press("Red").drag(*ACROSS)
    canvas.press("Eraser").drag((0.5, 0.2), (0.5, 0.8))
    assert canvas.extents() == near([[0.2, 0.5, 0.47, 0.5], [0.53, 0.5, 0.8, 0.5]])
    assert canvas.paint_at((0.4, 0.5), (0.5, 0.5), (0.6, 0.5)) == [RED, None, RED]
    canvas.page.get_by_label("Width").fill("160")
    assert canvas.drag(*ACROSS).parts() == {}


def test_a_part_is_moved_scaled_and_turned_by_its_frame(canvas):
    fixed = [0.1, 0.9, 0.9, 0.9]
    canvas.drag(fixed[:2], fixed[2:]).drag((0.2, 0.3), (0.4, 0.3))
    canvas.press("Select").drag((0.1, 0.1), (0.6, 0.6)).drag((0.3, 0.3), (0.5, 0.5))
    assert canvas.extents() == near([fixed, [0.4, 0.5, 0.6, 0.5]])
    canvas.drag((0.617, 0.522), (0.734, 0.544))  # a corner
    assert canvas.extents() == near([fixed, [0.3, 0.5, 0.7, 0.5]])
    canvas.drag((0.5, 0.398), (0.8, 0.5))  # the knob, by a quarter turn
    assert canvas.extents() == near([fixed, [0.5, 0.233, 0.5, 0.767]])
    assert canvas.press("Delete the selection").extents() == near([fixed])


def test_everything_is_transformed_by_keys_and_buttons(canvas):
    canvas.drag(*ACROSS).press("Red").drag((0.5, 0.5))
    for key in ("Control+a", "ArrowUp", "ArrowUp", "ArrowUp"):
        canvas.page.keyboard.press(key)
    assert canvas.paint_at((0.5, 0.4), (0.5, 0.5)) == [RED, None]
    assert canvas.press("Larger").extents() == near([[0.17, 0.4, 0.83, 0.4]])
    assert canvas.press("Turn right").strokes()[0] == near([[0.181, 0.286], [0.819, 0.514]])


def test_undo_and_redo_step_through_the_changes(canvas):
    canvas.drag(*ACROSS).drag(*TRIANGLE).press("Clear the canvas")
    counts = []
    for key in ("Control+z", "Control+z", "Control+Shift+z"):
        canvas.page.keyboard.press(key)
        counts.append(len(canvas.strokes()))
    assert counts == [2, 1, 2]
    assert canvas.press("Redo").parts() == {}
    canvas.press("Undo").drag((0.1, 0.1))
    expect(canvas.window.button("Redo")).to_be_disabled()


def test_a_new_shape_of_canvas_keeps_things_in_their_places(canvas):
    canvas.drag(*TRIANGLE).page.get_by_label("Shape of the canvas").select_option("Tall 2:3")
    assert canvas.parts()["sketch"]["canvas"] == [400, 600]
    triangle, line = canvas.drag(*ACROSS).strokes()
    assert (triangle, line) == (near(TRIANGLE), near(ACROSS))


def test_areas_are_marked_as_unknown_or_unwanted(window, canvas):
    canvas.drag(*ACROSS).press("Unwanted area").drag((0.9, 0.7), (0.6, 0.3))
    sketch = canvas.press("Unknown area").drag((0.1, 0.1), (0.3, 0.6)).parts()["sketch"]
    assert np.array(sketch["unwanted"]) == near([[0.6, 0.3, 0.3, 0.4]])
    assert np.array(sketch["unknown"]) == near([[0.1, 0.1, 0.2, 0.5]])
    assert canvas.drag((0.05, 0.05), (1.1, 1.1)).parts() == {}
    window.expect_text("nothing to search for")


def test_the_keyboard_alone_draws(canvas):
    expect(canvas.surface).to_be_focused()
    for key in ("l", "Space", *["ArrowRight"] * 4, *["ArrowDown"] * 3, "Space"):
        canvas.page.keyboard.press(key)
    assert canvas.strokes()[0] == near([[0.5, 0.5], [0.6, 0.6]])


def test_holding_opens_a_menu_and_letting_go_chooses(window, canvas):
    mouse = canvas.page.mouse
    mouse.move(*canvas.at(0.5, 0.5))
    mouse.down()
    expect(canvas.menu).to_be_visible()
    mouse.move(*canvas.at(0.7, 0.5))
    mouse.up()
    expect(window.button("Brush")).to_have_attribute("aria-pressed", "true")
    assert canvas.parts() == {}

    mouse.click(*canvas.at(0.5, 0.5), button="right")
    canvas.menu.get_by_label("Eraser").click()
    expect(window.button("Eraser")).to_have_attribute("aria-pressed", "true")
    for key in ("ContextMenu", "ArrowRight", "Enter"):
        canvas.page.keyboard.press(key)
    expect(canvas.panel.get_by_label("Pen", exact=True)).to_have_attribute("aria-pressed", "true")


def test_on_a_phone_a_finger_and_a_pen_draw_above_the_results(window, canvas):
    canvas.page.set_viewport_size(PHONE)
    before = canvas.surface.bounding_box()
    device = canvas.page.context.new_cdp_session(canvas.page)

    def touch(kind, *places):
        points = [dict(zip("xy", canvas.at(*place), strict=True)) for place in places]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def pen(kind, place):
        x, y = canvas.at(*place)
        event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "pointerType": "pen"}
        device.send("Input.dispatchMouseEvent", event)

    touch("Start", (0.2, 0.2))
    touch("Move", (0.2, 0.8))
    touch("End")
    touch("Start", (0.9, 0.9))  # the palm
    for kind, place in [("Pressed", (0.4, 0.2)), ("Moved", (0.6, 0.4)), ("Released", (0.6, 0.4))]:
        pen(kind, place)
    touch("End")
    assert canvas.extents() == near([[0.2, 0.2, 0.2, 0.8], [0.4, 0.2, 0.6, 0.4]])
    touch("Start", (0.5, 0.5))
    expect(canvas.menu).to_be_visible()
    touch("Move", (0.25, 0.5))  # Undo
    touch("End")
    assert len(canvas.strokes()) == 1
    assert canvas.surface.bounding_box() == before
    expect(window.tiles.first).to_be_in_viewport(ratio=0.9)
    assert canvas.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_stroke_cancels_the_search_before_and_keeps_the_tiles(window, canvas):
    canvas.press("Red").drag((0.5, 0.5)).parts()
    tile = window.tiles.first.element_handle()
    canvas.page.route("**/api/search", lambda _: None, times=1)  # never answered
    with canvas.page.expect_request("**/api/search"):
        canvas.drag((0.4, 0.5))
    with canvas.page.expect_event("requestfailed"):
        canvas.drag((0.6, 0.5))
    canvas.parts()
    assert tile.evaluate("tile => tile.isConnected")


def test_the_drawing_survives_history_and_strokes_add_none(window, canvas):
    canvas.drag(*ACROSS).drag(*TRIANGLE).page.go_back()
    expect(canvas.surface).to_have_count(0)
    expect(window.chips).to_have_count(0)
    canvas.page.go_forward()
    canvas.page.reload()
    assert len(canvas.strokes()) == 2

    expect(canvas.press("Close the canvas").window.button("Draw").last).to_be_focused()
    window.search("green folder:home")
    expect(window.chips).to_have_text(["Drawing", "folder: home"])
    assert list(canvas.parts()) == ["sketch", "text"]
    expect(window.tiles).to_have_text(["c.jpg", "d.png"])
    assert list(canvas.press("Edit the drawing", "Remove the drawing").parts()) == ["text"]
    assert list(canvas.press("Draw").parts()) == ["text"]


def test_the_switches_set_the_tolerance_and_survive_a_reload(canvas):
    def tolerance():
        paint = canvas.parts()["paint"]
        return [paint[name] for name in ("position", "size", "rotation", "mirror", "blank")]

    canvas.press("Red").drag(*ACROSS)
    assert tolerance() == [True, True, False, False, "unknown"]
    for switch in canvas.panel.get_by_role("switch").all():
        switch.click()
    canvas.page.reload()
    assert tolerance() == [False, False, True, True, "empty"]
