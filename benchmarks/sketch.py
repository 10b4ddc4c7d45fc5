"""How often a sketch's own photo ranks first, or in the first ten, through `Library.search`.

The peer is the pooled embedding of the sketch as a picture, which is what other tools offer.
With SKETCH_METHODS=N, each descriptor that answers sketches is also measured alone, on N sketches
of each set.
"""

import csv
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from benchmarks.setting import Result, Setting, note
from findsight import Example, Library, Sketch
from findsight.descriptors.registry import all_names, descriptor_named

ROWS = 1050  # the most sketches of each set

Ask = Callable[[Image.Image], Sketch | Example]

_POOLED: Ask = partial(Example, using="subject")


class Pair(NamedTuple):
    sketch: Image.Image
    photo: Path


def run(setting: Setting) -> Result:
    sample = int(os.environ.get("SKETCH_METHODS", 0))
    methods = [name for name in all_names() if "sketch" in descriptor_named(name).answers]
    table = {name: {"method": name, "rows": sample} for name in methods if sample}
    result: Result = {"rows": 0}
    for name, suffix, galleries in (
        ("freehand", "", ["freehand"]),
        ("scenes", "_scenes", ["scenes", "captions"]),
    ):
        pairs = spread(pairs_of(setting, name), setting.rows)
        result["rows"] += len(pairs)
        with Library(setting.scratch / name) as library:
            note(f"Indexing and searching {name}")
            for method in table:
                library.descriptors.enable(method)
            for gallery in galleries:
                library.add(setting.data_set(gallery) / "photos")
            result |= _recalls(library, pairs, Sketch, f"recall{suffix}")
            result |= _recalls(library, pairs, _POOLED, f"peer_recall{suffix}")
            for method, row in table.items():
                ask = partial(Sketch, using=method)
                row |= _recalls(library, spread(pairs, sample), ask, f"recall{suffix}")
    ratio = round(result["recall"] / max(result["peer_recall"], 1 / setting.rows), 2)
    return {"ratio": ratio, **result, "methods": list(table.values())}


def pairs_of(setting: Setting, name: str) -> list[Pair]:
    """The test rows. Scene drawings are traced, so they are displaced as memory would."""
    folder = setting.data_set(name)
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test"]
    random = np.random.default_rng(0)
    pairs = []
    for row in rows:
        with Image.open(folder / row["sketch"]) as opened:
            sketch = opened.convert("L")
        sketch = _displaced(sketch, random) if name == "scenes" else sketch
        pairs.append(Pair(sketch, folder / row["photo"]))
    return pairs


def _displaced(sketch: Image.Image, random: np.random.Generator) -> Image.Image:
    """Scaled by 0.65 to 1.1, turned by up to 10° and shifted by up to 15%."""
    size = np.array(sketch.size)
    matrix = cv2.getRotationMatrix2D(size / 2, random.uniform(-10, 10), random.uniform(0.65, 1.1))
    matrix[:, 2] += random.uniform(-0.15, 0.15, 2) * size
    return Image.fromarray(cv2.warpAffine(np.asarray(sketch), matrix, sketch.size, borderValue=255))


def spread(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """Up to `count` of them, at even steps."""
    count = min(count, len(pairs))
    return [pairs[number * len(pairs) // count] for number in range(count)]


def _recalls(library: Library, pairs: Sequence[Pair], ask: Ask, name: str) -> Result:
    found = np.array(
        [
            [hit.path == photo for hit in library.search(ask(sketch), k=10)]
            for sketch, photo in pairs
        ]
    )
    return {
        name: round(float(found[:, 0].mean()), 3),
        f"{name}_at_10": round(float(found.any(axis=1).mean()), 3),
    }
