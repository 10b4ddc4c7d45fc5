import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import Error, expect, sync_playwright

from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID
from tests.fronts import Server
from tests.support import save, shape
from tests.web.canvas import Canvas
from tests.web.driving import Window

_PATIENCE_MS = 60_000  # a first search may have to compile the model
# The headless shell is the same engine without a window's own pages, and takes half the time.
_BROWSERS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_NO_TOUR = "try { localStorage['findsight preference tour seen'] = true } catch {}"

expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = _launch(playwright.chromium)
        yield browser
        browser.close()


def _launch(chromium):
    on_path = map(shutil.which, _BROWSERS)
    if path := os.environ.get("FINDSIGHT_BROWSER") or next(filter(None, on_path), None):
        return chromium.launch(executable_path=path, args=_QUIET)
    for channel in (None, "chrome", "msedge"):  # None is Playwright's own
        try:
            return chromium.launch(channel=channel, args=_QUIET)
        except Error:
            continue
    return pytest.skip("no browser: install Chromium or Chrome, or name one in FINDSIGHT_BROWSER")


@pytest.fixture
def window(browser):
    with browser.new_context(locale="en-GB", has_touch=True, reduced_motion="reduce") as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.add_init_script(_NO_TOUR)
        window = Window(context.new_page())
        yield window
        assert window.faults == []


@pytest.fixture
def canvas(window, server):
    return Canvas(window).open(server)


@pytest.fixture
def own_server(library):
    """Serves the `library` fixture, for a test that changes it."""
    with Server(library.path) as server:
        yield server


@pytest.fixture(scope="module")
def huge_server(tmp_path_factory):
    """Serves 100,000 items that have no files. Item n has the width n."""
    folder = tmp_path_factory.mktemp("huge")
    layout = descriptor_named("palette").layout(MODEL_ID)
    write_library(folder, {"palette": np.zeros((100_000, *layout.shape), layout.dtype)})
    with Server(folder) as server:
        yield server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Serves a small library that tests only read. Newest first: Harbour, b, c, then d."""
    folder = tmp_path_factory.mktemp("page").resolve()
    pictures = folder / "pictures"
    save(pictures / "trip/a.jpg", shape("red", "circle"), date="2021:05:21 10:45:52")
    save(pictures / "trip/b.jpg", shape("blue", "square", (240, 320)), date="2020:01:02 03:04:05")
    save(pictures / "home/c.jpg", shape("green", "triangle"), date="2019:01:02 03:04:05")
    save(pictures / "home/d.png", shape("red", "square"))
    (pictures / "broken.jpg").write_bytes(b"no picture")
    with Library(folder / "library") as library:
        library.add(pictures)
        [first] = library.search(where="name:a.jpg")
        exposure = {"aperture": 2.8, "exposure": 0.004, "iso": 200}
        library.edit(first.id, {"title": "Harbour", "tag": ["Anaconda", 'a "b"'], **exposure})
    with Server(folder / "library") as server:
        server.pictures = pictures
        yield server
