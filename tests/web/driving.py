"""The page as its user sees it."""

import base64
import time
from urllib.parse import urlencode

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 800}

_SEND_FILE = """(target, [type, encoded]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], "a.png"));
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    target.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


class Window:
    """One browser page, which notes all that it should never do in `faults`."""

    def __init__(self, page):
        self.page = page
        self.faults = []
        self.expects_failed_requests = False  # Chromium logs each as an error
        self.box = page.get_by_role("searchbox")
        self.chips = page.locator(".chip")
        self.tiles = page.get_by_role("region", name="Pictures").get_by_role("link")
        self.headline = page.get_by_role("heading", level=1)
        self.results = page.get_by_role("main")
        self.viewer = page.get_by_role("dialog", name="Viewer")
        self.panel = page.get_by_role("complementary", name="In focus")
        page.on("console", self._on_console)
        page.on("pageerror", self.faults.append)
        page.on("request", self._on_request)

    def open(self, server, **query):
        self._origin = server.url
        address = f"{server.url}?{urlencode(query, doseq=True)}"
        self.page.goto(address, wait_until="domcontentloaded")
        return self

    def search(self, line):
        self.box.fill(line)
        self.box.press("Enter")

    def send_file(self, gesture, path, onto=None):
        """`gesture` is "drop" or "paste"."""
        encoded = base64.b64encode(path.read_bytes()).decode()
        (onto or self.page.locator("body")).evaluate(_SEND_FILE, [gesture, encoded])

    def touch(self, *moments):
        """Each moment lists where the fingers are."""
        session = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        start = time.time()
        for frame, (kind, fingers) in enumerate(zip(kinds, [*moments, []], strict=True)):
            points = [{"x": x, "y": y} for x, y in fingers]
            # Stamped, so that the fingers are as quick on a busy machine as on an idle one.
            event = {"type": kind, "touchPoints": points, "timestamp": start + frame / 120}
            session.send("Input.dispatchTouchEvent", event)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def open_library(self, tab):
        self.button("Library").click()
        self.page.get_by_role("tab", name=tab).click()

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def tile(self, name):
        return self.tiles.filter(has_text=name)

    def sent(self):
        """The search that the results now answer."""
        expect(self.results).to_have_attribute("aria-busy", "false")
        return self._search

    def view(self, name):
        self.tile(name).press("Enter")
        self.expect_viewing(name)

    def expect_viewing(self, name):
        expect(self.viewer.get_by_role("heading").first).to_have_text(name)

    def expect_text(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def expect_accessible(self):
        """No serious or critical finding of axe in what is on screen."""
        findings = Axe().run(self.page).response
        assert [
            (finding["id"], [node["html"] for node in finding["nodes"]])
            for finding in findings["violations"]
            if finding["impact"] in ("serious", "critical")
        ] == []

    def _on_console(self, message):
        expected = self.expects_failed_requests and "Failed to load resource" in message.text
        if message.type in ("error", "warning") and not expected:
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request):
        if request.url.endswith("/api/search") and "facets" in (request.post_data_json or {}):
            self._search = request.post_data_json
        if not request.url.startswith(self._origin):
            self.faults.append(f"a request to {request.url}")
