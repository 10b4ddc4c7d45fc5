"""What a sketch or a painting costs over 100,000 items, beside words, through `Library.search`.

The items are synthetic: each joins the rows of two real photos, half and half. `ratio` is the time
of a text query over that of the slower drawing, so a third is three times as long. Recall is the
share of the exhaustive top ten that the default search keeps. A round of feedback repeats a query
with three of its first ten hits marked relevant, and the others irrelevant.
"""

import statistics
import time
from collections.abc import Sequence
from functools import partial

import numpy as np
from PIL import Image

from benchmarks.paintings import Painter
from benchmarks.setting import Result, Setting, note, seconds_of
from benchmarks.sketch import pairs_of, spread
from benchmarks.synthetic import collages, write_library
from findsight import Library, Paint, Query, Sketch, Text

ROWS = 100_000

_QUERIES = 40


def run(setting: Setting) -> Result:
    real, captions = setting.scratch / "real", setting.captions(_QUERIES)
    with Library(real) as library:
        library.add(*(setting.data_set(n) / "photos" for n in ("captions", "scenes", "freehand")))
    note("Building the collages")
    write_library(setting.scratch / "large", collages(real, setting.rows))

    random, photos = np.random.default_rng(0), list(captions)
    pairs = [spread(pairs_of(setting, name), _QUERIES // 2) for name in ("freehand", "scenes")]
    paintings = []
    for photo in photos:
        with Image.open(photo) as image:
            paintings.append(Painter().paint(image, random))
    queries = {
        "text": [Text(captions[photo][0]) for photo in photos],
        "sketch": [Sketch(pair.sketch) for some in pairs for pair in some],
        "paint": list(map(Paint, paintings)),
    }
    result: Result = {"ratio": None, "rows": setting.rows}
    with Library(setting.scratch / "large") as library:
        for kind, asked in queries.items():
            result[f"{kind}_ms"], result[f"{kind}_recall"] = _measure(library, asked)
            result[f"{kind}_feedback_ms"] = _feedback_ms(library, asked)
    result["ratio"] = round(result["text_ms"] / max(result["sketch_ms"], result["paint_ms"]), 2)
    return result


def _measure(library: Library, queries: Sequence[Query]) -> tuple[float, float]:
    """The median milliseconds of a query that is new to the library, and the recall."""
    warm_up, *queries = queries
    library.search(warm_up, exact=True)  # loads the model, and pages the rows in
    times, found = [], []
    for query in queries:
        start = time.perf_counter()
        found.append({hit.id for hit in library.search(query, k=10)})
        times.append(time.perf_counter() - start)
    kept = [
        hit.id in ids
        for query, ids in zip(queries, found, strict=True)
        for hit in library.search(query, k=10, exact=True)
    ]
    return round(1000 * statistics.median(times), 1), round(statistics.fmean(kept), 3)


def _feedback_ms(library: Library, queries: Sequence[Query]) -> float:
    times = []
    for query in queries:
        hits = library.search(query, k=10)
        again = partial(library.search, query, k=20, relevant=hits[:3], irrelevant=hits[3:])
        times.append(seconds_of(again))
    return round(1000 * statistics.median(times), 1)
