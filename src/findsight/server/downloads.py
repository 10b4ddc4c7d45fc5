"""Exports that wait to be fetched. A browser streams to disk only what it gets by an address."""

import secrets
import threading

from findsight.core.errors import NotFoundError
from findsight.interchange.exporting import Export

_KEPT = 16


class Downloads:
    def __init__(self) -> None:
        self._exports: dict[str, Export] = {}
        self._lock = threading.Lock()

    def put(self, export: Export) -> str:
        name = secrets.token_hex(16)
        with self._lock:
            self._exports[name] = export
            if len(self._exports) > _KEPT:
                del self._exports[next(iter(self._exports))]
        return name

    def get(self, name: str) -> Export:
        if (export := self._exports.get(name)) is None:
            raise NotFoundError("that export is no longer kept; ask for it again")
        return export
