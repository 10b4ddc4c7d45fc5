import pytest
from playwright.sync_api import expect

from tests.support import eventually, ids_by_name, save, shape
from tests.web.canvas import Canvas


def test_a_colour_or_a_palette_with_shares_is_a_chip(window, server):
    canvas = Canvas(window)
    window.open(server)
    canvas.press("Colour", "White", "Dark green")
    window.page.get_by_role("slider", name="Dark green").fill("10")
    expect(window.chips).to_have_text(["45% white, 10% dark green"])
    assert canvas.parts()["colour"]["palette"] == {"#ffffff": 0.45, "#2f5a2e": 0.1}

    canvas.press("Remove white", "Remove dark green", "Blue").page.reload()
    expect(window.chips).to_have_text(["Mostly blue"])
    expect(window.tiles.first).to_have_text("b.jpg")
    assert canvas.press("Remove the colours").parts() == {}


def test_an_optional_descriptor_is_switched_on_weighted_and_set(
    window, library, photos, own_server
):
    save(photos / "red.png", shape("red", "circle"))
    save(photos / "blue.png", shape("blue", "circle"))
    library.add(photos)
    canvas, page = Canvas(window), window.page
    window.open(own_server, like=ids_by_name(library)["red.png"])
    canvas.press("Tune")
    page.get_by_text("More ways of comparing").click()
    page.get_by_role("switch", name="Colour moments").click()
    expect(weight := page.get_by_role("slider", name="Colour moments")).to_have_value("0")
    eventually(lambda: len(library.vectors("colour_moments")[0]) == 2)

    weight.fill("1.5")
    page.get_by_label("Options of Colour moments").click()
    page.get_by_role("textbox", name="Exponent").fill("2")
    page.get_by_role("switch", name="Fuse by rank").click()
    example = canvas.parts()["item"]
    assert example["using"]["colour_moments"] == {"weight": 1.5, "exponent": 2}
    assert example["fuse"] == "rank"
    expect(window.tiles).to_have_text(["red.png", "blue.png"])

    page.get_by_role("switch", name="Colour moments").click()
    window.expect_text("every picture has to be described anew")
    assert len(library.vectors("colour_moments")[0]) == 2
    window.button("Switch off").click()
    expect(weight).to_have_count(0)
    assert "colour_moments" not in canvas.parts()["item"]["using"]
    assert "using" not in canvas.press("Back to the defaults").parts()["item"]


def test_parts_are_weighted_or_unwanted_and_results_can_be_varied(window, server):
    page, canvas = window.page, Canvas(window)
    window.open(server, colour="0000ff-25", q="a square")
    expect(window.tiles.first).to_have_text("b.jpg")
    window.button("Weight of the colours").click()
    page.get_by_role("slider", name="a square").fill("2")
    page.get_by_role("switch", name="Unwanted").last.click()
    expect(window.tiles.first).to_have_text("d.png")
    assert {kind: part["weight"] for kind, part in canvas.parts().items()} == {
        "colour": -0.5,
        "text": 2,
    }
    window.expect_accessible()

    canvas.press("Remove the colours").press("Tune")
    page.get_by_label("Should not show").fill("red")
    page.get_by_role("switch", name="Varied results").click()
    page.reload()
    expect(window.chips).to_have_text(["Not red−0.5"])
    expect(window.tiles.last).to_have_text("Harbour")  # red, and no square
    assert window.sent()["diverse"]


def test_the_viewer_says_why_by_shares_and_lays_it_over_the_picture(window, server):
    window.open(server, colour="0000ff-25", q="a square", **{"not": "blue"}).view("b.jpg")
    window.viewer.get_by_text("Why it matched").click()
    reasons = window.viewer.locator(".reasons").get_by_role("listitem")
    expect(reasons).to_contain_text(["Colours", "“a square”", "Not “blue”"])
    expect(reasons.last).to_contain_text("−")
    shares = reasons.get_by_role("meter").evaluate_all("(all) => all.map((meter) => meter.value)")
    assert sum(shares) == pytest.approx(1)

    layer = window.viewer.locator(".overlay")
    window.button("Zoom in").click()
    box = layer.bounding_box()
    assert box == window.viewer.get_by_alt_text("b.jpg").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(240 / 320, abs=0.01)
    reasons.get_by_role("button", pressed=True).click()
    expect(layer).to_have_count(0)
