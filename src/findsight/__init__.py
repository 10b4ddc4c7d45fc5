"""Findsight: a search engine for picture collections."""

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
from findsight.core.items import Hit, Hits, Item
from findsight.core.version import VERSION
from findsight.library import Library
from findsight.search.query import Colour, Example, Paint, Query, Sketch, Text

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
