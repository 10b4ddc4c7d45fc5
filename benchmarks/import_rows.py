"""The time of importing a large catalogue, with its rows matched to files and without any files.

The peer is a bare bulk insert: `csv.reader`, `executemany` into one table, an FTS5 index of all
columns built in one statement, and one transaction. The import also matches, folds, reads dates,
takes a snapshot and records its undo. `times_slower` is the figure to keep under 5.
"""

import csv
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.setting import Result, Setting
from benchmarks.synthetic import write_catalogue_only
from findsight import Library
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.values import Source
from findsight.store.folder import Store

ROWS = 100_000

_HEADINGS = "filename identifier title description creator date place subject rights collection"


def run(setting: Setting) -> Result:
    table = setting.scratch / "catalogue.csv"
    _write_table(table, setting.rows)
    _write_files(setting.scratch / "matched", setting.rows)
    peer = min(
        _timed(lambda n=n: _bare_insert(table, setting.scratch / f"{n}.sqlite")) for n in range(2)
    )
    runs = {}
    for name in ("matched", "unmatched"):
        with Library(setting.scratch / name) as library:
            library.search(where="has:title")
            runs[name] = _timed(lambda: library.import_metadata(table))
            runs[f"{name} again"] = _timed(lambda: library.import_metadata(table))
            found = library.search(where="has:title AND (kind:picture OR kind:unit)").total
            assert found == setting.rows
    slowest = max(runs["matched"], runs["unmatched"])
    return {
        "ratio": round(peer[0] / slowest[0], 3),
        "rows": setting.rows,
        "times_slower": {name: round(run[0] / peer[0], 2) for name, run in runs.items()},
        "times_the_cpu": {name: round(run[1] / peer[1], 2) for name, run in runs.items()},
        "seconds": {name: round(run[0], 2) for name, run in runs.items()},
        "peer_seconds": round(peer[0], 2),
    }


def _write_files(folder: Path, count: int) -> None:
    """A library of 1.jpg, 2.jpg and so on, each with the fields that every file has."""
    write_catalogue_only(folder, count)
    own = {"folder": ["scans"], "format": ["jpeg"], "height": [480], "size": [80_000]}
    with closing(Store(folder)) as store, store.catalogue.write() as db:
        db.execute("UPDATE files SET name = CAST(node || '.jpg' AS BLOB)")
        fields = {node: {"name": [f"{node}.jpg"], **own} for node in range(1, count + 1)}
        set_many_fields(db, Source.FILE, fields)


def _write_table(path: Path, rows: int) -> None:
    """Names, titles and descriptions are all different. Words follow Zipf's law."""
    random = np.random.default_rng(0)
    letters = np.array(list("etaoinshrdlucmfwyp"))
    vocabulary = np.array(["".join(random.choice(letters, 3 + n % 7)) for n in range(20_000)])
    chances = 1 / np.arange(1, len(vocabulary) + 1)
    words = vocabulary[random.choice(len(chances), (rows, 22), p=chances / chances.sum())].tolist()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADINGS.split())
        for number, own in enumerate(words, start=1):
            year = 1850 + number % 120
            dates = (year, f"ca. {year}", f"{year}-{year + 5}", f"{year}-03-{1 + number % 28:02}")
            writer.writerow(
                [
                    f"{number}.jpg",
                    f"PG-{number:06}",
                    " ".join(own[:5]).capitalize(),
                    " ".join(own[5:20]).capitalize() + ".",
                    f"{vocabulary[number % 300].title()}, André",
                    dates[number // 120 % 4],
                    vocabulary[number % 1000].title(),
                    "; ".join(own[20:]),
                    "Public domain",
                    f"Collection {number // 2000}",
                ]
            )


def _bare_insert(table: Path, to: Path) -> None:
    with table.open(encoding="utf-8", newline="") as file, closing(sqlite3.connect(to)) as db, db:
        rows = csv.reader(file)
        header = next(rows)
        columns = ", ".join(header)
        db.execute("BEGIN")
        db.execute(f"CREATE TABLE records ({columns})")
        db.execute(f"CREATE VIRTUAL TABLE words USING fts5 ({columns}, content = records)")
        db.executemany(f"INSERT INTO records VALUES ({', '.join('?' * len(header))})", rows)
        db.execute("INSERT INTO words (words) VALUES ('rebuild')")


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processor
