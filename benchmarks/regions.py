"""Region search: buildings in other views, and a ninth of a photo in either direction.

The peer is the same box searched by DINOv2's global vector alone.
"""

import json
import time
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.setting import Result, Setting
from findsight import Example, Library

ROWS = 1000  # photos of `captions`, beside the landmarks
_NINTHS = 40
_PEER = {"using": "instance", "verify": False}


def run(setting: Setting) -> Result:
    others, landmarks = list(setting.captions()), setting.data_set("landmarks")
    with Library(setting.scratch / "library") as library:
        library.add(landmarks / "photos", *others)
        return measure(library, landmarks, others, setting.scratch)


def measure(library: Library, landmarks: Path, others: list[Path], scratch: Path) -> Result:
    ours, seconds = mean_precision(library, landmarks)
    peer, _ = mean_precision(library, landmarks, **_PEER)
    photos = sorted((landmarks / "photos").iterdir()) + others
    ninths = list(_ninths(photos[1::2]))  # the others were tuned on
    result = {
        "ratio": round(ours / peer, 3),
        "rows": len(photos),
        "mean_average_precision": ours,
        "peer_mean_average_precision": peer,
        "median_seconds": seconds,
        "ninth_in_top_ten": _found(library, ninths),
        "peer_ninth_in_top_ten": _found(library, ninths, **_PEER),
    }
    (folder := scratch / "ninths").mkdir()
    wholes = []
    for photo, changed, (x, y, width, height) in ninths:
        Image.open(BytesIO(changed)).crop((x, y, x + width, y + height)).save(folder / photo.name)
        wholes.append((folder / photo.name, photo, (0, 0, *Image.open(photo).size)))
    library.add(folder)
    return result | {
        "reverse_in_top_ten": _found(library, wholes),
        "peer_reverse_in_top_ten": _found(library, wholes, **_PEER),
    }


def mean_precision(library: Library, landmarks: Path, **options: object) -> tuple[float, float]:
    """By the protocol of Oxford Buildings. Also the median time of a search."""
    precisions, seconds = [], []
    for query in json.loads((landmarks / "queries.json").read_text(encoding="utf-8")):
        left, top, right, bottom = query["box_xyxy"]
        box = left, top, right - left, bottom - top
        start = time.perf_counter()
        hits = library.search(Example(landmarks / query["photo"], box=box, **options), k=1000)
        seconds.append(time.perf_counter() - start)
        relevant, ignored = ({landmarks / p for p in query[key]} for key in ("relevant", "ignore"))
        ranks = 1 + np.flatnonzero(
            [hit.path in relevant for hit in hits if hit.path not in ignored]
        )
        precisions.append(np.sum(np.arange(1, len(ranks) + 1) / ranks) / len(relevant))
    return round(float(np.mean(precisions)), 4), round(float(np.median(seconds)), 2)


def _ninths(photos: list[Path]) -> Iterator[tuple[Path, bytes, tuple[int, ...]]]:
    """Photos, each rescaled and tilted by up to 20°, with a box a third as wide and as high."""
    random = np.random.default_rng(1)
    for index in random.choice(len(photos), min(_NINTHS, len(photos)), replace=False):
        image, scale = Image.open(photos[index]).convert("RGB"), 2 ** random.uniform(-0.6, 1)
        image = image.resize([round(side * scale) for side in image.size])
        size = np.array(image.size) / 3
        corner = random.uniform(0, 2, 2) * size
        centre = tuple(corner + size / 2)
        image = image.rotate(random.uniform(-20, 20), Image.Resampling.BICUBIC, center=centre)
        image.save(file := BytesIO(), "JPEG", quality=80)
        yield photos[index], file.getvalue(), (*map(int, corner), *map(int, size))


def _found(library: Library, cases: list[tuple], **options: object) -> float:
    found = [
        wanted in [hit.path for hit in library.search(Example(source, box=box, **options), k=10)]
        for wanted, source, box in cases
    ]
    return round(float(np.mean(found)), 3)
