"""The steps of `million`. Usage: python -m benchmarks.million_steps LIBRARY ROWS DATA"""

import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from fastapi.testclient import TestClient

from benchmarks.queries import FACETS, drawing
from benchmarks.setting import Setting, note
from findsight import Colour, Example, Library, Paint, Sketch, Text
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from findsight.store.database import set_setting

_TURNS = 4
_ONCE = ("region", "geotag", "exact words", "duplicates")  # which take seconds
_COLOURS = ["navy", "red", "green", "orange"]

Step = Callable[[int], object]
"""Takes the number of the turn, so that no call can repeat the answer of the one before."""


def steps(library: Library, rows: int, captions: dict[Path, list[str]]) -> dict[str, Step]:
    search, browse, explore = library.search, library.browse, library.explore
    photos, words = list(captions), [own[0] for own in captions.values()]
    http = TestClient(create_app(Served(library, library.watch(), Uploads())), "http://127.0.0.1")

    def item(turn: int) -> int:
        return rows // 2 + 2000 * turn + 7

    def fed_back(turn: int) -> object:
        hits = search(words[turn], k=10)
        return search(words[turn], relevant=hits[:3], irrelevant=hits[3:])

    def after_an_edit(step: Step, turn: int) -> object:
        library.edit(1, {"tag": [f"edit {time.time_ns()}"]})
        return step(turn)

    def find_duplicates(_: int) -> object:
        with library._store.catalogue.write() as db:
            set_setting(db, "copies", {})  # forgets the last run's
            db.execute("DELETE FROM verdicts")
        return library.duplicates()

    return {
        "open": lambda _: Library(library.path).close(),
        "status": lambda _: http.get("/api/status").raise_for_status(),
        "page": lambda _: load_page(http, None),
        "item": lambda n: http.get(f"/api/items/{item(n)}").raise_for_status(),
        "preview": lambda n: http.get(f"/api/items/{item(n)}/preview").raise_for_status(),
        "words": lambda n: search(words[n]),
        "one word": lambda n: search(["dog", "beach", "red", "people"][n]),
        "misspelt word": lambda n: search(["bycicle", "mountian", "chidlren", "streeet"][n]),
        "page of words": lambda n: load_page(http, words[10 + n]),
        "far page": lambda n: search(words[n], offset=2000, k=120),
        "exact words": lambda n: search(words[n], exact=True),
        "example": lambda n: search(Example(item(n))),
        "example file": lambda n: search(Example(photos[n])),
        "region": lambda n: search(Example(photos[n], box=(20, 20, 150, 150))),
        "sketch": lambda n: search(Sketch(drawing(n, None))),
        "paint": lambda n: search(Paint(drawing(n, _COLOURS[n]))),
        "colour": lambda n: search(Colour(_COLOURS[n])),
        "feedback": fed_back,
        "sum": lambda n: search(Sketch(drawing(n, None)) + Text("dog") - 0.3 * Text("snow")),
        "both": lambda n: search(Example(item(n)) & Text(words[n])),
        "sequence": lambda n: search(Text(words[n]).then(Text(words[n + 1]), within=10)),
        "grouped": lambda n: search(words[n], group=True),
        "diverse": lambda n: search(words[n], diverse=True),
        "sorted": lambda n: search(words[n], sort="-date"),
        "filter for all": lambda n: search(words[n], where="width:>100 AND NOT format:png"),
        "filter for half": lambda n: search(words[n], where=f"date:{2000 + n}..{2012 + n}"),
        "filter for some": lambda n: search(words[n], where=f'in:"box {n}"'),
        "filter for few": lambda n: search(words[n], where=f'folder:="roll {10 * n}"'),
        "filter by place": lambda n: search(words[n], where=f"near:31.2,121.4,{50 + n}km"),
        "filter by path": lambda n: search(where=f'path:"roll {10 * n}"'),
        "filter by words": lambda n: search(where=f"format:jpeg caption:{_COLOURS[n]}"),
        "listing": lambda n: search(sort="-size", offset=1000 * n, k=120),
        "facets": lambda n: search(where=f'NOT in:"box {n}"', facets=[*FACETS, "date"]),
        "tree": lambda n: browse.tree(below=f"box {n}"),
        "dates": lambda n: browse.dates(where=f"date:{2010 + n}"),
        "shuffle": lambda n: browse.sample(seed=n, k=120),
        "strip": lambda n: browse.around(item(n), order="date"),
        "map": lambda n: library.places.map(zoom=2 + n),
        "neighbours": lambda n: explore.neighbours(item(n)),
        "hubs": lambda _: explore.hubs(),
        "layout": lambda n: explore.layout(range(item(n), item(n) + 120)),
        "overview": lambda n: explore.overview(level=n),
        "cell": lambda n: explore.cell(n, 1),
        "classify": lambda n: library.classify(item(n), field="tag"),
        "geotag": lambda n: library.geotag(photos[n]),
        "status after an edit": partial(after_an_edit, lambda _: library.status()),
        "words after an edit": partial(after_an_edit, lambda n: search(words[n])),
        "page after an edit": partial(after_an_edit, lambda _: load_page(http, None)),
        "duplicates": find_duplicates,
        "review of duplicates": lambda _: library.copies.review(),
    }


def load_page(http: TestClient, words: str | None) -> None:
    """What the page asks for when it opens, or gets a new query, but for the thumbnails."""
    for path in ("status", "descriptors", "albums", "searches", "fields"):
        http.get(f"/api/{path}").raise_for_status()
    for path, body in (("search", {"k": 120, "facets": FACETS}), ("tree", {}), ("dates", {})):
        http.post(f"/api/{path}", json={"query": words, **body}).raise_for_status()


def measure(step: Step, turns: int) -> dict[str, float]:
    process, peak, done = psutil.Process(), 0, threading.Event()

    def watch_memory() -> None:
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch_memory, daemon=True).start()
    walls, processor = [], []
    for turn in range(turns):
        wall, used = time.perf_counter(), time.process_time()
        step(turn)
        walls.append(1000 * (time.perf_counter() - wall))
        processor.append(1000 * (time.process_time() - used))
    done.set()
    return {
        "ms": round(median(walls[1:] or walls), 1),
        "cpu_ms": round(median(processor[1:] or processor), 1),
        "first_ms": round(walls[0]),
        "peak_mb": max(peak, process.memory_info().rss) // 10**6,
    }


def main(folder: str, rows: str, data: str) -> None:
    figures, wanted = {}, os.environ.get("MILLION_STEPS", "")
    with Library(folder) as library:
        for name, step in steps(library, int(rows), Setting(Path(data), 20).captions()).items():
            if re.search(wanted, name):
                figures[name] = measure(step, 1 if name in _ONCE else _TURNS)
                note(f"{name:<22}{figures[name]}")
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
