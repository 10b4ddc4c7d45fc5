"""The last few results of costly work, which threads share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """Unlike with `lru_cache`, those who ask while a value is being made wait for that one."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[threading.Lock, list[Value]]] = {}  # the latest last
        self._weights: dict[Hashable, int] = {}
        self._total = 0

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            self._entries[key] = entry = self._entries.pop(key, None) or (threading.Lock(), [])
            if len(self._entries) > self._size:
                self._drop_oldest()
        making, made = entry
        with making:
            if not made:
                made.append(make())
        return made[0]

    def weigh(self, key: Hashable, weight: int, room: int) -> None:
        """Note what a value weighs now, and drop those used longest ago until the rest fit.

        The latest always stays.
        """
        with self._lock:
            if key in self._entries:
                self._total += weight - self._weights.get(key, 0)
                self._weights[key] = weight
            while self._total > room and len(self._entries) > 1:
                self._drop_oldest()

    def _drop_oldest(self) -> None:
        del self._entries[oldest := next(iter(self._entries))]
        self._total -= self._weights.pop(oldest, 0)
