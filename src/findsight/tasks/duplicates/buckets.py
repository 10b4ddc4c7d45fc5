"""All marks of the fingerprints, sorted by their shuffled bits, one bucket at a time.

More marks go into more buckets, not larger ones. So sorting takes linear time, and a key keeps as
many bits with which to tell its neighbours apart, however long the marks' numbers get.
"""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import lowest_bit
from findsight.core.kernels import kernel
from findsight.core.threads import in_parallel, map_ahead
from findsight.descriptors.methods.fingerprint import MARKS

Bits = NDArray[np.uint64]

_BUCKET_BITS = 17  # a bucket has up to about 2¹⁷ marks, which the processor's cache holds
_PART_BITS = 2  # the buckets are filled a quarter at a time, to spare memory
_PILES = 32  # of rows, which are dealt side by side


class Buckets:
    """A key holds the bits that follow those of its bucket, and then the number of its mark."""

    def __init__(self, rows: NDArray[np.uint8]) -> None:
        self.index_bits = (len(rows) * MARKS).bit_length()
        self._bucket_bits = max(0, self.index_bits - _BUCKET_BITS)
        self._part_bits = min(_PART_BITS, self._bucket_bits)
        self._words = np.ascontiguousarray(rows).view("<u8")  # the codes come first in each row
        self._height = len(rows) // _PILES + 1
        nothing = np.empty(0, np.uint64), np.empty(0, np.int64)
        self._piles = dict.fromkeys(range(0, len(rows) + 1, self._height), nothing)

    def __len__(self) -> int:
        return 1 << self._bucket_bits

    def map(self, work: Callable[[Bits], Any], shuffling: Bits) -> Generator[Any]:
        """`work` done on the sorted keys of each bucket, on several threads."""
        for part, buckets in enumerate(np.split(np.arange(len(self)), 2**self._part_bits)):
            in_parallel(partial(self._deal, shuffling, part), list(self._piles))
            yield from map_ahead(lambda bucket: work(self._sorted(bucket)), buckets.tolist())

    def _deal(self, shuffling: Bits, part: int, first: int) -> None:
        words, (keys, _) = self._words[first : first + self._height], self._piles[first]
        chosen = _marks_in_part(words, shuffling, self._part_bits, part)
        if len(keys) < (count := int(np.bitwise_count(chosen).sum())):
            keys = np.empty(count + count // 16, np.uint64)  # seldom, since fresh memory is slow
        edges = np.zeros(len(self) + 1, np.int64)
        bits = self.index_bits, self._bucket_bits
        _deal(words, first, chosen, shuffling, *bits, keys[:count], edges)
        self._piles[first] = keys, edges

    def _sorted(self, bucket: int) -> Bits:
        piles = self._piles.values()
        order = np.concatenate([keys[edges[bucket] : edges[bucket + 1]] for keys, edges in piles])
        order.sort()
        return order


def random_shuffling(random: np.random.Generator) -> Bits:
    """For each byte of a code and each of its values, the bits in new places."""
    places = np.uint64(1) << random.permutation(64).astype(np.uint64).reshape(8, 8)
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0)
    return places @ bits


@kernel()
def _marks_in_part(words: Any, shuffling: Any, part_bits: int, part: int) -> Any:
    """For each row, a bit for each mark whose code would begin with `part` once it is shuffled."""
    mask = wanted = np.uint64(0)
    for bit in range(64):
        lead = _leading(shuffling[bit // 8, 1 << bit % 8], part_bits)
        mask |= np.uint64(lead != 0) << np.uint64(bit)
        wanted |= np.uint64(lead & part != 0) << np.uint64(bit)
    chosen = np.empty(len(words), np.int64)
    for row in range(len(words)):
        marks = np.int64(0)
        for mark in range(MARKS):
            marks |= np.int64((words[row, mark] & mask == wanted) & (words[row, mark] != 0)) << mark
        chosen[row] = marks
    return chosen


@kernel()
def _deal(
    words: Any,
    first: int,
    chosen: Any,
    shuffling: Any,
    index_bits: int,
    bucket_bits: int,
    dealt: Any,
    edges: Any,
) -> None:
    """Fill `dealt` with the keys of the `chosen` marks, by bucket, and note where those start."""
    keys, buckets = np.empty(len(dealt), np.uint64), np.empty(len(dealt), np.uint32)
    count, shift = 0, np.uint64(index_bits)
    for row in range(len(words)):
        marks = chosen[row]
        while marks:
            mark, bits = lowest_bit(marks), np.uint64(0)
            for byte in range(8):
                bits |= shuffling[byte, (np.int64(words[row, mark]) >> 8 * byte) & 255]
            rest = bits << np.uint64(bucket_bits) >> shift << shift
            keys[count] = rest | np.uint64((first + row) * MARKS + mark)
            buckets[count] = bucket = _leading(bits, bucket_bits)
            edges[bucket] += 1
            count, marks = count + 1, marks & marks - 1
    for bucket in range(1, len(edges)):
        edges[bucket] += edges[bucket - 1]
    for place in range(count):  # each edge moves from the end of its bucket to the start
        edges[buckets[place]] = slot = edges[buckets[place]] - 1
        dealt[np.uint64(slot)] = keys[place]


@kernel(inline="always")
def _leading(bits: Any, count: int) -> Any:
    return np.int64(bits >> np.uint64(1) >> np.uint64(63 - count))  # never by all 64
