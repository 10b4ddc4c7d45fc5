"""How often a synthetic painting finds its own photo, against the Haar wavelet signature.

The peer is given its best chance: it is run in every variant, and the best one is reported.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.add import copied
from benchmarks.paintings import PAINTERS, Painter
from benchmarks.peers import haar
from benchmarks.setting import Result, Setting
from findsight import Library, Paint
from findsight.descriptors.colour_spaces import to_lab
from findsight.descriptors.registry import DEFAULTS, descriptor_named

ROWS = 1000

Paintings = dict[int, Image.Image]  # by the number of their photo


def run(setting: Setting) -> Result:
    paths = sorted(setting.captions())
    paintings = painted(paths, PAINTERS["standard"], len(paths))
    with library_of(setting, paths) as library:
        ours = our_recalls(library, paths, paintings)
    peer, variant = Peer(paths).best_recalls(paintings)
    return {
        "ratio": round(ours[0] / max(peer[0], 1 / len(paths)), 3),
        "rows": len(paths),
        "recall": ours[0],
        "recall_10": ours[1],
        "peer_recall": peer[0],
        "peer_recall_10": peer[1],
        "peer": f"Haar wavelet signature, {variant}",
        "plain_grid": PlainGrid(paths).recalls(paintings),
        "queries": "synthetic",
    }


def painted(paths: Sequence[Path], painter: Painter, count: int) -> Paintings:
    random = np.random.default_rng(0)
    numbers = range(0, len(paths), max(1, len(paths) // count))
    return {number: painter.paint(_opened(paths[number]), random) for number in numbers}


@contextmanager
def library_of(setting: Setting, paths: Sequence[Path]) -> Iterator[Library]:
    """With the default descriptors, less those that a painting never asks."""
    with Library(setting.scratch / "library") as library:
        unasked = [name for name in DEFAULTS if "paint" not in descriptor_named(name).answers]
        library.descriptors.disable(*unasked)
        library.add(copied(setting, paths))
        yield library


def our_recalls(
    library: Library, paths: Sequence[Path], paintings: Paintings, **switches: Any
) -> tuple[float, float]:
    def rank(number: int, painting: Image.Image) -> int:
        found = [hit.path.name for hit in library.search(Paint(painting, **switches), k=10)]
        return [*found, paths[number].name].index(paths[number].name)

    return _recalls(rank(*pair) for pair in paintings.items())


class Peer:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._indexes = {kept: haar.Index(map(_opened, paths), kept) for kept in haar.KEPT}

    def best_recalls(self, paintings: Paintings) -> tuple[tuple[float, float], str]:
        return max(
            (
                _recalls(_rank(index.distances(p, filling), n) for n, p in paintings.items()),
                f"{kept} coefficients, {filling} filling",
            )
            for kept, index in self._indexes.items()
            for filling in haar.FILLINGS
        )


class PlainGrid:
    """The mean ΔE over the painted cells of a 12 × 12 grid, which says how hard paintings are."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._grids = np.array([to_lab(self._cells(_opened(path))[:, :3]) for path in paths])

    def recalls(self, paintings: Paintings) -> tuple[float, float]:
        grids = {number: self._cells(painting) for number, painting in paintings.items()}
        return _recalls(
            _rank(np.linalg.norm(self._grids - to_lab(cells[:, :3]), axis=2) @ cells[:, 3], number)
            for number, cells in grids.items()
        )

    @staticmethod
    def _cells(image: Image.Image) -> np.ndarray:
        return np.reshape(image.convert("RGBA").resize((12, 12), Image.Resampling.BOX), (-1, 4))


def _opened(path: Path) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("RGB")


def _rank(distances: np.ndarray, own: int) -> int:
    return int((distances < distances[own]).sum())


def _recalls(ranks: Iterable[int]) -> tuple[float, float]:
    """At 1 and at 10, of ranks that count from 0."""
    first, top_ten = (np.array(list(ranks))[:, None] < (1, 10)).mean(axis=0).round(3).tolist()
    return first, top_ten
