"""Guests take turns, so that however much they ask, threads and cores are left for the staff."""

from asyncio import Semaphore
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

AT_ONCE_FROM_AN_ADDRESS = 2
AT_ONCE = 8  # of the 40 threads on which routes run


class Turns:
    """A request that waits holds no thread, and only those of its own address are ahead of it."""

    def __init__(self) -> None:
        self._of_all = Semaphore(AT_ONCE)
        self._by_address: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def of(self, address: str) -> AsyncIterator[None]:
        own = self._by_address.setdefault(address, Semaphore(AT_ONCE_FROM_AN_ADDRESS))
        async with own, self._of_all:
            yield
