"""A picture model, compiled for this processor in the best arithmetic that it has."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from findsight.core.errors import ModelError
from findsight.core.threads import beside
from findsight.encoders.cache import Cache
from findsight.encoders.checkpoint import Checkpoint, fingerprint
from findsight.encoders.compiling import Recipe
from findsight.encoders.int8 import Int8Arithmetic, load_ranges, safe_weight_limit
from findsight.encoders.lazy import Lazy
from findsight.encoders.precision import Precision
from findsight.encoders.runtime import (
    FloatType,
    Inputs,
    Model,
    Settings,
    describe_runtime,
    fastest_float,
)
from findsight.encoders.streaming import infer_in_order
from findsight.encoders.transformer import Arithmetic
from findsight.encoders.tuning import is_better, probe_pictures

# Raise this with every change to a graph, so that models compiled earlier are not reused.
_RECIPE_VERSION = 3


@dataclass(frozen=True)
class Design:
    """What tells one picture model from another."""

    checkpoint: Checkpoint
    ranges_file: Path
    graph: Callable[[Arithmetic], Model]
    to_inputs: Callable[[Image.Image], Inputs]
    variant: str  # whatever else the graph depends on


class Tower:
    """A `precision` of None leaves the choice to the first-run check."""

    def __init__(
        self, design: Design, precision: Precision | None, notify: Callable[[str], None]
    ) -> None:
        if precision == "bfloat16" != fastest_float():
            raise ModelError("this processor has no bfloat16 instructions: use another precision")
        self._design = design
        # Virtual machines with different instructions can report the same processor name.
        self._weight_limit = safe_weight_limit()
        details = f"{design.variant} {self._weight_limit}", fingerprint(design.ranges_file)
        self._cache = open_cache(design.checkpoint, notify, *details)
        self.precision: Precision = precision or self._choose_precision(notify)
        # Both come from one cache entry, but each holds its own weights, so they load on demand.
        stream = self._recipe(self.precision)
        lone = replace(stream, settings=replace(stream.settings, parallel=False))
        self._for_streams = Lazy(partial(stream.load, self._cache))
        self._for_one = Lazy(partial(lone.load, self._cache))

    def load_ahead(self) -> None:
        """For an input that is alone."""
        self._for_one.start()

    def run(self, inputs: Iterable[Inputs], *, alone: bool) -> Iterator[list[np.ndarray]]:
        """An input that is `alone` gets every core. In a stream, each gets one."""
        return infer_in_order((self._for_one if alone else self._for_streams).get(), inputs)

    def _choose_precision(self, notify: Callable[[str], None]) -> Precision:
        def probes() -> list[Inputs]:
            return [self._design.to_inputs(picture) for picture in probe_pictures()]

        return choose_precision(self._cache, "the model", self._recipe, probes, notify)

    def _recipe(self, precision: Precision) -> Recipe:
        build = partial(_build, self._design, precision, self._weight_limit)
        settings = Settings(float_type_of(precision), parallel=True)
        return Recipe(f"pictures-{precision}", build, settings)


def choose_precision(
    cache: Cache,
    model: str,
    recipe: Callable[[Precision], Recipe],
    probes: Callable[[], list[Inputs]],
    notify: Callable[[str], None],
) -> Precision:
    """What the first-run check of the `model`, in plain words, has found."""
    entry = "precision"

    def compare() -> Precision:
        # Only float32 can judge: bfloat16 shares kernels with int8, and with them their faults.
        reference = beside(recipe("float32").compile)  # each keeps only one core busy
        for precision in ("int8", fastest_float()):
            if precision != "float32":
                with suppress(RuntimeError):  # OpenVINO lacks a kernel for this processor.
                    if is_better(recipe(precision).load(cache), reference(), probes()):
                        return precision
        return "float32"

    if (choice := cache.read(entry)) is None:
        with cache.building(entry):
            if (choice := cache.read(entry)) is None:
                notify(f"Tuning {model} to this processor, once")
                precision = compare()
                cache.write(entry, precision.encode())
                return precision
    return cast("Precision", choice.tobytes().decode())


def float_type_of(precision: Precision) -> FloatType:
    return fastest_float() if precision == "int8" else precision


def open_cache(checkpoint: Checkpoint, notify: Callable[[str], None], *details: str) -> Cache:
    return Cache([checkpoint.id, str(_RECIPE_VERSION), *describe_runtime(), *details], notify)


def _build(design: Design, precision: Precision, weight_limit: int) -> Model:
    if precision == "int8":
        return design.graph(Int8Arithmetic(load_ranges(design.ranges_file), weight_limit))
    return design.graph(Arithmetic())
