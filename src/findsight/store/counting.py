"""For each row of a segment, count the chosen planes of signs that agree with a query.

A plane has one bit of every row, so each logical instruction adds for hundreds of rows at once, as
in a carry-save adder (Harley and Seal; see Muła, Kurz and Lemire, 2018). The counts are kept in the
same form, a plane for each binary digit, and become bytes at the end.
"""

import numpy as np
from numpy.typing import NDArray

from findsight.core.kernels import kernel
from findsight.store.bit_matrix import PLANE_WORDS, PLANES_AT_ONCE, Query

_Words = NDArray[np.uint64]

_DIGITS = 8

_kernel = kernel()


@_kernel
def count_agreeing(query: Query, planes: _Words, words: int) -> NDArray[np.uint8]:
    """From the first `words` of `planes`. The count for bit b of their byte j is at `[b, j]`."""
    digits = np.zeros((_DIGITS, PLANE_WORDS), np.uint64)
    for first in range(0, len(query.planes), PLANES_AT_ONCE):
        _add_eight(digits.ravel(), planes, query.planes[first:], query.flips[first:], words)
    # Each 8 × 8 bits are transposed, by swapping ever larger blocks.
    for gap, pattern in ((1, 0x55), (2, 0x33), (4, 0x0F)):
        shift, mask = np.uint64(gap), np.uint64(pattern * 0x0101_0101_0101_0101)
        for digit in range(_DIGITS):
            if not digit & gap:
                low, high = digits[digit], digits[digit + gap]
                for word in range(words):
                    swapped = (low[word] >> shift ^ high[word]) & mask
                    high[word] ^= swapped
                    low[word] ^= swapped << shift
    return digits.view(np.uint8)


@_kernel
def _add_eight(
    digits: _Words, planes: _Words, chosen: NDArray[np.int64], flips: _Words, words: int
) -> None:
    """It is vectorised only if each plane has a name, and each digit a constant place."""
    a, b, c, d = planes[chosen[0]], planes[chosen[1]], planes[chosen[2]], planes[chosen[3]]
    e, f, g, h = planes[chosen[4]], planes[chosen[5]], planes[chosen[6]], planes[chosen[7]]
    flip = flips[0], flips[1], flips[2], flips[3], flips[4], flips[5], flips[6], flips[7]
    for at in range(words):
        ones, twos, fours = digits[at], digits[PLANE_WORDS + at], digits[2 * PLANE_WORDS + at]
        ones, first_two = _add(ones, a[at] ^ flip[0], b[at] ^ flip[1])
        ones, second_two = _add(ones, c[at] ^ flip[2], d[at] ^ flip[3])
        twos, first_four = _add(twos, first_two, second_two)
        ones, first_two = _add(ones, e[at] ^ flip[4], f[at] ^ flip[5])
        ones, second_two = _add(ones, g[at] ^ flip[6], h[at] ^ flip[7])
        twos, second_four = _add(twos, first_two, second_two)
        fours, carry = _add(fours, first_four, second_four)
        digits[at], digits[PLANE_WORDS + at], digits[2 * PLANE_WORDS + at] = ones, twos, fours
        for higher in range(3, _DIGITS):
            place = higher * PLANE_WORDS + at
            digits[place], carry = digits[place] ^ carry, digits[place] & carry


@_kernel
def _add(first: np.uint64, second: np.uint64, third: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The sum and the carry of each three bits."""
    either = second ^ third
    return first ^ either, second & third ^ either & first
