"""Findsight: a search engine for picture collections."""

from importlib import import_module
from typing import TYPE_CHECKING

from findsight.core.errors import (
    ClusterError,
    FilterError,
    FindsightError,
    ForbiddenError,
    InputError,
    LimitError,
    ModelError,
    NotFoundError,
    StorageError,
    UnreadableError,
)
from findsight.core.version import VERSION

if TYPE_CHECKING:
    from findsight.core.items import Hit, Hits, Item
    from findsight.library import Library
    from findsight.search.query import Colour, Example, Paint, Query, Sketch, Text
else:

    def __getattr__(name):
        """These load on first use, since each decoder process starts by importing this package."""
        if name in __all__:
            for module in ("core.items", "search.query", "library"):
                if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__version__ = VERSION

__all__ = [
    "ClusterError",
    "Colour",
    "Example",
    "FilterError",
    "FindsightError",
    "ForbiddenError",
    "Hit",
    "Hits",
    "InputError",
    "Item",
    "Library",
    "LimitError",
    "ModelError",
    "NotFoundError",
    "Paint",
    "Query",
    "Sketch",
    "StorageError",
    "Text",
    "UnreadableError",
]
