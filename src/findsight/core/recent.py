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

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            self._entries[key] = entry = self._entries.pop(key, None) or (threading.Lock(), [])
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        making, made = entry
        with making:
            if not made:
                made.append(make())
        return made[0]

    def shrink(self, room: int, weigh: Callable[[Value], int]) -> None:
        """Drop the values used longest ago until the rest fit. The latest always stays."""
        with self._lock:
            weights = {key: sum(map(weigh, made)) for key, (_, made) in self._entries.items()}
            total = sum(weights.values())
            while total > room and len(self._entries) > 1:
                del self._entries[oldest := next(iter(self._entries))]
                total -= weights[oldest]
