"""Graphs, compiled once and then loaded from the cache."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from findsight.encoders.cache import Cache
from findsight.encoders.runtime import (
    CompiledModel,
    Model,
    Settings,
    compile_graph,
    import_compiled,
)


@dataclass(frozen=True)
class Recipe:
    """One way to run a model. `name` is its cache entry."""

    name: str
    build: Callable[[], Model]
    settings: Settings

    def compile(self) -> CompiledModel:
        return compile_graph(self.build(), self.settings)

    def load(self, cache: Cache) -> CompiledModel:
        """The cached model. If there is none that works, it is compiled and stored."""
        if (model := self._import(cache)) is not None:
            return model
        with cache.building(self.name):
            if (model := self._import(cache)) is None:
                model = self.compile()
                cache.write(self.name, model.export_model().getbuffer())
        return model

    def _import(self, cache: Cache) -> CompiledModel | None:
        if (exported := cache.read(self.name)) is not None:
            with suppress(RuntimeError):
                return import_compiled(exported, self.settings)
        return None
