"""Markers and area filters in a large library. The peer is the same grouping in SQL."""

import time
from collections.abc import Callable
from contextlib import closing

import numpy as np

from benchmarks.setting import Result, Setting
from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.registry import descriptor_named
from findsight.store.folder import Store

ROWS = 1_000_000

_PEER = """
    SELECT count(*), avg(north.low), avg(east.low), max(north.node)
    FROM fields AS north CROSS JOIN fields AS east INDEXED BY fields_by_node USING (node)
    WHERE north.wins AND north.name = 'latitude' AND east.wins AND east.name = 'longitude'
    GROUP BY CAST((north.low + 90) / 15 AS INTEGER), CAST((east.low + 180) / 15 AS INTEGER)
"""


def run(setting: Setting) -> Result:
    random = np.random.default_rng(0)
    towns = random.uniform((-50, -175), (65, 175), (300, 2))
    towns[0] = 47.5, 7.5
    points = towns[random.zipf(1.5, setting.rows) % 300 - 1] + random.normal(
        0, 0.2, (setting.rows, 2)
    )
    folder, small = setting.scratch / "library", descriptor_named("colour_layout")
    write_library(folder, {small.name: np.zeros((setting.rows, *small.shape), small.dtype)})
    with closing(Store(folder)) as store:
        with store.catalogue.write() as db:
            for name, degrees in zip(("latitude", "longitude"), points.T.tolist(), strict=True):
                rows = ((node, name, d, d, d) for node, d in enumerate(degrees, start=1))
                db.executemany("INSERT INTO fields VALUES (NULL, ?, ?, 1, 1, ?, NULL, ?, ?)", rows)
        with store.catalogue.read() as db:
            peer = _milliseconds(lambda: db.execute(_PEER).fetchall(), repeats=1)
    path = ";".join(f"{47 + step / 20},{7 + step % 2 / 10}" for step in range(20))
    with Library(folder) as library:
        library.search(k=1)
        first = _milliseconds(library.places.map, repeats=1)
        world = _milliseconds(lambda: library.places.map(zoom=3))
        town = _milliseconds(lambda: library.places.map(bounds=(47.4, 7.3, 47.6, 7.7), zoom=12))
        filters = {
            f"{where.split(':')[0]}_ms": _milliseconds(lambda w=where: library.search(where=w))
            for where in ("within:47,7,48,8", "near:47.5,7.5,5km", f"along:{path};500m")
        }
    return {
        "ratio": round(peer / world, 1),
        "rows": setting.rows,
        "world_ms": world,
        "peer_world_ms": peer,
        "town_ms": town,
        "first_after_a_change_ms": first,
        **filters,
    }


def _milliseconds(work: Callable[[], object], repeats: int = 5) -> float:
    spans = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        spans.append(time.perf_counter() - start)
    return round(1000 * float(np.median(spans)), 1)
