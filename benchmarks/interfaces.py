"""Each feature through Python, the command, HTTP and the page, sorted by the gap to its baseline.

The small library is made by a first run, with empty caches. The large one is synthetic. A baseline
is what feels immediate: 100 ms for a call or a request, and a second for a new process or a page
load. `ratio` is the geometric mean of baseline over time. Features with a peer have benchmarks of
their own. FEATURES, a regular expression, picks features by name.
"""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from urllib.parse import urlencode

import httpx2
from playwright.sync_api import Page, sync_playwright

from benchmarks.add import copied
from benchmarks.features import Feature, features
from benchmarks.large_library import large_library
from benchmarks.serving import serving
from benchmarks.setting import FINDSIGHT, Result, Setting, median_runs, note, timed
from findsight import Library

ROWS = 100_000

_SMALL = 100
_TURNS = 3  # of which the first only warms up
_BASELINE_MS = {"python": 100, "http": 100, "command": 1000, "page": 1000}
_WORST_SHOWN = 12
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_LAST_REPLY = """() => Math.max(...performance.getEntriesByType("resource")
    .filter(({name}) => !name.endsWith("/api/status")).map((entry) => entry.responseEnd))"""


def run(setting: Setting) -> Result:
    # From the end of the set, which nothing was tuned on.
    captions = dict(list(Setting(setting.data, 1000, None).captions().items())[-_SMALL:])
    words, small = [own[0] for own in captions.values()], setting.scratch / "small"
    with _browser() as page:
        start_up = _first_run(page, copied(setting, captions), small, setting.scratch)
        folders = {_SMALL: small, setting.rows: large_library(setting, setting.rows)}
        times = {
            (name, rows): figures
            for rows, folder in folders.items()
            for name, figures in _times(page, folder, words, setting.scratch).items()
        }
    helped, told = median_runs(
        [*FINDSIGHT, "--help"], [*FINDSIGHT, "status", "--library", small], repeats=5
    )
    gaps = sorted(
        (ms / _BASELINE_MS[interface], f"{name}, {rows:,} items, {interface}: {ms} ms")
        for (name, rows), figures in times.items()
        for interface, ms in figures.items()
    )
    return {
        "ratio": round(1 / geometric_mean(gap for gap, _ in gaps), 2),
        "rows": setting.rows,
        "start_up_seconds": {"help": helped.seconds, "status": told.seconds} | start_up,
        "over_baseline": f"{sum(gap > 1 for gap, _ in gaps)} of {len(gaps)}",
        "worst": [f"{gap:.1f}× {text}" for gap, text in gaps[: -_WORST_SHOWN - 1 : -1]],
        "ms": [{"feature": name, "items": rows} | ms for (name, rows), ms in times.items()],
    }


def _first_run(page: Page, photos: Path, library: Path, scratch: Path) -> dict[str, float]:
    """From the start of `serve`, with the models downloaded but nothing compiled."""
    fresh = {"FINDSIGHT_CACHE": str(scratch / "cache"), "NUMBA_CACHE_DIR": str(scratch / "numba")}
    start, moments = time.perf_counter(), {}

    def reached(name: str) -> None:
        moments[name] = round(time.perf_counter() - start, 1)

    with serving(library, photos, env=fresh, wait=False) as (http, _):
        page.goto(str(http.base_url))
        page.get_by_role("searchbox").wait_for()
        reached("first_page")
        page.wait_for_function("() => document.querySelector('main img')?.naturalWidth")
        reached("first_thumbnail")
        while http.get("/api/status").json()["busy"]:
            time.sleep(0.2)
        reached("first_indexed")
        http.get("/api/search?text=a+dog").raise_for_status()
        reached("first_search")
        page.goto("about:blank")
    with Library(library) as opened:
        for place, hit in enumerate(opened.search(k=_SMALL)):
            opened.edit(hit.id, {"tag": f"tag {place % 5}", "latitude": place / 2, "longitude": 0})
    return moments


def _times(page: Page, folder: Path, words: list[str], scratch: Path) -> dict[str, dict[str, int]]:
    times: dict[str, dict[str, list[float]]] = {}
    with Library(folder) as library, serving(folder) as (http, _):
        ids = [hit.id for hit in library.browse.sample(where="kind:picture", k=_SMALL, seed=0)]
        ways: dict[str, Callable[[Feature], float | None]] = {
            "python": lambda feature: _clocked(feature.python),
            "http": partial(_through_http, http),
            "command": lambda f: timed([*FINDSIGHT, *f.command, "--library", folder]).seconds,
            "page": partial(_through_page, page, str(http.base_url)),
        }
        for number, (interface, way) in enumerate(ways.items()):
            note(f"{folder.name}: {interface}")
            for turn in range(_TURNS * number, _TURNS * (number + 1)):
                for name, feature in features(library, turn, words[turn], ids, scratch).items():
                    if re.search(os.environ.get("FEATURES", ""), name) and (took := way(feature)):
                        times.setdefault(name, {}).setdefault(interface, []).append(took)
        page.goto("about:blank")
    return {
        name: {way: max(1, round(1000 * median(runs[1:]))) for way, runs in by_way.items()}
        for name, by_way in times.items()
    }


def _through_http(http: httpx2.Client, feature: Feature) -> float:
    method, path, body = feature.http
    sent = {"content": body} if isinstance(body, bytes) else {"json": body}
    return _clocked(lambda: http.request(method, f"/api/{path}", **sent).raise_for_status())


def _through_page(page: Page, origin: str, feature: Feature) -> float | None:
    """From opening its address until the last reply, thumbnails included."""
    if feature.page is None:
        return None
    page.goto(f"{origin}?{urlencode(feature.page)}", wait_until="networkidle")
    return page.evaluate(_LAST_REPLY) / 1000


def _clocked(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def _browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        path = os.environ.get("FINDSIGHT_BROWSER") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path, args=_QUIET).new_page()
        page.set_default_timeout(300_000)
        yield page
