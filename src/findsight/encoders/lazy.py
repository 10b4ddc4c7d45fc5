"""A value that is made on first use."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from findsight.core.threads import beside

T = TypeVar("T")


class Lazy(Generic[T]):
    """Threads that ask together share one value. After a failure, the next one tries again."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._value: T | None = None

    def get(self) -> T:
        with self._lock:
            if (value := self._value) is None:
                value = self._value = self._make()
            return value

    def start(self) -> None:
        """Have another thread make it. If that fails, `get` tries again and says why."""
        if self._value is None and not self._lock.locked():
            beside(self.get)

    def forget(self) -> None:
        """Drop the value, without waiting for one that is being made."""
        self._value = None
