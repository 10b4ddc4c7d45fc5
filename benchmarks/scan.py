"""The top ten of a million vectors for real captions, against FAISS at a recall of 0.99.

Ours is the ranking that `Library.search` runs, on a real column. Each side answers one query at
a time and may use every core. Encoding the words and loading the hits are left out on both.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import faiss
import numpy as np

from benchmarks.add import copied
from benchmarks.peers.range_signatures import RangeSignatures
from benchmarks.setting import Result, Setting, note
from findsight import Library
from findsight.catalogue.node_table import NodeTable
from findsight.descriptors.methods.subject import Subject
from findsight.encoders.siglip import MODEL_ID, Siglip
from findsight.search import ranking
from findsight.search.comparison import Comparison
from findsight.search.leaves import Leaf
from findsight.store.folder import Store

ROWS = 1_000_000

Search = Callable[[np.ndarray], np.ndarray]

_QUERIES = 200
_RECALL = 0.99
_SHARES = {"": 1, "_filter_50": 0.5, "_filter_1": 0.01}
_DEPTHS = (250, 500, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 16_000, 32_000)


class Peer(NamedTuple):
    ms: float
    recall: float
    name: str
    search: Search


def run(setting: Setting) -> Result:
    captions = setting.captions()
    with Library(setting.scratch / "real") as library:
        library.add(copied(setting, captions))
        vectors = _around(library.vectors("subject")[1], setting.rows)
    encoder = Siglip()
    queries = np.stack([encoder.encode_text(c[0]) for c in list(captions.values())[:_QUERIES]])
    products = np.concatenate([queries @ part.T for part in np.array_split(vectors, 50)], axis=1)
    note("Building the indexes")
    indexes = faiss_indexes(vectors)

    result: Result = {"ratio": None, "rows": setting.rows}
    with closing(Store(setting.scratch / "synthetic")) as store:
        ours = _our_search(store, vectors)
        for suffix, share in _SHARES.items():
            mask = np.random.default_rng(1).random(len(vectors)) < share
            rows = np.flatnonzero(mask)
            truth = [rows[np.argpartition(-row[rows], 10)[:10]] for row in products]
            peer_ms, peer_recall, peer, _ = fastest(indexes, vectors, mask, queries, truth)
            ms, recall = _measure(ours(mask), queries, truth)
            figures = {"ratio": round(peer_ms / ms, 2), "ms": ms, "peer_ms": peer_ms}
            figures |= {"recall": recall, "peer_recall": peer_recall}
            result |= {name + suffix: value for name, value in figures.items()}
            result["peer" + suffix] = peer
    return result | {"published_bit_matrix": _published(vectors, queries, products)}


def fastest(
    indexes: dict[str, faiss.Index],
    vectors: np.ndarray,
    mask: np.ndarray,
    queries: np.ndarray,
    truth: list[np.ndarray],
) -> Peer:
    """Of the FAISS settings that reach the recall."""
    reached: list[Peer] = []
    for ladder in _faiss_ladders(indexes, vectors, mask):
        if _measure(ladder[-1][1], queries, truth)[1] < _RECALL:
            continue  # too few probes, however many are rescored
        for name, search in ladder:
            ms, recall = _measure(search, queries, truth)
            note(f"{mask.mean():.0%} pass, {name}: {ms:.1f} ms, recall {recall:.3f}")
            if recall >= _RECALL:
                reached.append(Peer(ms, recall, name, search))
            if recall >= _RECALL or any(ms > other.ms for other in reached):
                break
    return min(reached, key=lambda peer: peer.ms)


def _published(vectors: np.ndarray, queries: np.ndarray, products: np.ndarray) -> list[Result]:
    """Calistru's own codes, as a reference. They are slow, so they get fewer queries."""
    index, few = RangeSignatures(vectors), slice(_QUERIES // 5)
    truth = [np.argpartition(-row, 10)[:10] for row in products[few]]
    figures = []
    for share, expansion in ((0.01, 0), (0.01, 0.01), (0.01, 0.3), (0.1, 0.3)):
        settings = {"budget": max(10, int(share * len(vectors))), "expansion": expansion}
        ms, recall = _measure(partial(index.search, k=10, **settings), queries[few], truth)
        figures.append(settings | {"ms": ms, "recall": recall})
    return figures


def _around(real: np.ndarray, count: int) -> np.ndarray:
    """Each vector blends three real ones with noise that has the covariance of the real ones.

    With one real vector each they would form a thousand islands, as no real collection does.
    """
    random = np.random.default_rng(0)
    mean = real.mean(axis=0)
    spread = np.linalg.qr(real - mean, mode="r") / np.float32(np.sqrt(len(real)))
    vectors = np.empty((count, real.shape[1]), np.float32)
    for part in np.array_split(vectors, 50):
        noise = random.standard_normal((len(part), len(spread)), np.float32) @ spread
        parents = sum(real[random.integers(0, len(real), len(part))] - mean for _ in range(3))
        part[:] = mean + (parents + noise) / 2
        part /= np.linalg.norm(part, axis=1, keepdims=True)
    return vectors


def _our_search(store: Store, vectors: np.ndarray) -> Callable[[np.ndarray], Search]:
    subject, ids = Subject(), np.arange(len(vectors))
    for part in np.array_split(ids, 50):
        store.columns.append(subject.layout(MODEL_ID), part, subject.quantise(vectors[part]))
    column = store.columns.open(subject.layout(MODEL_ID))
    table = NodeTable(picture=ids)

    def search(mask: np.ndarray, query: np.ndarray) -> np.ndarray:
        leaf = Leaf(table, [Comparison(subject, column, [subject.probe_text(query)], 1)])
        return ranking.best(leaf, mask, 10).nodes

    def within(mask: np.ndarray) -> Search:
        # FAISS is in memory, while the system may have dropped these files from its cache.
        assert not store.columns.damaged(column.layout)
        return partial(search, mask)

    return within


def faiss_indexes(vectors: np.ndarray) -> dict[str, faiss.Index]:
    indexes = {}
    for recipe in ("Flat", "RR,RaBitQfs", "RR,IVF1024,RaBitQfs"):
        index = faiss.index_factory(vectors.shape[1], recipe, faiss.METRIC_INNER_PRODUCT)
        index.train(vectors[:50_000])
        for part in np.array_split(vectors, 10):
            index.add(part)
        indexes[recipe] = index
    return indexes


def _faiss_ladders(
    indexes: dict[str, faiss.Index], vectors: np.ndarray, mask: np.ndarray
) -> Iterator[list[tuple[str, Search]]]:
    """Settings for each index, in the order of their cost. Shortlists are rescored exactly."""
    bitmap = np.packbits(mask, bitorder="little")
    selector = None if mask.all() else faiss.IDSelectorBitmap(bitmap)

    def refined(recipe: str, depth: int, inner: faiss.SearchParameters) -> tuple[str, Search]:
        index = faiss.IndexRefine(indexes[recipe], indexes["Flat"])
        inner.sel = selector
        options = faiss.IndexRefineSearchParameters(k_factor=depth / 10, base_index_params=inner)
        probes = f", {inner.nprobe} probes" if hasattr(inner, "nprobe") else ""
        return (
            f"{recipe}{probes}, {depth} rescored",
            lambda query: index.search(query[None], 10, params=options)[1][0],
        )

    yield [refined("RR,RaBitQfs", depth, faiss.SearchParameters()) for depth in _DEPTHS]
    for probes in (512, 384, 320, 256, 192, 128):
        yield [
            refined("RR,IVF1024,RaBitQfs", depth, faiss.SearchParametersIVF(nprobe=probes))
            for depth in _DEPTHS
        ]
    if mask.mean() < 0.1:
        flat = faiss.SearchParameters(sel=selector)
        yield [("Flat", lambda query: indexes["Flat"].search(query[None], 10, params=flat)[1][0])]


def _measure(search: Search, queries: np.ndarray, truth: list[np.ndarray]) -> tuple[float, float]:
    """The median time in milliseconds, and the recall at ten."""
    search(queries[0])
    times, recalls = [], []
    for query, best in zip(queries, truth, strict=True):
        start = time.perf_counter()
        found = search(query)
        times.append(time.perf_counter() - start)
        recalls.append(np.isin(best, found).mean())
    return round(1000 * statistics.median(times), 2), round(statistics.fmean(recalls), 4)
