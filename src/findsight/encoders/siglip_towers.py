"""SigLIP's two towers, compiled for this processor and ready to run."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from findsight.core.encoding import Encoding
from findsight.core.errors import ModelError
from findsight.encoders import siglip_graphs
from findsight.encoders.cache import Cache
from findsight.encoders.checkpoint import fingerprint
from findsight.encoders.compiling import Recipe
from findsight.encoders.int8 import Int8Arithmetic, load_ranges, safe_weight_limit
from findsight.encoders.lazy import Lazy
from findsight.encoders.runtime import (
    CompiledModel,
    Model,
    Request,
    Settings,
    describe_runtime,
    fastest_float,
)
from findsight.encoders.siglip_files import CHECKPOINT, RANGES_FILE
from findsight.encoders.streaming import infer_in_order
from findsight.encoders.transformer import Arithmetic
from findsight.encoders.tuning import is_better, probe_pictures
from findsight.encoders.weights import Weights

if TYPE_CHECKING:
    from findsight.encoders.siglip import Precision

# Raise this with every change to a graph, so that models compiled earlier are not reused.
_RECIPE_VERSION = 2


class TextTower:
    """Token ids → embedding. The model is loaded on first use."""

    def __init__(
        self, weights_file: Path, precision: "Precision | None", notify: Callable[[str], None]
    ) -> None:
        self._weights = weights = Weights(weights_file)
        self._cache = _open_cache(notify)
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


class PictureTower:
    """Pictures → encodings. A `precision` of None leaves the choice to the first-run check."""

    def __init__(
        self,
        weights_file: Path,
        layers: Sequence[int],
        precision: "Precision | None",
        notify: Callable[[str], None],
    ) -> None:
        if precision == "bfloat16" != fastest_float():
            raise ModelError("this processor has no bfloat16 instructions: use another precision")
        self._weights = Weights(weights_file)
        self._layers = layers
        # Virtual machines with different instructions can report the same processor name.
        self._weight_limit = safe_weight_limit()
        self._cache = _open_cache(
            notify, f"{layers} {self._weight_limit}", fingerprint(RANGES_FILE)
        )
        self.precision: Precision = precision or self._choose_precision(notify)
        # Both come from one cache entry, but each holds its own weights, so they load on demand.
        stream = self._recipe(self.precision)
        lone = replace(stream, settings=replace(stream.settings, parallel=False))
        self._for_streams = Lazy(partial(stream.load, self._cache))
        self._for_one = Lazy(partial(lone.load, self._cache))

    def encode(self, pictures: Iterable[Image.Image], *, alone: bool) -> Iterator[Encoding]:
        """A picture that is `alone` gets every core. In a stream, each gets one."""
        model = (self._for_one if alone else self._for_streams).get()
        inputs = map(siglip_graphs.to_patches, pictures)
        for embedding, *grids in infer_in_order(model, inputs):
            yield Encoding(_unit(embedding), dict(zip(self._layers, grids, strict=True)))

    def _choose_precision(self, notify: Callable[[str], None]) -> "Precision":
        entry = "precision"
        if (choice := self._cache.read(entry)) is None:
            with self._cache.building(entry):
                if (choice := self._cache.read(entry)) is None:
                    notify("Tuning the model to this processor, once")
                    precision = self._compare_precisions()
                    self._cache.write(entry, precision.encode())
                    return precision
        return "int8" if choice.tobytes() == b"int8" else fastest_float()

    def _compare_precisions(self) -> "Precision":
        reference = self._recipe(fastest_float()).compile()
        try:
            candidate = self._recipe("int8").load(self._cache)
            probes = [siglip_graphs.to_patches(picture) for picture in probe_pictures()]
            return "int8" if is_better(candidate, reference, probes) else fastest_float()
        except RuntimeError:  # OpenVINO has no int8 kernel for some step on this processor.
            return fastest_float()

    def _recipe(self, precision: "Precision") -> Recipe:
        float_type = fastest_float() if precision == "int8" else precision
        build = partial(_build_pictures, self._weights, self._layers, precision, self._weight_limit)
        return Recipe(f"pictures-{precision}", build, Settings(float_type, parallel=True))


def _build_pictures(
    weights: Weights, layers: Sequence[int], precision: "Precision", weight_limit: int
) -> Model:
    arithmetic = Arithmetic()
    if precision == "int8":
        arithmetic = Int8Arithmetic(load_ranges(RANGES_FILE), weight_limit)
    return siglip_graphs.picture_graph(weights, arithmetic, layers, merge=precision == "int8")


def _open_cache(notify: Callable[[str], None], *details: str) -> Cache:
    return Cache([CHECKPOINT.id, str(_RECIPE_VERSION), *describe_runtime(), *details], notify)


def _unit(embedding: np.ndarray) -> np.ndarray:
    unit: np.ndarray = embedding.ravel() / np.linalg.norm(embedding)
    return unit
