"""What the server holds in memory between requests. The oldest make room for new ones."""

import threading
from typing import Generic, TypeVar

from findsight.core.errors import NotFoundError

Kept = TypeVar("Kept")


class Shelf(Generic[Kept]):
    def __init__(self, size: int, *, if_gone: str) -> None:
        self._size = size
        self._if_gone = if_gone
        self._kept: dict[str, Kept] = {}
        self._lock = threading.Lock()

    def get(self, name: str) -> Kept:
        with self._lock:
            if name not in self._kept:
                raise NotFoundError(self._if_gone)
            return self._kept[name]

    def _keep(self, name: str, thing: Kept) -> str:
        with self._lock:
            self._kept.pop(name, None)
            self._kept[name] = thing
            if len(self._kept) > self._size:
                del self._kept[next(iter(self._kept))]
        return name
