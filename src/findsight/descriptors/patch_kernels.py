"""The inner loops of `methods.patches`: Hamming distances between codes of four words."""

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount
from findsight.core.kernels import kernel

Words = NDArray[np.uint64]

_WORDS = 4
_MOST = 64 * _WORDS


@kernel()
def closest_patches(query: Words, pictures: Words) -> NDArray[np.int32]:
    """(pictures, 2, patches): how far each patch of the query, then of the picture, is from the
    other's closest. `query` is (words, patches), and so is each of `pictures`."""
    count = query.shape[1]
    closest = np.empty((len(pictures), 2, count), np.int32)
    theirs = np.empty(count, np.int32)
    for index in range(len(pictures)):
        codes = pictures[index]
        theirs[:] = _MOST
        for i in range(count):
            a, b, c, d = query[0, i], query[1, i], query[2, i], query[3, i]
            least = np.int32(_MOST)
            for j in range(count):
                first = popcount(codes[0, j] ^ a) + popcount(codes[1, j] ^ b)
                bits = np.int32(first + popcount(codes[2, j] ^ c) + popcount(codes[3, j] ^ d))
                least, theirs[j] = min(least, bits), min(theirs[j], bits)
            closest[index, 0, i] = least
        closest[index, 1] = theirs
    return closest


@kernel()
def closest_windows(query: Words, masks: Words, pictures: Words) -> NDArray[np.int32]:
    """For each picture, the least distance between one side's first window and any of the other's.

    `query`, `masks` and each of `pictures` are (windows, words).
    """
    closest = np.empty(len(pictures), np.int32)
    for index in range(len(pictures)):
        least = _MOST
        for window in range(len(query)):
            inside = around = 0
            for word in range(_WORDS):
                whole, part = pictures[index, 0, word], pictures[index, window, word]
                inside += popcount((query[0, word] ^ part) & masks[0, word])
                around += popcount((query[window, word] ^ whole) & masks[window, word])
            least = min(least, inside, around)
        closest[index] = least
    return closest
