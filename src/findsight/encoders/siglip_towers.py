"""SigLIP's two towers, compiled for this processor and ready to run."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from findsight.core.encoding import Encoding
from findsight.encoders import siglip_graphs
from findsight.encoders.compiling import Recipe
from findsight.encoders.int8 import Int8Arithmetic
from findsight.encoders.precision import Precision
from findsight.encoders.runtime import (
    CompiledModel,
    Model,
    Request,
    Settings,
    fastest_float,
)
from findsight.encoders.siglip_files import CHECKPOINT, RANGES_FILE
from findsight.encoders.tower import Design, Tower, open_cache
from findsight.encoders.transformer import Arithmetic
from findsight.encoders.weights import Weights


class TextTower:
    """Token ids → embedding. The model is loaded on first use."""

    def __init__(
        self, weights_file: Path, precision: Precision | None, notify: Callable[[str], None]
    ) -> None:
        self._weights = weights = Weights(weights_file)
        self._cache = open_cache(CHECKPOINT, notify)
        # Half-width weights halve the memory and the loading time, and barely move the result.
        weight_type = "float32" if precision == "float32" else "float16"
        self._recipe = Recipe(
            f"text-{weight_type}",
            lambda: siglip_graphs.text_graph(weights, Arithmetic(weight_type)),
            Settings("float32" if precision == "float32" else fastest_float()),
        )
        self._lock = threading.Lock()
        self._model: CompiledModel = None
        self._request: Request = None

    def prepare(self) -> None:
        if not self._cache.has(self._recipe.name):
            self._recipe.load(self._cache)

    def encode(self, ids: Sequence[int]) -> np.ndarray:
        vectors = siglip_graphs.to_token_vectors(self._weights, ids)
        # One text already uses every core, so callers lose nothing by taking turns.
        with self._lock:
            if self._request is None:
                self._model = self._recipe.load(self._cache)
                self._request = self._model.create_infer_request()
            return _unit(self._request.infer(vectors)[0])


class PictureTower(Tower):
    """Pictures → encodings."""

    def __init__(
        self,
        weights_file: Path,
        layers: Sequence[int],
        precision: Precision | None,
        notify: Callable[[str], None],
    ) -> None:
        self._layers = layers
        graph = partial(_picture_graph, Weights(weights_file), layers)
        design = Design(CHECKPOINT, RANGES_FILE, graph, siglip_graphs.to_patches, str(layers))
        super().__init__(design, precision, notify)

    def encode(self, pictures: Iterable[Image.Image], *, alone: bool) -> Iterator[Encoding]:
        for embedding, *grids in self.run(map(siglip_graphs.to_patches, pictures), alone=alone):
            yield Encoding(_unit(embedding), dict(zip(self._layers, grids, strict=True)))


def _picture_graph(weights: Weights, layers: Sequence[int], arithmetic: Arithmetic) -> Model:
    merge = isinstance(arithmetic, Int8Arithmetic)
    return siglip_graphs.picture_graph(weights, arithmetic, layers, merge=merge)


def _unit(embedding: np.ndarray) -> np.ndarray:
    unit: np.ndarray = embedding.ravel() / np.linalg.norm(embedding)
    return unit
