"""What a step through the NN^k network costs over 100,000 items, beside words.

The items are collages of 300 real photos, and each step starts from a photo that is in no collage.
`ratio` is the time of a text query over that of a step, so a half is twice as long. `recall` is the
share of the 24 exhaustive neighbours that a step keeps, and `support_kept` that of the weightings
whose winner it keeps.

The layout and the overview are judged on the real photos, by the share of pictures whose most
similar one lies in the same cell or the next, beside the same cells in a random order.
"""

import statistics
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from benchmarks.setting import Result, Setting, note, seconds_of
from benchmarks.synthetic import collages, write_library
from findsight import Library

ROWS = 100_000

_PHOTOS = 300
_STEPS = 20
_LAID_OUT = 60


def run(setting: Setting) -> Result:
    captions = setting.captions(_PHOTOS)
    real, large = setting.scratch / "real", setting.scratch / "large"
    with Library(real) as library:
        library.add(*captions)
        maps = _judge_maps(library)
    note("Building the collages")
    write_library(large, collages(real, setting.rows, held_out=_STEPS + 1))
    with Library(large) as library:
        texts = [said[0] for said in captions.values()][: _STEPS + 1]
        return {"ratio": None, "rows": setting.rows} | _time_steps(library, texts) | maps


def _time_steps(library: Library, texts: list[str]) -> Result:
    explore, ids = library.explore, range(1, _STEPS + 1)
    library.search(texts.pop())  # loads the model
    explore.neighbours(_STEPS + 1)  # and the kernels
    exhaustive = [explore.neighbours(id, exact=True) for id in ids]
    text_ms = _median_ms(lambda text: library.search(text, k=24), texts)
    step_ms = _median_ms(explore.neighbours, ids)
    found = [{neighbour.id for neighbour in explore.neighbours(id)} for id in ids]
    kept = [n for some, own in zip(exhaustive, found, strict=True) for n in some if n.id in own]
    return {
        "ratio": round(text_ms / step_ms, 2),
        "descriptors": ", ".join(exhaustive[0][0].weights),
        "text_ms": text_ms,
        "step_ms": step_ms,
        "recall": round(len(kept) / sum(map(len, exhaustive)), 3),
        "support_kept": round(sum(n.support for n in kept if n.ring == 1) / _STEPS, 3),
        "first_ring": round(sum(n.ring == 1 for some in exhaustive for n in some) / _STEPS, 1),
        "first_hubs_ms": _median_ms(lambda k: explore.hubs(k=k), [36]),
        "first_overview_ms": _median_ms(explore.overview, [None]),
        "overview_with_hits_ms": _median_ms(explore.overview, texts),
        "layout_ms": _median_ms(explore.layout, [range(i, i + _LAID_OUT) for i in ids[:5]]),
    }


def _judge_maps(library: Library) -> Result:
    ids, rows = library.vectors("subject")
    vectors = dict(zip(ids.tolist(), rows, strict=True))
    groups = np.array_split(ids, max(1, len(ids) // _LAID_OUT))
    maps = {
        "layout": [library.explore.layout(group, using="subject").spots for group in groups],
        "overview": [[library.explore.locate(id) for id in ids]],
    }
    result = {}
    for name, all_spots in maps.items():
        shares = [_beside_nearest(spots, vectors) for spots in all_spots]
        ours, chance = np.mean(shares, axis=0).tolist()
        result |= {f"{name}_beside_nearest": round(ours, 2), f"{name}_by_chance": round(chance, 2)}
    return result


def _beside_nearest(spots: list[Any], vectors: Mapping[int, np.ndarray]) -> tuple[float, float]:
    cells = np.array([(spot.column, spot.row) for spot in spots])
    touches = np.abs(cells[:, None] - cells).max(axis=2) <= 1
    own, others = np.array([vectors[spot.id] for spot in spots]), ~np.eye(len(spots), dtype=bool)
    nearest = np.where(others, own @ own.T, -1).argmax(axis=1)
    return touches[np.arange(len(spots)), nearest].mean(), touches[others].mean()


def _median_ms(work: Callable[[Any], object], tasks: Iterable[Any]) -> float:
    return round(1000 * statistics.median(seconds_of(work, task) for task in tasks), 1)
