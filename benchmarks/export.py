"""The time and memory of exporting a whole library, and the time of changing a large album.

The peer pages through `Library.search` and writes CSV with the standard library.
"""

import sys
import time

import numpy as np

from benchmarks.setting import FINDSIGHT, PEERS, Result, Setting, timed
from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.registry import descriptor_named

ROWS = 200_000

_ALBUM = 10_000


def run(setting: Setting) -> Result:
    folder, small = setting.scratch / "library", descriptor_named("colour_layout")
    write_library(folder, {small.name: np.zeros((setting.rows, *small.shape), small.dtype)})

    def export(name: str, *options: str):
        return timed([*FINDSIGHT, "export", setting.scratch / name, *options, "--library", folder])

    runs = {suffix: export(f"all.{suffix}") for suffix in ("csv", "xlsx", "json", "run")}
    tenth = export("tenth.csv", "--where", f"id:..{setting.rows // 10}")
    peer = timed([sys.executable, PEERS / "paged_csv.py", folder, setting.scratch / "peer.csv"])
    return {
        "ratio": round(peer.seconds / runs["csv"].seconds, 2),
        "rows": setting.rows,
        "seconds": {suffix: run.seconds for suffix, run in runs.items()},
        "peer_seconds": peer.seconds,
        "peak_mb": {suffix: run.peak_mb for suffix, run in runs.items()},
        "peak_mb_of_a_tenth": tenth.peak_mb,
        "peer_peak_mb": peer.peak_mb,
        "album_ms": _album_times(folder, min(_ALBUM, setting.rows)),
    }


def _album_times(folder, size: int) -> dict[str, float]:
    times = {}
    with Library(folder) as library:
        library.search(where="id:1")
        for name, step in {
            "create": lambda: library.albums.create("Large", range(size, 0, -1)),
            "reorder": lambda: library.albums.reorder("Large", 1, before=size),
            "show": lambda: library.search(where="album:Large", k=120),
        }.items():
            start = time.perf_counter()
            step()
            times[name] = round(1000 * (time.perf_counter() - start), 1)
    return times
