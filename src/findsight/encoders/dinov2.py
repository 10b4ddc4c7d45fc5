"""DINOv2 (Oquab et al. 2024), whose features tell one building or object from another.

Importing this module and making a `Dinov2` load nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sized
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

from findsight.core.encoding import DINOV2, MOST_PATCHES, Encoding, grid_for
from findsight.encoders.checkpoint import Checkpoint, PinnedFile, locate, may_download
from findsight.encoders.lazy import Lazy
from findsight.encoders.precision import Precision, checked

if TYPE_CHECKING:
    from PIL import Image

    from findsight.encoders.tower import Design, Tower
    from findsight.encoders.weights import Weights

WEIGHTS = PinnedFile("model.safetensors", 88_249_960, "3b926553ef7ff49a")
_REPOSITORY, _REVISION = DINOV2.split("@")
CHECKPOINT = Checkpoint(_REPOSITORY, _REVISION, (WEIGHTS,), subfolder="dinov2-small")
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
        self._may_download = partial(may_download, CHECKPOINT, folder)

    @property
    def precision(self) -> Precision:
        return self._model.get()[1].precision

    def encode_pictures(self, pictures: Iterable[Image.Image]) -> Generator[Encoding, None, None]:
        """Encode RGB pictures of any size and shape, in order."""
        from findsight.encoders.dinov2_graph import to_inputs

        alone = isinstance(pictures, Sized) and len(pictures) == 1
        weights, tower = self._model.get()
        ahead, behind = tee(pictures)
        outputs = tower.run((to_inputs(weights, picture) for picture in ahead), alone=alone)
        for [tokens], picture in zip(outputs, behind, strict=True):
            rows, columns = grid_for(picture.size)
            grid = tokens[1 : 1 + rows * columns].reshape(rows, columns, -1)
            yield Encoding(tokens[0] / (tokens[0] ** 2).sum() ** 0.5, {OUTPUT_LAYER: grid})

    def load_ahead(self) -> None:
        if not self._may_download():
            self._model.get()[1].load_ahead()

    def close(self) -> None:
        self._model.forget()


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
