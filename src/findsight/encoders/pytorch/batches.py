"""Running a picture tower on batches, in half precision where that changes nothing."""

import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from itertools import islice
from typing import Any

import numpy as np
import torch
from PIL import Image

from findsight.core.encoding import Encoding
from findsight.core.errors import ModelError, first_line
from findsight.core.threads import map_ahead

Inputs = Mapping[str, np.ndarray]  # of one picture
Forward = Callable[..., tuple[Any, dict[int, Any]]]
"""Batched inputs by name → embeddings, and the token grids of some layers."""

_BATCH_ON_A_GPU = 32
_BATCH_ON_A_PROCESSOR = 4  # more gain nothing there, and hold up the progress
_LEAST_COSINE = 0.999  # between half and full precision


class Batches:
    """Any thread may use it. Batches take turns, so that the device's memory holds only one."""

    def __init__(
        self, prepare: Callable[[Image.Image], Inputs], forward: Forward, device: str
    ) -> None:
        self._prepare, self._forward, self._device = prepare, forward, device
        self._size = _BATCH_ON_A_PROCESSOR if device == "cpu" else _BATCH_ON_A_GPU
        self._turn = threading.Lock()
        self.is_half = device != "cpu" and self.is_half_safe()

    def is_half_safe(self) -> bool:
        random = np.random.default_rng(0)
        blocks = [random.integers(0, 256, (side, side, 3), np.uint8) for side in (1, 4, 16, 64)]
        inputs = [self._prepare(Image.fromarray(block).resize((224, 224))) for block in blocks]
        with running(self._device):
            full = self._run(inputs, half=False)
            try:
                half = self._run(inputs, half=True)
            except RuntimeError:  # the device lacks an operation in float16
                return False
        pairs = zip(full, half, strict=True)
        return all(a.embedding @ b.embedding >= _LEAST_COSINE for a, b in pairs)

    def encode(self, pictures: Iterable[Image.Image]) -> Generator[Encoding, None, None]:
        with closing(map_ahead(self._prepare, pictures)) as prepared:
            while batch := list(islice(prepared, self._size)):
                by_shape = defaultdict(list)  # DINOv2 keeps the shape of a picture
                for place, inputs in enumerate(batch):
                    by_shape[tuple(array.shape for array in inputs.values())].append(place)
                encodings: dict[int, Encoding] = {}
                with self._turn, running(self._device):
                    for places in by_shape.values():
                        found = self._run_surely([batch[place] for place in places])
                        encodings.update(zip(places, found, strict=True))
                yield from (encodings[place] for place in range(len(batch)))

    def _run_surely(self, batch: Sequence[Inputs]) -> list[Encoding]:
        """In halves where memory is short, and in full precision where float16 overflows."""
        try:
            for half in (True, False) if self.is_half else (False,):
                encodings = self._run(batch, half=half)
                if all(np.isfinite(encoding.embedding).all() for encoding in encodings):
                    return encodings
            raise ModelError("the model gives no finite numbers; its weights may be damaged")
        except RuntimeError as error:
            if len(batch) == 1 or "out of memory" not in str(error):  # MPS has no class for it
                raise
        self._size = middle = len(batch) // 2
        return self._run_surely(batch[:middle]) + self._run_surely(batch[middle:])

    def _run(self, batch: Sequence[Inputs], *, half: bool) -> list[Encoding]:
        tensors = {
            name: torch.from_numpy(np.stack([inputs[name] for inputs in batch])).to(self._device)
            for name in batch[0]
        }
        kind = self._device.partition(":")[0]
        with torch.autocast(kind, torch.float16) if half else nullcontext():
            embeddings, layers = self._forward(**tensors)
        grids = {number: grid.float().cpu().numpy() for number, grid in layers.items()}
        return [
            Encoding(embedding, {number: grid[place] for number, grid in grids.items()})
            for place, embedding in enumerate(unit_vectors(embeddings))
        ]


@contextmanager
def running(device: str) -> Iterator[None]:
    try:
        with torch.inference_mode():
            yield
    except (RuntimeError, ValueError, IndexError) as error:
        raise ModelError(f"the model fails on the device {device}: {first_line(error)}") from error


def unit_vectors(embeddings: Any) -> np.ndarray:
    vectors: np.ndarray = torch.nn.functional.normalize(embeddings.float()).cpu().numpy()
    return vectors
