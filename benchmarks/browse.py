"""The tree, the histogram, the strip and a shuffle in a large library, against plain SQL."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.setting import Result, Setting, note
from benchmarks.synthetic import write_library
from findsight import Library
from findsight.core.dates import parse_date
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID

ROWS = 1_000_000

_BOXES = 4  # at the top, which share the folders
_FOLDER_SIZE = 100
_PEER = """
    WITH RECURSIVE below (box, node, kind) AS (
        SELECT id, id, kind FROM nodes WHERE parent = ?
        UNION ALL
        SELECT box, id, nodes.kind FROM below JOIN nodes ON parent = node
        WHERE below.kind = 'folder' AND shown
    )
    SELECT box, count(*) FROM below WHERE kind = 'picture' GROUP BY box
"""


def run(setting: Setting) -> Result:
    note("Building the catalogue")
    root = write_archive(setting.scratch, setting.rows)
    middle = setting.rows // 2
    with Library(setting.scratch) as library:
        browse, seeds = library.browse, iter(range(100))
        library.search(k=1)  # the page has always searched by the time that it browses
        calls = {
            "tree": browse.tree,
            "long_level": lambda: browse.tree(below=root + 1, k=100),
            "descendants": lambda: library.search(where=f"in:#{root + 1}", k=120),
            "place": lambda: browse.place(middle),
            "dates": browse.dates,
            "dates_of_a_year": lambda: browse.dates(where="date:2010"),
            "shuffle": lambda: browse.sample(k=120, seed=next(seeds)),
            "strip_by_date": lambda: browse.around(middle, order="date", reach=30),
            "strip_by_file": lambda: browse.around(middle, order="file", reach=30),
        }
        times = {name: milliseconds(call) for name, call in calls.items()}
        counts = {branch.id: branch.count for branch in browse.tree(below=root).branches}
    with closing(sqlite3.connect(setting.scratch / "findsight.sqlite")) as db:
        _, peer = milliseconds(lambda: db.execute(_PEER, [root]).fetchall())
        peer_counts = dict(db.execute(_PEER, [root]))
    return {
        "ratio": round(peer / times["tree"][1], 1),
        "rows": setting.rows,
        "same_counts": counts == peer_counts,
        "peer_tree_ms": peer,
        **{f"{name}_ms": later for name, (_, later) in times.items()},
        **{f"first_{name}_ms": first for name, (first, _) in times.items()},
    }


def write_archive(folder: Path, count: int) -> int:
    """Pictures of 25 years in folders of 100, of which each box has thousands. Returns the root."""
    layout = descriptor_named("palette").layout(MODEL_ID)
    write_library(folder, {"palette": np.zeros((count, *layout.shape), layout.dtype)})
    root, first = count + 1, count + 2 + _BOXES
    places = [(root + 1 + box, root, f"box {box}") for box in range(_BOXES)]
    places += [
        (first + n, root + 1 + n % _BOXES, f"box {n % _BOXES}/roll {n}")
        for n in range(count // _FOLDER_SIZE + 1)
    ]
    start, end = parse_date("2000..2024")
    moment = f"{start} + id * {(end - start) // (count + 1)}"
    with closing(sqlite3.connect(folder / "findsight.sqlite")) as db, db:
        for node, parent, path in places:
            db.execute(
                "INSERT INTO nodes (id, kind, parent) VALUES (?, 'folder', ?)", [node, parent]
            )
            db.execute(
                "INSERT INTO folders (node, path) VALUES (?, ?)",
                [node, f"synthetic/{path}".encode()],
            )
        db.execute(f"UPDATE nodes SET parent = {first} + id / {_FOLDER_SIZE} WHERE id < {root}")
        db.execute(f"UPDATE files SET folder = {first} + node / {_FOLDER_SIZE}")
        db.execute(
            f"INSERT INTO fields SELECT NULL, id, 'date', 1, 1, '', NULL, {moment}, {moment}"
            f" FROM nodes WHERE id < {root}"
        )
    return root


def milliseconds(call: Callable[[], object]) -> tuple[float, float]:
    """The first call, which reads from the catalogue, and the median of five more."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        call()
        times.append(round(1000 * (time.perf_counter() - start), 1))
    return times[0], median(times[1:])
