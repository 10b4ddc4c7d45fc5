"""Sequences and grouped hits among synthetic shots: 200 of five seconds to a video.

The peer searches for each half alone and joins the best 1,000 of each. Recall is of the ten best
hits of an exact search.
"""

import time
from contextlib import closing
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.setting import Result, Setting
from benchmarks.synthetic import write_library
from findsight import Example, Library
from findsight.descriptors.registry import descriptor_named
from findsight.store.folder import Store

ROWS = 300_000

_SHOTS, _SECONDS, _WITHIN = 200, 5, 10
_TOPICS, _QUERIES, _SHORTLIST = 2000, 8, 1000


def run(setting: Setting) -> Result:
    rng = np.random.default_rng(0)
    _write(folder := setting.scratch / "library", setting.rows, rng)
    times: dict[str, list[float]] = {}

    def timed(name, work):
        start = time.perf_counter()
        result = work()
        times.setdefault(name, []).append(1000 * (time.perf_counter() - start))
        return result

    recalls = []
    with Library(folder) as library:
        for pair in rng.integers(1, setting.rows, (_QUERIES, 2)).tolist():
            a, b = (Example(node, using="subject") for node in pair)
            query = a.then(b, within=_WITHIN)
            truth = {hit.id for hit in library.search(query, k=10, exact=True)}
            ours = timed("sequence", lambda query=query: library.search(query, k=10))
            peers = timed("peer", lambda a=a, b=b: _joined(library, a, b))
            timed("plain", lambda a=a: library.search(a, k=10))
            timed("grouped", lambda a=a: library.search(a, k=10, group=True))
            recalls.append([len(truth & {hit.id for hit in hits}) / 10 for hits in (ours, peers)])
    milliseconds = {name: round(median(values), 1) for name, values in times.items()}
    return {
        "ratio": round(milliseconds["peer"] / milliseconds["sequence"], 2),
        "rows": setting.rows,
        "milliseconds": milliseconds,
        "recall": mean(ours for ours, _ in recalls),
        "peer_recall": mean(peers for _, peers in recalls),
    }


def _joined(library: Library, a: Example, b: Example):
    later = {hit.id: hit.score for hit in library.search(b, k=_SHORTLIST)}

    def score(hit):
        last = min(hit.id + 1 + _WITHIN // _SECONDS, -(-hit.id // _SHOTS) * _SHOTS)
        return min(
            hit.score, max((later.get(n, 0) for n in range(hit.id + 1, last + 1)), default=0)
        )

    return sorted(filter(score, library.search(a, k=_SHORTLIST)), key=score)[-10:]


def _write(folder: Path, count: int, rng: np.random.Generator) -> None:
    subject = descriptor_named("subject")
    topics = rng.standard_normal((_TOPICS, *subject.shape), np.float32)
    rows = topics[rng.integers(_TOPICS, size=count)]
    rows += rng.standard_normal(rows.shape, np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    write_library(folder, {subject.name: subject.quantise(rows)})
    root, place = count + 1, f"(id - 1) % {_SHOTS}"
    video = f"{root} + 1 + (id - 1) / {_SHOTS}"
    with closing(Store(folder)) as store, store.catalogue.write() as db:
        for statement in (
            f"INSERT INTO nodes (id, kind, parent, picture) SELECT {video}, 'video', {root}, id"
            f" FROM pictures WHERE {place} = 0",
            f"UPDATE nodes SET kind = 'shot', parent = {video}, position = {place}"
            f" WHERE id < {root}",
            f"DELETE FROM files WHERE (node - 1) % {_SHOTS}",
            "UPDATE files SET node = (SELECT parent FROM nodes WHERE id = node)",
            f"INSERT INTO shots SELECT id, {place} * {_SECONDS}, ({place} + 1) * {_SECONDS}"
            " FROM pictures",
        ):
            db.execute(statement)
