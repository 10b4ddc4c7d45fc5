"""Each picture's likeliest copies, from a self-join of the fingerprints.

All marks are sorted by some of their bits, and each meets only the next few (after Charikar, 2002),
so the work stays in proportion however many pictures look alike. Two marks that nearly agree
propose how one picture lies on the other, and the other marks of the two vote on that.

More marks go into more buckets, not larger ones. So sorting takes linear time, and a key keeps as
many bits with which to tell its neighbours apart, however long the marks' numbers get.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount
from findsight.core.kernels import kernel
from findsight.core.threads import map_ahead
from findsight.descriptors.methods.fingerprint import MARKS, SIZE_STEPS, unpack

PARTNERS = 4  # that a picture keeps
_ORDERS = 16
_WINDOW = 3
_BUCKET_BITS = 17  # a bucket has up to about 2¹⁷ marks, which the processor's cache holds
_KEY_BITS = 5  # in which the keys of two marks that are alike may differ
_SEED_BITS = 10  # in which two marks may differ and still propose a pose
_FRAME_BITS = 6  # the same, for the marks of two whole frames
_CROWD_BITS = 22  # of the number of marks; each further one takes a bit from the seeds
_VOTE_BITS = 18
_LEAST_VOTES = 4
_COMMON = 64  # a weight, of 255
_COMMON_SEEDS = 3  # that a picture may try in one order
_SIZES = 2 ** (np.arange(128) / SIZE_STEPS)
_TURNS = np.exp(2j * np.pi * np.arange(256) / 256)


class Partners(NamedTuple):
    """For each row, the best first. All have the shape (rows, PARTNERS)."""

    rows: NDArray[np.int32]  # -1 for none
    seeds: NDArray[np.int16]  # the mark of the earlier row × MARKS + that of the later
    scores: NDArray[np.float32]


def find_partners(
    rows: NDArray[np.uint8], groups: NDArray[np.int64], tick: Callable[[float], None]
) -> Partners:
    """Partners from other `groups` than a row's own. `tick` hears the share that is done."""
    codes, poses = unpack(rows)
    shape = len(rows), PARTNERS
    found = Partners(np.full(shape, -1, np.int32), np.zeros(shape, np.int16), np.zeros(shape, "f4"))
    keys = np.empty(codes.size, np.uint64)
    index_bits = codes.size.bit_length()
    random = np.random.default_rng(0)
    shufflings = [_shuffling(random) for _ in range(_ORDERS)]

    def buckets(shuffling: NDArray[np.uint64]) -> Generator[NDArray[np.uint64]]:
        ends = _deal(codes, shuffling, index_bits, max(0, index_bits - _BUCKET_BITS), keys)
        return map_ahead(np.sort, np.split(keys, ends)[:-1])

    weights = np.full(codes.shape, 255, np.uint8)
    for order in buckets(shufflings[0]):
        _weigh(order, index_bits, weights)
    # In a crowd, neighbours that only roughly agree are many, and hardly ever copies.
    seed_bits = int(np.clip(_SEED_BITS + _CROWD_BITS - index_bits, _FRAME_BITS, _SEED_BITS))
    for number, shuffling in enumerate(shufflings):
        tried, met = np.zeros(len(rows), np.int32), 0
        with closing(buckets(shuffling)) as orders:
            for order in orders:
                tick((number + met / codes.size) / _ORDERS)
                _meet(codes, poses, weights, groups, tried, order, index_bits, seed_bits, *found)
                met += len(order)
    return found


def pose_of(rows: NDArray[np.uint8], seed: int) -> NDArray[np.float64] | None:
    """The 3 × 3 matrix from the first of two rows to the second, in lengths of their longer sides.

    None stands for frame upon frame.
    """
    if seed == 0:
        return None
    codes, poses = unpack(rows)
    voters = np.empty(MARKS, np.int64)
    _vote(codes, poses, np.ones(codes.shape, np.uint8), 0, 1, seed // MARKS, seed % MARKS, voters)
    own, other = (
        (marks[:, 0] + 0.5 + 1j * (marks[:, 1] + 0.5)) / 256
        for marks in (poses[0, voters >= 0], poses[1, voters[voters >= 0]])
    )
    flip = -1 if (poses[0, seed // MARKS, 2] ^ poses[1, seed % MARKS, 2]) & 1 else 1
    own = own.real + 1j * flip * own.imag
    weights = np.ones(len(own))
    for _ in range(4):  # a similarity, fitted with less and less regard for the outliers
        here, there = weights @ own / weights.sum(), weights @ other / weights.sum()
        turn = weights @ ((other - there) * (own - here).conj())
        turn /= weights @ abs(own - here) ** 2 + 1e-12
        weights = 1 / (1 + (abs(turn * (own - here) + there - other) / 0.01) ** 2)
    shift = there - turn * here
    across, down = (
        [turn.real, -flip * turn.imag, shift.real],
        [turn.imag, flip * turn.real, shift.imag],
    )
    return np.array([across, down, [0, 0, 1]])


def _shuffling(random: np.random.Generator) -> NDArray[np.uint64]:
    """For each byte of a code and each of its values, the bits in new places."""
    places = np.uint64(1) << random.permutation(64).astype(np.uint64).reshape(8, 8)
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0)
    return places @ bits


@kernel()
def _deal(codes: Any, shuffling: Any, index_bits: int, bucket_bits: int, keys: Any) -> Any:
    """Deal the marks into buckets by the first of their shuffled bits, and return where those end.

    A key holds the bits that follow, and then the number of its mark.
    """
    lead, shift = np.uint64(bucket_bits), np.uint64(index_bits)
    places = np.zeros(2**bucket_bits, np.int64)
    for row in range(len(codes)):
        for mark in range(MARKS):
            if codes[row, mark]:
                places[_shuffled(codes[row, mark], shuffling, lead)[0]] += 1
    start = 0
    for bucket in range(len(places)):
        places[bucket], start = start, start + places[bucket]
    for row in range(len(codes)):
        for mark in range(MARKS):
            if codes[row, mark]:
                bucket, rest = _shuffled(codes[row, mark], shuffling, lead)
                keys[places[bucket]] = rest >> shift << shift | np.uint64(row * MARKS + mark)
                places[bucket] += 1
    return places


@kernel(inline="always")
def _shuffled(code: Any, shuffling: Any, lead: Any) -> tuple[Any, Any]:
    """The first `lead` bits of the shuffled code, and the rest."""
    bits = np.uint64(0)
    for byte in range(8):
        bits |= shuffling[byte, (np.int64(code) >> 8 * byte) & 255]
    return np.int64(bits >> np.uint64(1) >> np.uint64(63) - lead), bits << lead  # never by all 64


@kernel()
def _weigh(order: Any, index_bits: int, weights: Any) -> None:
    """Marks that many pictures share, such as those of a letterhead, count for little."""
    mask = np.uint64((1 << index_bits) - 1)
    for place in range(len(order)):
        alike = 0
        for other in range(max(0, place - 16), min(place + 16, len(order))):
            alike += popcount((order[np.uint64(other)] ^ order[place]) & ~mask) <= _KEY_BITS
        if alike > 2:
            row, mark = divmod(np.int64(order[place] & mask), MARKS)
            weights[row, mark] = 255 // (alike - 1)


@kernel()
def _meet(
    codes: Any,
    poses: Any,
    weights: Any,
    groups: Any,
    tried: Any,
    order: Any,
    index_bits: int,
    seed_bits: int,
    partners: Any,
    seeds: Any,
    scores: Any,
) -> None:
    mask = np.uint64((1 << index_bits) - 1)
    voters = np.empty(MARKS, np.int64)
    for place in range(len(order)):
        own = order[place]
        for other in range(place + 1, min(place + 1 + _WINDOW, len(order))):
            key = order[np.uint64(other)]
            if popcount((key ^ own) & ~mask) > _KEY_BITS:  # spares a look-up
                continue
            a, i = divmod(numba.int64(min(own & mask, key & mask)), MARKS)
            b, j = divmod(numba.int64(max(own & mask, key & mask)), MARKS)
            gap = popcount(codes[a, i] ^ codes[b, j])
            if groups[a] == groups[b] or (i == 0) != (j == 0) or gap > seed_bits:
                continue
            if i and max(weights[a, i], weights[b, j]) < _COMMON:
                if min(tried[a], tried[b]) >= _COMMON_SEEDS:
                    continue
                tried[a] += 1
                tried[b] += 1
            if i:
                score = _vote(codes, poses, weights, a, b, i, j, voters)
            else:
                score = max(0, _FRAME_BITS + 1 - gap)
            if score:
                _keep(partners[a], seeds[a], scores[a], b, i * MARKS + j, score)
                _keep(partners[b], seeds[b], scores[b], a, i * MARKS + j, score)


@kernel()
def _vote(
    codes: Any, poses: Any, weights: Any, a: int, b: int, i: int, j: int, voters: Any
) -> float:
    """How well the pictures agree when mark `i` of `a` lies on mark `j` of `b`; 0 if too little.

    Notes in `voters` the mark of `b` that each mark of `a` has found, or -1.
    """
    own, other = poses[a], poses[b]
    mirrored = (own[i, 2] ^ other[j, 2]) & 1
    flip = -1 if mirrored else 1
    angle = (np.int64(other[j, 3]) - flip * np.int64(own[i, 3])) & 255
    turn = _TURNS[angle] * _SIZES[other[j, 2] >> 1] / _SIZES[own[i, 2] >> 1]
    votes, score = 0, 0.0
    voters[:] = -1
    theirs = codes[b].copy()  # contiguous, so that the innermost loop is vectorised
    for mark in range(1, MARKS):
        code = codes[a, mark]
        near = 0
        for candidate in range(MARKS):
            near += popcount(code ^ theirs[candidate]) <= _VOTE_BITS
        if not (near and code):
            continue
        gap, match = 64, 0
        for candidate in range(1, MARKS):
            if popcount(code ^ theirs[candidate]) < gap:
                gap, match = popcount(code ^ theirs[candidate]), candidate
        if gap > _VOTE_BITS or (own[mark, 2] ^ other[match, 2]) & 1 != mirrored:
            continue
        twist = (np.int64(other[match, 3]) - flip * np.int64(own[mark, 3]) - angle + 20) & 255
        here = complex(float(own[mark, 0]) - own[i, 0], flip * (float(own[mark, 1]) - own[i, 1]))
        there = complex(float(other[match, 0]) - other[j, 0], float(other[match, 1]) - other[j, 1])
        if twist <= 40 and abs(turn * here - there) <= 3 + 0.2 * abs(there):
            voters[mark] = match
            votes += 1
            score += (_VOTE_BITS + 2 - gap) * min(weights[a, mark], weights[b, match])
    return score if votes >= _LEAST_VOTES else 0.0


@kernel()
def _keep(partners: Any, seeds: Any, scores: Any, partner: int, seed: int, score: float) -> None:
    """Insert into one picture's short list, in place of its last or of the same partner."""
    slot = 0
    while slot < PARTNERS - 1 and partners[slot] != partner:
        slot += 1
    if score <= scores[slot]:
        return
    while slot and scores[slot - 1] < score:
        partners[slot], seeds[slot], scores[slot] = (
            partners[slot - 1],
            seeds[slot - 1],
            scores[slot - 1],
        )
        slot -= 1
    partners[slot], seeds[slot], scores[slot] = partner, seed, score
