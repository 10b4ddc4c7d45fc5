"""SigLIP's two towers, compiled for this processor and ready to run."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from findsight.core.encoding import Encoding
from findsight.core.threads import beside
from findsight.encoders import siglip_graphs
from findsight.encoders.compiling import Recipe
from findsight.encoders.int8 import Int8Arithmetic, TokenwiseInt8, safe_weight_limit
from findsight.encoders.precision import Precision
from findsight.encoders.runtime import CompiledModel, Inputs, Model, Request, Settings
from findsight.encoders.siglip_files import CHECKPOINT, RANGES_FILE
from findsight.encoders.tokenizer import TEXT_TOKENS
from findsight.encoders.tower import Design, Tower, choose_precision, float_type_of, open_cache
from findsight.encoders.transformer import Arithmetic
from findsight.encoders.weights import Weights

_PADDING, _END = 0, 1  # token ids


class TextTower:
    """Token ids → embedding. The model is loaded on first use."""

    def __init__(
        self, weights_file: Path, precision: Precision | None, notify: Callable[[str], None]
    ) -> None:
        self._weights = Weights(weights_file)
        self._precision, self._notify = precision, notify
        self._weight_limit = safe_weight_limit()
        self._cache = open_cache(CHECKPOINT, notify, "text", str(self._weight_limit))
        self._lock = threading.Lock()
        self._model: CompiledModel = None
        self._request: Request = None

    def prepare(self) -> None:
        if not self._cache.has((recipe := self._chosen()).name):
            recipe.load(self._cache)

    def encode(self, ids: Sequence[int]) -> np.ndarray:
        vectors = siglip_graphs.to_token_vectors(self._weights, ids)
        self._load()
        # One text already uses every core, so callers lose nothing by taking turns.
        with self._lock:
            return _unit(self._request.infer(vectors)[0])

    def load_ahead(self) -> None:
        if self._request is None and not self._lock.locked():
            beside(self._load)

    def _load(self) -> None:
        with self._lock:
            if self._request is None:
                self._model = self._chosen().load(self._cache)
                self._request = self._model.create_infer_request()

    def _chosen(self) -> Recipe:
        def probes() -> list[Inputs]:
            texts = ([*range(1000, 1000 + length), _END] for length in (1, 4, 12, 40))
            padded = (ids + [_PADDING] * (TEXT_TOKENS - len(ids)) for ids in texts)
            return [siglip_graphs.to_token_vectors(self._weights, ids) for ids in padded]

        return self._recipe(
            self._precision
            or choose_precision(self._cache, "the text model", self._recipe, probes, self._notify)
        )

    def _recipe(self, precision: Precision) -> Recipe:
        """Unless float32 is asked for, weights have half the width, which barely moves a result."""
        name, arithmetic = f"float16-{precision}", Arithmetic("float16")
        if self._precision == "float32":
            name, arithmetic = "float32", Arithmetic()
        elif precision == "int8":
            name, arithmetic = "int8", TokenwiseInt8(self._weight_limit)
        graph = partial(siglip_graphs.text_graph, self._weights, arithmetic)
        return Recipe(f"text-{name}", graph, Settings(float_type_of(precision)))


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
