"""Twenty clients at once in a library of a million items, while it is idle and while it indexes.

`ratio` is the requests served during indexing over those served without, so 1 means that indexing
takes nothing from the clients. At the end the photos are removed again, and their space counted.
"""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx2

from benchmarks.add import copied
from benchmarks.large_library import large_library
from benchmarks.queries import FACETS
from benchmarks.serving import client_of, serving
from benchmarks.setting import Result, Setting, note

ROWS = 1_000_000

_CLIENTS = 20
_PHOTOS = 300
_SECONDS_TO_START = 40  # on a busy computer, indexing waits for everything else too
_SECONDS = 15  # of each phase


def run(setting: Setting) -> Result:
    folder, captions = large_library(setting, setting.rows), setting.captions(1000)
    words = (own[0] for own in captions.values())
    incoming = copied(setting, setting.captions(_PHOTOS))
    with serving(folder) as (http, server):
        # Each phase has queries of its own, so that none profits from the one before.
        phases = [[next(words) for _ in range(330)] for _ in range(3)]
        note("Warming up, and asking the idle server")
        _, idle = (_crowd(http, setting.rows, queries) for queries in phases[:2])
        before = _megabytes(folder)
        http.post("/api/add", json={"paths": [str(incoming)], "wait": False}).raise_for_status()
        try:
            patience = time.monotonic() + _SECONDS_TO_START
            while not _described(http) and time.monotonic() < patience:
                time.sleep(0.2)
            alone = _rate(http, lambda: time.sleep(_SECONDS / 3))
            note("Asking while it indexes")
            busy: Result = {}
            beside = _rate(http, lambda: busy.update(_crowd(http, setting.rows, phases[2])))
            resident, grown = server.memory_info().rss // 10**6, _megabytes(folder)
        finally:
            removal = http.post("/api/remove", json={"paths": [str(incoming)]}).raise_for_status()
        after = _megabytes(folder)
    return {
        "ratio": round(busy["per_second"] / idle["per_second"], 2),
        "rows": setting.rows,
        "errors": idle["errors"] + busy["errors"],
        "idle": idle,
        "indexing": busy,
        "pictures_per_second_alone": alone,
        "pictures_per_second_beside_clients": beside,
        "resident_mb": resident,
        "library_mb": {"before": before, "added": grown, "removed": after},
        "remove_seconds": round(removal.elapsed.total_seconds(), 1),
    }


def _crowd(server: httpx2.Client, rows: int, queries: list[str]) -> Result:
    """Each client asks again as soon as it has an answer."""
    began = time.monotonic()

    def client(number: int) -> list[tuple[float, bool]]:
        replies = []
        with client_of(server.base_url) as http:
            for turn in count():
                item = 1 + (7919 * number + 104_729 * turn) % rows
                words = queries[(_CLIENTS * turn + number) % len(queries)]
                method, path, body = _requests(item, words)[(number + turn) % 6]
                if (start := time.monotonic()) > began + _SECONDS:
                    break
                try:
                    is_good = http.request(method, f"/api/{path}", json=body).is_success
                except httpx2.HTTPError:
                    is_good = False
                replies.append((time.monotonic() - start, is_good))
        return replies

    with ThreadPoolExecutor(_CLIENTS) as pool:
        replies = [reply for some in pool.map(client, range(_CLIENTS)) for reply in some]
    times = [1000 * seconds for seconds, _ in replies]
    return {
        "errors": sum(not is_good for _, is_good in replies),
        "per_second": round(len(replies) / (time.monotonic() - began), 1),
        "median_ms": round(statistics.median(times)),
        "slowest_ms": round(max(times)),
    }


def _requests(item: int, words: str) -> list[tuple[str, str, dict | None]]:
    return [
        ("POST", "search", {"query": words, "k": 40}),
        ("GET", f"items/{item}/preview", None),
        ("GET", f"search?like={item}", None),
        ("GET", "status", None),
        ("POST", "search", {"where": f"date:{2000 + item % 20}", "facets": FACETS}),
        ("POST", "tree", {}),
    ]


def _described(http: httpx2.Client) -> int:
    return (http.get("/api/status").json()["progress"] or {"done": 0})["done"]


def _rate(http: httpx2.Client, meanwhile: Callable[[], object]) -> float | None:
    """Pictures described in a second. None if indexing has not begun, or has ended."""
    start, done = time.monotonic(), _described(http)
    meanwhile()
    now = _described(http)
    return round((now - done) / (time.monotonic() - start), 1) if now else None


def _megabytes(folder: Path) -> float:
    """Without the caches and the snapshots, which have bounds of their own."""
    parts = [
        *folder.glob("findsight.sqlite*"),
        *folder.glob("previews.*"),
        *folder.glob("descriptors/*"),
    ]
    return round(sum(p.stat().st_size for p in parts) / 1e6, 1)
