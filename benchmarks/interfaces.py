"""Each feature through Python, HTTP, the command and the page, sorted by the gap to its baseline.

The small library is made by a first run, with empty caches. The large one is synthetic, and is used
as a copy without its caches. Both get one real video. A baseline is what feels immediate: 100 ms
for a call or a request, and a second for a new process or the page. `ratio` is the geometric mean
of baseline over time. Features with a peer have benchmarks of their own.

FEATURES, a regular expression, picks features by name. One of them is "Start-up".
"""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import geometric_mean, median

import httpx2
from playwright.sync_api import Page

from benchmarks.add import copied
from benchmarks.browser import browser, visit
from benchmarks.features import GROUPS
from benchmarks.features.use import Feature, Use
from benchmarks.large_library import large_library
from benchmarks.serving import serving, wait_until_idle
from benchmarks.setting import FINDSIGHT, Result, Setting, median_runs, note, seconds_of, timed
from findsight import Library

ROWS = 100_000

Times = dict[str, dict[str, int]]  # milliseconds, by feature and interface

_SMALL = 100
_VIDEO = "tears-of-steel-battle-clip-medium.webm"
_BASELINE_MS = {"python": 100, "http": 100, "command": 1000, "page": 1000}
_MOST_USES = 3  # of a call or a request, after one that warms up
_ENOUGH_SECONDS = 0.3  # of those uses together
_WORST_SHOWN = 12
_CACHES = shutil.ignore_patterns("keypoints.sqlite*", "snapshots", "playback")


def run(setting: Setting) -> Result:
    # From the end of the set, which nothing was tuned on.
    captions = dict(list(setting.captions(1000).items())[-_SMALL:])
    photos, video = copied(setting, captions), setting.data_set("video") / _VIDEO
    small, large = setting.scratch / "small", setting.scratch / "large"
    with browser() as page:
        start_up = _start_up(page, photos, small) if _is_wanted("Start-up") else {}
        _describe(small, photos)
        shutil.copytree(large_library(setting, setting.rows), large, ignore=_CACHES)
        times = {
            rows: dict(_times(page, folder, captions, video))
            for rows, folder in ((_SMALL, small), (setting.rows, large))
        }
    gaps = sorted(
        (ms / _BASELINE_MS[interface], name, f"{rows:,} items, {interface}: {ms} ms")
        for rows, features in times.items()
        for name, figures in features.items()
        for interface, ms in figures.items()
    )
    worst = {name: (gap, f"{gap:.1f}× {name}, {text}") for gap, name, text in gaps}
    return {
        "ratio": round(1 / geometric_mean([gap for gap, *_ in gaps] or [1]), 2),
        "rows": setting.rows,
        "start_up_seconds": start_up,
        "over_baseline": f"{sum(gap > 1 for gap, *_ in gaps)} of {len(gaps)}",
        "worst": [text for _, text in sorted(worst.values(), reverse=True)[:_WORST_SHOWN]],
        "milliseconds": _table(*times.values()),
    }


def _is_wanted(name: str) -> bool:
    return bool(re.search(os.environ.get("FEATURES", ""), name, re.IGNORECASE))


def _start_up(page: Page, photos: Path, library: Path) -> dict[str, float]:
    """From the start of `serve`, with the models downloaded but nothing compiled."""
    fresh = {
        name: str(library.with_name(name.lower()))
        for name in ("FINDSIGHT_CACHE", "NUMBA_CACHE_DIR")
    }
    start, moments = time.perf_counter(), {}

    def reached(name: str) -> None:
        moments[name] = round(time.perf_counter() - start, 1)

    with serving(library, photos, env=fresh, wait=False) as (http, _):
        page.goto(str(http.base_url))
        page.get_by_role("searchbox").wait_for()
        reached("first_page")
        page.wait_for_function("() => document.querySelector('main img')?.naturalWidth")
        reached("first_thumbnail")
        wait_until_idle(http)
        reached("first_indexed")
        http.get("/api/search?text=a+dog").raise_for_status()
        reached("first_search")
        page.goto("about:blank")
    helped, told = median_runs(
        [*FINDSIGHT, "--help"], [*FINDSIGHT, "status", "--library", library], repeats=3
    )
    return {"help": helped.seconds, "status": told.seconds} | moments


def _describe(folder: Path, photos: Path) -> None:
    """The photos come without metadata. All get a tag and a date, and half a position."""
    with Library(folder) as library:
        library.add(photos)
        for n, hit in enumerate(library.search(k=_SMALL)):
            position = {"latitude": n / 2, "longitude": 0} if n % 2 else {}
            library.edit(hit.id, {"tag": f"tag {n % 5}", "date": str(2000 + n % 25), **position})


def _times(
    page: Page, folder: Path, captions: dict[Path, list[str]], video: Path
) -> Iterator[tuple[str, dict[str, int]]]:
    with Library(folder) as library:
        library.add(video)
        shots = library.player.shots(library.search(where=f'name:="{video.name}"')[0])
        pictures = library.browse.sample(where="kind:picture NOT has:gps", k=_SMALL, seed=0)
        with serving(folder) as (http, _):
            first = Use(library, http, folder.with_suffix(".files"), captions, pictures, shots)
            uses = (replace(first, turn=turn) for turn in count())
            for group in GROUPS:
                for name in filter(_is_wanted, group(next(uses))):
                    features = (group(use)[name] for use in uses)
                    figures = _through_each(page, http, folder, features)
                    note(f"{folder.name}: {name} {figures}")
                    yield name, figures


def _through_each(
    page: Page, http: httpx2.Client, library: Path, features: Iterator[Feature]
) -> dict[str, int]:
    """The command and the page need no warming up, since the other two have run before them."""

    def once(way: Callable[[Feature], float | None]) -> float | None:
        feature = next(features)
        feature.before()
        wait_until_idle(http)
        return way(feature)

    def warm(way: Callable[[Feature], float]) -> float:
        first, later = once(way), []
        while warms_up and len(later) < _MOST_USES and sum(later) < _ENOUGH_SECONDS:
            later.append(once(way))
        return median(later or [first])

    def request(method: str, path: str, body: object) -> None:
        sent = {"content": body} if isinstance(body, bytes) else {"json": body}
        http.request(method, f"/api/{path}", **sent).raise_for_status()

    warms_up = next(features).warm_up
    seconds = {
        "python": warm(lambda f: seconds_of(f.python)),
        "http": warm(lambda f: seconds_of(request, *f.http)),
        "command": once(
            lambda f: f.command and timed([*FINDSIGHT, *f.command, "--library", library]).seconds
        ),
        "page": once(lambda f: f.page and visit(page, str(http.base_url), *f.page)),
    }
    return {way: max(1, round(1000 * took)) for way, took in seconds.items() if took is not None}


def _table(*libraries: Times) -> str:
    """In Markdown. A cell holds the time in the small library, and that in the large one."""
    lines = ["| Feature | Python | HTTP | Command | Page |", "|---|--:|--:|--:|--:|"]
    for name in libraries[0]:
        cells = (
            " / ".join(f"{times[name][way]:,}" for times in libraries if way in times[name])
            for way in _BASELINE_MS
        )
        lines.append(f"| {name} | {' | '.join(cells)} |")
    return "\n".join(lines)
