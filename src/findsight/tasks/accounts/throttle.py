"""Slowing down whoever guesses passwords."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from findsight.core.errors import ThrottledError

WINDOW_SECONDS = 15 * 60
# Failures within it. One address alone cannot reach the last, and so cannot lock anybody out.
MOST_FOR_A_NAME_FROM_AN_ADDRESS = 5
MOST_FROM_AN_ADDRESS = 30
MOST_FOR_A_NAME = 100


class _Attempt(NamedTuple):
    time: float
    name: str
    address: str


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures: deque[_Attempt] = deque()
        self._lock = threading.Lock()

    @contextmanager
    def attempt(self, name: str, address: str) -> Iterator[None]:
        """It counts as a failure until it ends without an error, so guessing at once is no help."""
        with self._lock:
            own = _Attempt(self._clock(), name, address)
            while self._failures and self._failures[0].time <= own.time - WINDOW_SECONDS:
                self._failures.popleft()
            for_name = [earlier for earlier in self._failures if earlier.name == name]
            for failures, most in (
                ([f for f in for_name if f.address == address], MOST_FOR_A_NAME_FROM_AN_ADDRESS),
                ([f for f in self._failures if f.address == address], MOST_FROM_AN_ADDRESS),
                (for_name, MOST_FOR_A_NAME),
            ):
                if len(failures) >= most:
                    raise ThrottledError(math.ceil(failures[0].time + WINDOW_SECONDS - own.time))
            self._failures.append(own)
        yield
        with self._lock, suppress(ValueError):
            self._failures.remove(own)
