"""What a file may ask of the machine, and the memory budget that decoders share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from findsight.core.errors import LimitError, UnreadableError
from findsight.media.isolation.child import borrowed, carry_on, is_decoder

MAX_PIXELS = 2_000_000_000
MAX_PAGES = 2_000
MEMORY_BUDGET = 700 * 2**20

_PIXELS_A_SECOND = 2_000_000  # which even a slow format on a slow computer manages
_NEGLIGIBLE = 16 * 2**20  # ordinary photos never queue behind a giant one


def check_size(size: tuple[int, int]) -> None:
    width, height = size
    if width < 1 or height < 1:
        raise UnreadableError(f"the picture is {width} × {height} pixels")
    if width * height > MAX_PIXELS:
        raise LimitError(
            f"{width:,} × {height:,} pixels is past the limit of {MAX_PIXELS // 10**6:,} megapixels"
        )


class MemoryBudget:
    """Bytes that threads borrow, first come first served, and wait for when they run short."""

    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._queue = threading.Lock()
        self._returned = threading.Condition()

    @contextmanager
    def reserve(self, size: tuple[int, int], *, bytes_per_pixel: float) -> Iterator[None]:
        """Hold the memory for decoding a picture, or refuse one that could never fit."""
        check_size(size)
        needed = round(size[0] * size[1] * bytes_per_pixel)
        if needed > self._total:
            raise LimitError(
                f"decoding {size[0]:,} × {size[1]:,} pixels in this format would take"
                f" {needed >> 20:,} MB of memory; the limit is {self._total >> 20} MB"
            )
        carry_on(size[0] * size[1] / _PIXELS_A_SECOND)
        if needed <= _NEGLIGIBLE:
            yield
            return
        with borrowed(needed) if is_decoder() else self.lend(needed):
            yield

    @contextmanager
    def lend(self, needed: int) -> Iterator[None]:
        with self._queue, self._returned:
            self._returned.wait_for(lambda: self._free >= needed)
            self._free -= needed
        try:
            yield
        finally:
            with self._returned:
                self._free += needed
                self._returned.notify()


BUDGET = MemoryBudget(MEMORY_BUDGET)
reserve = BUDGET.reserve
