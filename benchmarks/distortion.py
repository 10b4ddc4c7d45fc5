"""The image distortion model's 3 nearest at w = 3, lc = 3, against the direct formula.

Both are compiled by Numba, run on one thread and terminate early. Times are CPU times.
"""

import time
from collections.abc import Callable

import numpy as np
from numba import njit
from PIL import Image

from benchmarks.setting import Result, Setting
from findsight.descriptors.methods.distortion import intensity_layers
from findsight.descriptors.warping import Model, nearest

ROWS = 1_000

_QUERIES = 10
_K = 3
_MODEL = Model(warp_range=3, local_context=3, layer_weights=(2 / 3, 1 / 3), penalties="369")


def run(setting: Setting) -> Result:
    pictures = np.array([intensity_layers(image) for image in _images(setting)])
    count = min(_QUERIES, len(pictures) // 2)
    queries, references = pictures[:count], pictures[count:]
    warp_range, context = _MODEL.warp_range, _MODEL.local_context
    padded = _padded(references, warp_range + context)  # not charged to the peer
    weights = tuple(np.float32(weight) for weight in _MODEL.layer_weights)

    def direct(query: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tables = _MODEL.penalty_tables()
        found = _direct(_padded(query, context), padded, weights, *tables, context, _K)
        order = np.argsort(found, kind="stable")[:_K]
        return order, found[order]

    seconds, neighbours, found = _timed(lambda q: nearest(q, references, _MODEL, _K), queries)
    peer_seconds, peer_neighbours, peer_found = _timed(direct, queries)
    return {
        "ratio": round(peer_seconds / seconds, 2),
        "rows": len(references),
        "queries": count,
        "pictures": "photos" if setting.data else "synthetic",
        "ms": round(1000 * seconds / count, 1),
        "peer_ms": round(1000 * peer_seconds / count, 1),
        "same_neighbours": float((neighbours == peer_neighbours).mean()),
        "largest_relative_difference": float((abs(found - peer_found) / peer_found).max()),
    }


def _images(setting: Setting) -> list[Image.Image]:
    if setting.data:
        return [Image.open(path).convert("RGB") for path in setting.captions()]
    noise = np.random.default_rng(0).integers(0, 256, (setting.rows, 6, 8), np.uint8)
    return [Image.fromarray(levels).resize((128, 96)) for levels in noise]


def _padded(pictures: np.ndarray, margin: int) -> np.ndarray:
    margins = [(0, 0)] * (pictures.ndim - 2) + [(margin, margin)] * 2
    return np.pad(pictures.astype(np.float32), margins, "edge")


def _timed(search: Callable, queries: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    search(queries[0])  # compiles
    start = time.process_time()
    neighbours, found = zip(*map(search, queries), strict=True)
    return time.process_time() - start, np.array(neighbours), np.array(found)


@njit(cache=True, nogil=True)
def _direct(query, references, layer_weights, multiplied, added, context, k):
    """As published: each pixel, displacement and context, until the sum passes the kth best."""
    box = 2 * context + 1
    height, width = query.shape[1] - 2 * context, query.shape[2] - 2 * context
    squares, closest = np.empty(len(references)), np.full(k, np.inf)
    for number, reference in enumerate(references):
        total, bound = 0.0, closest.max()
        for pixel in range(height * width):
            y, x = divmod(pixel, width)
            best = np.inf
            for j in range(len(added)):
                for i in range(len(added)):
                    cost = _context_cost(query, reference, layer_weights, y, x, y + j, x + i, box)
                    best = min(best, cost / box**2 * multiplied[j, i] + added[j, i])
            total += best
            if total > bound:
                total = np.inf
                break
        squares[number] = total
        if total < bound:
            closest[closest.argmax()] = total
    return np.sqrt(squares)


@njit(inline="always")
def _context_cost(query, reference, layer_weights, y, x, v, u, box):
    # Unsigned, as in our kernel, so that the peer pays for no tests of negative indices either.
    y, x, v, u, box = np.uint64(y), np.uint64(x), np.uint64(v), np.uint64(u), np.uint64(box)
    cost = np.float32(0)
    for layer in range(len(layer_weights)):
        squares = np.float32(0)
        for b in range(box):
            for a in range(box):
                gap = query[layer, y + b, x + a] - reference[layer, v + b, u + a]
                squares += gap * gap
        cost += layer_weights[layer] * squares
    return cost
