"""Each picture's likeliest copies, from a self-join of the fingerprints.

All marks are sorted by some of their bits, and each meets only the next few (after Charikar, 2002),
so the work stays in proportion however many pictures look alike. Two marks that nearly agree
propose how one picture lies on the other, and the other marks of the two vote on that.
"""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount
from findsight.core.kernels import kernel
from findsight.descriptors.methods.fingerprint import MARKS, SIZE_STEPS, unpack
from findsight.tasks.duplicates.buckets import Buckets, random_shuffling

PARTNERS = 4  # that a picture keeps
_ORDERS = 16
_WINDOW = 3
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
    buckets = Buckets(rows)
    index_bits = buckets.index_bits
    random = np.random.default_rng(0)
    shufflings = [random_shuffling(random) for _ in range(_ORDERS)]
    weights = np.full(codes.shape, 255, np.uint8)
    list(buckets.map(lambda order: _weigh(order, index_bits, weights), shufflings[0]))
    # In a crowd, neighbours that only roughly agree are many, and hardly ever copies.
    seed_bits = int(np.clip(_SEED_BITS + _CROWD_BITS - index_bits, _FRAME_BITS, _SEED_BITS))
    alike = partial(_alike, codes, index_bits, seed_bits)
    for number, shuffling in enumerate(shufflings):
        tried = np.zeros(len(rows), np.int32)
        with closing(buckets.map(alike, shuffling)) as pairs_by_bucket:
            for done, pairs in enumerate(pairs_by_bucket):
                tick((number + done / len(buckets)) / _ORDERS)
                _meet(codes, poses, weights, groups, tried, pairs, *found)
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
def _alike(codes: Any, index_bits: int, seed_bits: int, order: Any) -> Any:
    """The numbers of the neighbouring marks that nearly agree, in pairs with the lower first."""
    mask = np.uint64((1 << index_bits) - 1)
    pairs, count = np.empty((_WINDOW * len(order), 2), np.int64), 0
    for place in range(len(order)):
        own = order[place]
        for other in range(place + 1, min(place + 1 + _WINDOW, len(order))):
            key = order[np.uint64(other)]
            if popcount((key ^ own) & ~mask) <= _KEY_BITS:  # spares most look-ups
                pairs[count, 0] = min(own & mask, key & mask)
                pairs[count, 1] = max(own & mask, key & mask)
                count += 1
    kept = 0
    for pair in range(count):  # without a branch, the processor waits for many look-ups at once
        one, two = pairs[pair, 0], pairs[pair, 1]
        pairs[kept, 0], pairs[kept, 1] = one, two
        gap = popcount(codes[one // MARKS, one % MARKS] ^ codes[two // MARKS, two % MARKS])
        kept += gap <= seed_bits
    return pairs[:kept].copy()


@kernel()
def _meet(
    codes: Any,
    poses: Any,
    weights: Any,
    groups: Any,
    tried: Any,
    pairs: Any,
    partners: Any,
    seeds: Any,
    scores: Any,
) -> None:
    voters = np.empty(MARKS, np.int64)
    for pair in range(len(pairs)):
        (a, i), (b, j) = divmod(pairs[pair, 0], MARKS), divmod(pairs[pair, 1], MARKS)
        if groups[a] == groups[b] or (i == 0) != (j == 0):
            continue
        if i and max(weights[a, i], weights[b, j]) < _COMMON:
            if min(tried[a], tried[b]) >= _COMMON_SEEDS:
                continue
            tried[a] += 1
            tried[b] += 1
        if i:
            score = _vote(codes, poses, weights, a, b, i, j, voters)
        else:
            score = max(0, _FRAME_BITS + 1 - popcount(codes[a, 0] ^ codes[b, 0]))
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
