"""The canvas as its user sees it, and the queries that it sends. Places are shares of its sides."""

import base64
from io import BytesIO

import numpy as np
from PIL import Image, ImageFilter
from playwright.sync_api import expect


class Canvas:
    def __init__(self, window):
        self.window, self.page = window, window.page
        self.panel = self.page.get_by_role("region", name="Drawing")
        self.surface = self.page.get_by_role("application", name="Canvas")
        self.menu = self.page.get_by_role("menu")

    def open(self, server, **query):
        self.window.open(server, **query)
        self.press("Draw")
        return self

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).click()
        return self

    def at(self, x, y):
        box = self.surface.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drag(self, *places):
        first, *others = (self.at(*place) for place in places)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*point)
        self.page.mouse.up()
        return self

    def load(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Open a drawing or a photo")
        chooser.value.set_files(path)
        return self

    def parts(self):
        """Those of the query that the results now answer, by type."""
        expect(self.panel.and_(self.page.locator("[aria-busy=true]"))).to_have_count(0)
        query = self.window.sent().get("query")
        parts = query.get("parts", [query]) if query else []
        return {part["type"]: part for part in parts}

    def strokes(self):
        sketch = self.parts().get("sketch")
        return [np.array(s) / sketch["canvas"] for s in sketch["strokes"]] if sketch else []

    def extents(self):
        """Left, top, right and bottom of each stroke."""
        return np.array([[*points.min(0), *points.max(0)] for points in self.strokes()])

    def ink_at(self, *places):
        """Whether the sketch, sent as a picture, has ink near each."""
        ink = self._image("sketch").getchannel("A").filter(ImageFilter.MaxFilter(21))
        return [ink.getpixel((x * ink.width, y * ink.height)) > 127 for x, y in places]

    def paint_at(self, *places):
        """Each as "#rrggbb", or None where nothing is painted."""
        image = self._image("paint")
        pixels = (image.getpixel((x * image.width, y * image.height)) for x, y in places)
        return [f"#{bytes(rgb).hex()}" if alpha else None for *rgb, alpha in pixels]

    def _image(self, part):
        return Image.open(BytesIO(base64.b64decode(self.parts()[part]["image"])))
