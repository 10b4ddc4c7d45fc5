"""Each keypoint's nearest descriptors in another picture.

A 128-bit signature of each descriptor picks the few that are worth measuring, as in Hamming
embedding (Jégou, Douze and Schmid, 2008). Dark spots only meet dark ones, and bright only bright.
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
_COLUMNS = 64  # in which a keypoint's distances in bits are laid out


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
    nearest, squares = np.full(len(query), -1), np.full((2, len(query)), _FAR, np.int32)
    for kind in (False, True):
        here = np.flatnonzero(query.is_dark == kind)
        there = np.flatnonzero((other.is_dark == kind) | exact)
        _find_nearest(
            (here, query.descriptors, ours[here], query.frames[here, 3]),
            (there, other.descriptors, theirs[there].T.copy(), other.frames[there, 3]),
            np.float32(max_turn),
            DIMENSIONS if exact else _MARGIN,
            nearest,
            squares,
        )
    return Neighbours(nearest, *np.sqrt(squares, dtype=np.float32) / UNIT)


def distinct_pairs(found: Neighbours, ratio: float) -> NDArray[np.int64]:
    """The query keypoints that pass Lowe's ratio test, surest first, and one for each partner."""
    passed = np.flatnonzero(found.distance < ratio * found.second_distance)
    passed = passed[np.argsort(found.distance[passed] / found.second_distance[passed], stable=True)]
    return passed[np.sort(np.unique(found.nearest[passed], return_index=True)[1])]


# The numbers of some keypoints; all descriptors; and the signatures and angles of those some.
_Side = tuple[NDArray[np.int64], NDArray[np.uint8], NDArray[np.uint64], NDArray[np.float32]]


@kernel()
def _find_nearest(
    query: _Side,
    other: _Side,
    max_turn: np.float32,
    margin: int,
    nearest: NDArray[np.int64],
    squares: NDArray[np.int32],
) -> None:
    (here, ours, our_bits, our_angles), (there, theirs, their_bits, their_angles) = query, other
    bits = np.full((len(there) // _COLUMNS + 1) * _COLUMNS, _RULED_OUT, np.uint16)
    fewest, places = np.empty(_COLUMNS, np.uint16), np.empty(len(bits), np.uint64)
    half_turn = np.float32(math.pi)
    for k, i in enumerate(here):
        low, high, angle = our_bits[k, 0], our_bits[k, 1], our_angles[k]
        for j in range(len(there)):
            bits[j] = popcount(their_bits[0, j] ^ low) + popcount(their_bits[1, j] ^ high)
        if max_turn < half_turn:
            for j in range(len(there)):
                turn = half_turn - abs(half_turn - abs(their_angles[j] - angle))
                bits[j] += _RULED_OUT * (turn > max_turn)
        for place in range(_shortlist(bits, margin, fewest, places)):
            j = there[places[place]]
            square = np.int32(0)
            for dimension in range(DIMENSIONS):
                difference = np.int16(np.int16(ours[i, dimension]) - np.int16(theirs[j, dimension]))
                square = np.int32(square + np.int32(difference) * np.int32(difference))
            nearest[i] = j if square < squares[0, i] else nearest[i]
            squares[1, i] = min(squares[1, i], max(squares[0, i], square))
            squares[0, i] = min(squares[0, i], square)


@kernel()
def _shortlist(
    bits: NDArray[np.uint16], margin: int, fewest: NDArray[np.uint16], places: NDArray[np.uint64]
) -> int:
    """Note the `places` of the bits that come close to the second best column's, and count them."""
    rows = len(bits) // _COLUMNS
    fewest[:] = _RULED_OUT
    for row in range(rows):
        for column in range(_COLUMNS):
            fewest[column] = min(fewest[column], bits[np.uint64(row * _COLUMNS + column)])
    first = second = _RULED_OUT
    for column in range(_COLUMNS):
        least = int(fewest[column])
        first, second = min(first, least), min(second, max(first, least))
    count, limit = 0, min(second + margin, _RULED_OUT - 1)
    for column in range(_COLUMNS):
        if fewest[column] <= limit:
            for row in range(rows):  # without a branch, which would be guessed wrong
                places[np.uint64(count)] = place = np.uint64(row * _COLUMNS + column)
                count += bits[place] <= limit
    return count
