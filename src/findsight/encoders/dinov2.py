"""DINOv2 (Oquab et al. 2024), whose features tell one building or object from another.

Importing this module and making a `Dinov2` load nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

from findsight.core.encoding import MOST_PATCHES, Encoding, grid_for
from findsight.encoders.checkpoint import Checkpoint, PinnedFile, locate
from findsight.encoders.lazy import Lazy
from findsight.encoders.precision import Precision, checked

if TYPE_CHECKING:
    from PIL import Image

    from findsight.encoders.tower import Design, Tower
    from findsight.encoders.weights import Weights

WEIGHTS = PinnedFile("model.safetensors", 88_249_960, "3b926553ef7ff49a")
CHECKPOINT = Checkpoint(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    (WEIGHTS,),
    subfolder="dinov2-small",
)
RANGES_FILE = Path(__file__).with_name("dinov2_ranges.npz")
OUTPUT_LAYER = 12  # the key of `Encoding.layers`: the tokens that leave the last layer


class Dinov2:
    """It takes the same arguments as `Siglip`, and any thread may use it."""

    def __init__(
        self,
        folder: Path | None = None,
        *,
        notify: Callable[[str], None] = lambda message: None,
        precision: Precision | None = None,
    ) -> None:
        self._model = Lazy(partial(_load, folder, notify, checked(precision)))

    @property
    def precision(self) -> Precision:
        return self._model.get()[1].precision

    def encode_pictures(self, pictures: Iterable[Image.Image]) -> Generator[Encoding, None, None]:
        """Encode RGB pictures of any size and shape, in order."""
        return self._encode(((picture, MOST_PATCHES) for picture in pictures), alone=False)

    def encode_sizes(self, picture: Image.Image, patches: Sequence[int]) -> list[Encoding]:
        """Encode one picture several times, cut into at most so many `patches` each time."""
        return list(self._encode([(picture, n) for n in patches], alone=len(patches) == 1))

    def close(self) -> None:
        self._model.forget()

    def _encode(
        self, work: Iterable[tuple[Image.Image, int]], *, alone: bool
    ) -> Generator[Encoding, None, None]:
        from findsight.encoders.dinov2_graph import to_inputs

        weights, tower = self._model.get()
        ahead, behind = tee(work)
        outputs = tower.run((to_inputs(weights, *job) for job in ahead), alone=alone)
        for [tokens], (picture, patches) in zip(outputs, behind, strict=True):
            rows, columns = grid_for(picture.size, patches)
            grid = tokens[1 : 1 + rows * columns].reshape(rows, columns, -1)
            yield Encoding(tokens[0] / (tokens[0] ** 2).sum() ** 0.5, {OUTPUT_LAYER: grid})


def design(weights: Weights) -> Design:
    from findsight.encoders.dinov2_graph import graph, to_inputs
    from findsight.encoders.tower import Design

    build, prepare = partial(graph, weights), partial(to_inputs, weights)
    return Design(CHECKPOINT, RANGES_FILE, build, prepare, str(MOST_PATCHES))


def _load(
    folder: Path | None, notify: Callable[[str], None], precision: Precision | None
) -> tuple[Weights, Tower]:
    path = locate(CHECKPOINT, folder, notify) / WEIGHTS.name
    from findsight.encoders.tower import Tower
    from findsight.encoders.weights import Weights

    weights = Weights(path)
    return weights, Tower(design(weights), precision, notify)
