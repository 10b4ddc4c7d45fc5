"""Steps in the real page, timed by the browser's own clock."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page, Response, sync_playwright

Step = str | Callable[[Page], object]
"""A string is the name of a button to press."""

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_CALM_MS = 200  # longer than any pause that the page makes between two requests
_CALM_BETWEEN_STEPS_MS = 50
_TILE = ".tile a"
_STOPWATCH = Path(__file__).with_name("stopwatch.js")


@contextmanager
def browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        path = os.environ.get("FINDSIGHT_BROWSER") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path, args=_QUIET).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(path=_STOPWATCH)
        yield page


def visit(page: Page, origin: str, address: dict[str, object], *steps: Step) -> float:
    """The seconds from the last gesture, or else from opening, to the last reply or thumbnail."""
    refused = []

    def note_refusal(response: Response) -> None:
        if response.status >= 400:
            refused.append(response.url)

    page.on("response", note_refusal)
    page.goto(f"{origin}?{urlencode(address)}", wait_until="commit")
    page.get_by_role("main", include_hidden=True).first.wait_for(state="attached")
    for step in steps:
        page.evaluate("(ms) => stopwatch.settled(ms)", _CALM_BETWEEN_STEPS_MS)
        if isinstance(step, str):
            page.get_by_role("button", name=step, exact=True).click()
        else:
            step(page)
    milliseconds = page.evaluate("(ms) => stopwatch.settled(ms)", _CALM_MS)
    page.remove_listener("response", note_refusal)
    page.goto("about:blank")  # or its polling would slow the other interfaces
    if refused:
        sys.exit(f"The page at {address} was refused {refused}")
    return milliseconds / 1000


def click(role: str, name: str | None = None) -> Step:
    """On the first element of this role whose name holds `name`."""
    return lambda page: page.get_by_role(role, name=name).first.click()


def unfold(title: str) -> Step:
    return lambda page: page.get_by_text(title, exact=True).click()


def fill(label: str, text: object) -> Step:
    return lambda page: page.get_by_label(label, exact=True).fill(str(text))


def enter(page: Page) -> None:
    page.keyboard.press("Enter")


def focus_first(page: Page) -> None:
    page.locator(_TILE).first.click()


def select_all(page: Page) -> None:
    page.locator(_TILE).first.press("ControlOrMeta+a")


def playing(page: Page) -> None:
    page.wait_for_function("() => document.querySelector('video')?.played.length")


def choose(selector: str, file: Path) -> Step:
    return lambda page: page.locator(selector).set_input_files(file)


def open_library(tab: str) -> list[Step]:
    return [click("button", "Library"), click("tab", tab)]


def stroke(*points: tuple[float, float]) -> Step:
    """Across the canvas, with places as shares of its sides."""

    def draw(page: Page) -> None:
        box = page.get_by_role("application", name="Canvas").bounding_box()
        for number, (x, y) in enumerate(points):
            page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
            if not number:
                page.mouse.down()
        page.mouse.up()

    return draw


def until(wait: Callable[[Page], object]) -> Step:
    """For an end that is no reply to the page: the time runs on until `wait` returns."""

    def step(page: Page) -> None:
        wait(page)
        page.evaluate("() => stopwatch.finish()")

    return step


def download(role: str, name: str) -> Step:
    def save(page: Page) -> None:
        with page.expect_download() as started:
            page.get_by_role(role, name=name, exact=True).click()
        started.value.path()

    return until(save)
