"""Each keypoint's nearest descriptors in another picture.

A 128-bit signature of each descriptor picks the few that are worth measuring, as in Hamming
embedding (Jégou, Douze and Schmid, 2008).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount
from findsight.core.kernels import kernel
from findsight.descriptors.keypoints.detection import DIMENSIONS, UNIT, Keypoints

_MARGIN = 2  # bits by which a signature may be worse than the best, and still be measured
_RULED_OUT = 1024  # added to the bits of a keypoint that is turned too far
_FAR = 2 * UNIT**2  # no two descriptors are further apart, squared
_BLOCK = 32


class Neighbours(NamedTuple):
    """For each keypoint of the query. Distances run from 0 to √2."""

    nearest: NDArray[np.int64]  # -1 where there is none
    distance: NDArray[np.float32]
    second_distance: NDArray[np.float32]


def neighbours(
    query: Keypoints, other: Keypoints, *, max_turn: float = math.pi, exact: bool = False
) -> Neighbours:
    """Only keypoints whose angles differ by at most `max_turn` radians are compared."""
    middle = query.descriptors[::8].mean(axis=0).astype(np.uint8) if len(query) else 0
    ours, theirs = (
        np.packbits(side.descriptors > middle, axis=1).view(np.uint64) for side in (query, other)
    )
    nearest, squares = _nearest(
        (query.descriptors, ours, query.frames[:, 3].copy()),
        (other.descriptors, theirs.T.copy(), other.frames[:, 3].copy()),
        np.float32(max_turn),
        DIMENSIONS if exact else _MARGIN,
    )
    return Neighbours(nearest, *np.sqrt(squares, dtype=np.float32) / UNIT)


def distinct_pairs(found: Neighbours, ratio: float) -> NDArray[np.int64]:
    """The query keypoints that pass Lowe's ratio test, surest first, and one for each partner."""
    passed = np.flatnonzero(found.distance < ratio * found.second_distance)
    passed = passed[np.argsort(found.distance[passed] / found.second_distance[passed], stable=True)]
    return passed[np.sort(np.unique(found.nearest[passed], return_index=True)[1])]


_Side = tuple[NDArray[np.uint8], NDArray[np.uint64], NDArray[np.float32]]


@kernel()
def _nearest(
    query: _Side, other: _Side, max_turn: np.float32, margin: int
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    (ours, our_bits, our_angles), (theirs, their_bits, their_angles) = query, other
    nearest = np.full(len(ours), -1, np.int64)
    squares = np.full((2, len(ours)), _FAR, np.int32)
    blocks = max(2, -(-len(theirs) // _BLOCK))
    bits = np.full(blocks * _BLOCK, _RULED_OUT, np.uint16)
    fewest = np.empty(blocks, np.uint16)
    half_turn = np.float32(math.pi)
    for i in range(len(ours)):
        low, high, angle = our_bits[i, 0], our_bits[i, 1], our_angles[i]
        for j in range(len(theirs)):
            bits[j] = popcount(their_bits[0, j] ^ low) + popcount(their_bits[1, j] ^ high)
        if max_turn < half_turn:
            for j in range(len(theirs)):
                turn = half_turn - abs(half_turn - abs(their_angles[j] - angle))
                bits[j] += _RULED_OUT * (turn > max_turn)
        limit = min(_second_fewest(bits, fewest) + margin, _RULED_OUT - 1)
        for block in range(blocks):
            if fewest[block] > limit:
                continue
            for j in range(block * _BLOCK, (block + 1) * _BLOCK):
                if bits[np.uint64(j)] <= limit:
                    square = _squared_distance(ours, i, theirs, j)
                    if square < squares[0, i]:
                        nearest[i], squares[0, i], squares[1, i] = j, square, squares[0, i]
                    elif square < squares[1, i]:
                        squares[1, i] = square
    return nearest, squares


@kernel()
def _second_fewest(bits: NDArray[np.uint16], fewest: NDArray[np.uint16]) -> int:
    """Fill `fewest` with each block's minimum, and return the second lowest of those."""
    first = second = _RULED_OUT
    for block in range(len(fewest)):
        least = np.uint16(_RULED_OUT)
        for j in range(_BLOCK):
            least = min(least, bits[np.uint64(block * _BLOCK + j)])
        fewest[block] = least
        first, second = min(first, int(least)), min(second, max(first, int(least)))
    return second


@kernel()
def _squared_distance(ours: NDArray[np.uint8], i: int, theirs: NDArray[np.uint8], j: int) -> int:
    total = np.int32(0)
    for dimension in range(DIMENSIONS):
        difference = np.int16(np.int16(ours[i, dimension]) - np.int16(theirs[j, dimension]))
        total = np.int32(total + np.int32(difference) * np.int32(difference))
    return int(total)
