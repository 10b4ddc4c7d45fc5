"""Each Numba kernel against its plain formula, on shapes and values that Hypothesis chooses.

`test_warping`, `simestim/test_matching` and `simestim/test_features` do the same for the
other kernels.
"""

import math
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from findsight.descriptors.keypoints import fitting
from findsight.descriptors.keypoints.detection import DIMENSIONS, UNIT, Keypoints
from findsight.descriptors.keypoints.pairing import neighbours
from findsight.descriptors.layout_grid import CELLS, ROW, WORDS
from findsight.descriptors.layout_kernel import best_placements
from findsight.descriptors.methods.fingerprint import MARKS, SIZE_STEPS, unpack
from findsight.descriptors.patch_kernels import closest_patches, closest_windows
from findsight.store import bit_matrix, scan_kernel
from findsight.store.bit_matrix import CHUNK
from findsight.tasks.duplicates import join
from findsight.tasks.duplicates.buckets import Buckets, random_shuffling
from tests.hardening.effort import EFFORT

randoms = st.integers(0, 2**32).map(np.random.default_rng)
often = settings(max_examples=25 * EFFORT)


def words(random, *shape):
    """Among them are the extremes, where a sign or a carry would go wrong."""
    extremes = random.choice(np.array([0, 1, 2**63, 2**64 - 1], np.uint64), shape)
    return np.where(random.random(shape) < 0.3, extremes, random.integers(0, 2**64, shape, "u8"))


def bits(array, axis=()):
    return np.bitwise_count(array).sum(axis=axis, dtype=np.int64)


@often
@given(randoms, st.integers(0, 3), st.integers(1, 70))
def test_closest_patches(random, count, patches):
    query, pictures = words(random, 4, patches), words(random, count, 4, patches)
    apart = bits(query[:, :, None] ^ pictures[:, :, None, :], axis=1)
    expected = np.stack([apart.min(axis=2), apart.min(axis=1)], axis=1)
    assert np.array_equal(closest_patches(query, pictures), expected)


@often
@given(randoms, st.integers(0, 5), st.integers(1, 20))
def test_closest_windows(random, count, windows):
    (query, masks), pictures = words(random, 2, windows, 4), words(random, count, windows, 4)
    inside = bits((query[0] ^ pictures) & masks[0], axis=2)
    around = bits((query ^ pictures[:, :1]) & masks, axis=2)
    expected = np.minimum(inside, around).min(axis=1)
    assert np.array_equal(closest_windows(query, masks, pictures), expected)


@often
@given(randoms, st.integers(1, 20), st.integers(1, 5), st.integers(1, WORDS), st.booleans())
def test_best_placements(random, count, placements, used, minds_blank):
    rows = random.integers(0, 256, (count, ROW.itemsize), np.uint8)
    rows.flags.writeable = False
    codes, masks = words(random, 2, placements, used, CELLS)
    weights = random.integers(0, 2**32, (placements, CELLS), np.uint32)
    blank = random.integers(-(2**15), 2**15, (placements, CELLS), np.int16) * np.int16(minds_blank)
    offsets = random.integers(-(2**40), 2**40, placements)
    records = rows.view(ROW)  # (count, 1), which broadcasts over the placements
    differing = bits((records["fine"][:, :, -used:] ^ codes) & masks, axis=2)
    costs = differing * weights + records["figure"].astype(np.int64) * blank
    totals = offsets - costs.sum(axis=2)
    found, chosen = best_placements(rows, codes, masks, weights, blank, offsets)
    assert np.array_equal(found, totals.max(axis=1))
    assert np.array_equal(chosen, totals.argmax(axis=1))


@pytest.mark.skipif(not hasattr(os, "pread"), reason="this system has no positioned reads")
@often
@given(random=randoms, rows=st.lists(st.integers(0, 12), max_size=20), size=st.integers(1, 9))
def test_read_rows(tmp_path_factory, random, rows, size):
    from findsight.store.read_kernel import read_rows

    stored = random.integers(0, 256, (13, size), np.uint8)
    (path := tmp_path_factory.getbasetemp() / "rows").write_bytes(stored.tobytes()[:-1])
    out = np.empty((len(rows), size), np.uint8)
    with path.open("rb") as file:
        done = read_rows(np.full(len(rows), file.fileno()), np.array(rows, np.int64), out)
    assert (done == len(rows)) == (12 not in rows)
    assert np.array_equal(out[:done], stored[rows[:done]])


@often
@given(randoms, st.integers(0, 9), st.integers(0, 70), st.sampled_from([0.3, 2, math.pi]))
def test_nearest_keypoints(random, ours, theirs, max_turn):
    def keypoints(count):
        directions = random.random((count, DIMENSIONS)) ** 2
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        frames = random.uniform(0, 2 * math.pi, (count, 4)).astype(np.float32)
        return Keypoints(frames, (UNIT * directions).astype(np.uint8), random.random(count) < 0.5)

    query, other = keypoints(ours), keypoints(theirs)
    apart = np.linalg.norm(query.descriptors[:, None] * 1.0 - other.descriptors, axis=2) / UNIT
    turns = np.abs(np.angle(np.exp(1j * (query.frames[:, 3, None] - other.frames[:, 3]))))
    apart = np.column_stack([np.full((ours, 2), 2**0.5), np.where(turns <= max_turn, apart, 2)])
    found = neighbours(query, other, max_turn=max_turn, exact=True)
    assert np.array_equal(found.nearest, np.maximum(apart.argmin(axis=1) - 2, -1))
    assert np.allclose([found.distance, found.second_distance], np.sort(apart).T[:2], atol=1e-5)


@settings(max_examples=5 * EFFORT)
@given(randoms, st.sampled_from([1, 63, 64, 65, 200, 800]), st.integers(1, 2), st.integers(0, 9))
def test_scanning_and_sifting_the_bit_matrix(random, dimensions, chunk_count, uncoded):
    coded = chunk_count * CHUNK
    rows = random.integers(-999, 999, (coded + uncoded, dimensions), np.int16)
    axis = np.eye(dimensions, dtype=np.float32)[0]
    chunks, codes, signs = bit_matrix.encode(rows[:coded], axis)
    planes = words(random, len(signs), bit_matrix.PLANE_WORDS)
    planes.view(np.uint8)[:, : coded // 8] = signs.reshape(len(signs), -1)
    for mapped_from_a_file in (rows, chunks, codes, planes):
        mapped_from_a_file.flags.writeable = False
    direction = random.normal(size=dimensions).astype(np.float32)
    query = bit_matrix.prepare(direction, 7, axis, 1)

    def bounds(rest):
        centres = chunks["centre"][:, :dimensions].repeat(CHUNK, axis=0)
        estimates = centres @ direction + codes["along_axis"] * query.along_axis + rest
        return np.append(estimates, rows[coded:] @ direction) + 7

    levels = np.hstack([codes["levels"] >> shift & 3 for shift in (0, 2, 4, 6)])
    weights = (query.weights * [[1], [4], [16], [64]]).ravel()
    close = bounds(codes["scale"] * (levels @ weights + query.sift_slack))
    share = 2 * np.mean((levels[:, query.planes] > 1) == (query.flips == 0), axis=1) - 1
    products = query.gain * share + query.excess * share**9
    rough = bounds(chunks["scales"].ravel() * (products + query.scan_slack))

    chosen = np.sort(random.choice(len(rows), 50))
    scan_kernel.sift(query, rows, chunks, codes, chosen, found := np.empty(50, np.float32))
    assert np.allclose(found, close[chosen], atol=0.5)

    slots = np.append(np.arange(500), 500 + random.permutation(len(rows) - 500)).astype(np.uint32)
    found = np.empty(len(rows), np.float32)
    scan_kernel.scan(query, rows, chunks, codes, planes, slots, found)
    maxima = rough[:coded].reshape(-1, CHUNK)[:, :120].max(axis=1)
    threshold = np.resize((maxima.cumsum() / (1 + np.arange(chunk_count))).repeat(CHUNK), len(rows))
    expected, is_clear = np.where(rough > threshold, close, rough), np.abs(rough - threshold) > 0.5
    assert np.allclose(found[slots][is_clear], expected[is_clear], atol=0.5)


@often
@given(randoms, st.integers(0, 200))
def test_listing_the_values_that_are_not_below_a_threshold(random, count):
    values = random.choice(np.array([np.nan, -np.inf, 0, 1, 2], np.float32), count)
    mask, places = random.random(count) < 0.8, np.empty(count, np.int64)
    found = scan_kernel.list_not_below(values, np.float32(1), mask, places)
    assert places[:found].tolist() == np.flatnonzero(mask & ~(values < 1)).tolist()


def mapped(transform, points):
    x, y, depth = transform @ [points.real, points.imag, np.ones(len(points))]
    return (x + 1j * y) / depth


def is_alike(arms, others):
    ratio = arms / others
    return (np.abs(np.log(np.abs(ratio))) <= math.log(1.8)) & (np.abs(np.angle(ratio, True)) <= 30)


def seen_through(random, count, noise):
    """A transform, and pairs of keypoints whose positions, sizes and angles roughly follow it."""
    turn = 30 * np.exp(2j * math.pi * random.random())
    transform = np.array([[turn.real, -turn.imag, 5], [turn.imag, turn.real, -3], [0, 0, 1]])
    transform += random.normal(0, [[2, 2, 9], [2, 2, 9], [0.03, 0.03, 0]])
    points, arms, slips, twists = random.uniform(-1, 1, (4, count, 2)) @ [1, 1j]
    seen = mapped(transform, points) + noise * slips, arms * turn * np.exp(noise * twists / 2)
    return transform, np.array([points, seen[0], arms, seen[1]])


@often
@given(randoms, st.integers(1, 40))
def test_supporters_and_inliers_of_a_transform(random, count):
    transform, pairs = seen_through(random, count, noise=1.5)
    points, seen, arms, seen_arms = pairs
    similarities = seen_arms / arms
    expected = similarities[0] * (points - points[0])
    is_near = np.abs(seen - seen[0] - expected) <= np.hypot(1, 0.25 * np.abs(expected))
    supporters = is_near & is_alike(similarities, similarities[0])
    assert np.array_equal(fitting._supporters(pairs, similarities, 0), supporters)

    steps = [(mapped(transform, points + 1e-7 * d) - mapped(transform, points)) for d in (1, 1j)]
    jacobians = np.moveaxis([np.real(steps), np.imag(steps)], 2, 0) / 1e-7
    gradients = np.linalg.solve(jacobians.mT, np.stack([arms.real, arms.imag], 1)[..., None])
    sizes = np.abs(arms) * np.sqrt(np.linalg.det(jacobians))
    carried = sizes * np.exp(1j * np.angle(gradients[..., 0] @ [1, 1j]))
    inliers = (np.abs(mapped(transform, points) - seen) <= 1.5) & is_alike(seen_arms, carried)
    inliers &= np.linalg.cond(jacobians) < 3.5
    assert np.array_equal(fitting._inliers(pairs, transform, 1.5), inliers)


@often
@given(randoms, st.integers(8, 40), st.sampled_from([6, 8]))
def test_least_squares(random, count, unknowns):
    _, pairs = seen_through(random, count, noise=1)
    chosen = (np.arange(count) < 8) | (random.random(count) < 0.5)
    (x, u), (y, v) = pairs[:2, chosen].real, pairs[:2, chosen].imag
    one, zero = np.ones_like(x), np.zeros_like(x)
    across = [x, y, one, zero, zero, zero, -u * x, -u * y]
    down = [zero, zero, zero, x, y, one, -v * x, -v * y]
    expected = np.linalg.lstsq(np.hstack([across, down]).T[:, :unknowns], np.hstack([u, v]))[0]
    found = fitting._least_squares(pairs, chosen, unknowns)
    assert np.allclose(found.ravel()[:unknowns], expected, atol=1e-5)


@often
@given(randoms, st.integers(30, 60), st.integers(0, 30))
def test_the_best_transform_is_the_planted_one_despite_outliers(random, count, outliers):
    transform, pairs = seen_through(random, count + outliers, noise=0)
    is_planted = random.permutation(count + outliers) < count
    pairs[1, ~is_planted] += random.uniform(50, 500, (outliers, 2)) @ [1, 1j]
    found, inliers = fitting._best_transform(pairs)
    assert np.array_equal(inliers, is_planted)
    assert np.allclose(found, transform, atol=1e-5)


def fingerprints(random, count):
    """Copies of one picture, with some bits flipped, some marks absent and their poses shaken."""
    rows = np.tile(random.integers(0, 256, 12 * MARKS, np.uint8), (count, 1))
    codes, poses = unpack(rows)
    flips = random.random((count, MARKS, 64)) < random.uniform(0, 0.25, (count, MARKS, 1)) ** 1.5
    codes ^= np.packbits(flips, axis=2).view("u8")[..., 0]
    codes[random.random(codes.shape) < 0.1] = 0
    poses += (random.random(poses.shape) < 0.1) * random.integers(0, 40, poses.shape, np.uint8)
    return rows


def vote(codes, poses, weights, a, b, i, j):
    own, other = poses[[a, b]].astype(int)
    mirrored = (own[i, 2] ^ other[j, 2]) & 1
    flip = 1 - 2 * mirrored
    angle = other[j, 3] - flip * own[i, 3]
    size = 2 ** ((other[j, 2] // 2 - own[i, 2] // 2) / SIZE_STEPS)
    gaps = bits(codes[a, 1:, None] ^ codes[b, 1:])
    match, gap = gaps.argmin(axis=1) + 1, gaps.min(axis=1)
    here = (own[1:, :2] - own[i, :2]) @ [1, 1j * flip] * size * np.exp(2j * math.pi * angle / 256)
    there = (other[match, :2] - other[j, :2]) @ [1, 1j]
    twist = (other[match, 3] - flip * own[1:, 3] - angle + 128) % 256 - 128
    votes = (codes[a, 1:] != 0) & (gap <= 18) & ((own[1:, 2] ^ other[match, 2]) & 1 == mirrored)
    votes &= (np.abs(twist) <= 20) & (np.abs(here - there) <= 3 + 0.2 * np.abs(there))
    return (votes.sum() >= 4) * votes @ ((20 - gap) * np.minimum(weights[a, 1:], weights[b, match]))


@settings(max_examples=8 * EFFORT)
@given(randoms, st.integers(1, 7))
def test_the_join_of_fingerprints(random, count):
    codes, poses = unpack(rows := fingerprints(random, count))
    groups, buckets = random.integers(0, 9, count), Buckets(rows)
    [order], shift = buckets.map(np.copy, random_shuffling(random)), buckets.index_bits
    assert np.array_equal(np.sort(order % 2**shift), np.flatnonzero(codes))

    starts, marks = order >> shift, (order % 2**shift).astype(int)
    join._weigh(order, shift, weights := np.full(codes.shape, 255, np.uint8))
    for place, mark in enumerate(marks):
        alike = bits(starts[max(0, place - 16) : place + 16] ^ starts[place]) <= 5
        assert weights.flat[mark] == 255 // max(1, alike.sum() - 1)

    weights = np.maximum(weights, join._COMMON)  # commoner marks only get fewer tries
    best = np.zeros((count, count))
    for first in range(len(order)):
        for second in range(first + 1, min(first + 4, len(order))):
            (a, i), (b, j) = (divmod(mark, MARKS) for mark in sorted(marks[[first, second]]))
            gap, may_meet = bits(codes[a, i] ^ codes[b, j]), bool(i) == bool(j)
            is_near = gap <= 10 and bits(starts[first] ^ starts[second]) <= 5
            if may_meet and is_near and groups[a] != groups[b]:
                score = vote(codes, poses, weights, a, b, i, j) if i else 7 - gap
                best[a, b] = best[b, a] = max(best[a, b], score)
    shape = count, join.PARTNERS
    partners, seeds, scores = np.full(shape, -1, "i4"), np.zeros(shape, "i2"), np.zeros(shape, "f4")
    tried = np.zeros(count, np.int32)
    pairs = join._alike(codes, shift, 10, order)
    join._meet(codes, poses, weights, groups, tried, pairs, partners, seeds, scores)
    best = np.pad(best, [(0, 0), (0, join.PARTNERS)])
    assert np.array_equal(scores, -np.sort(-best)[:, : join.PARTNERS])
    assert np.array_equal(scores, np.take_along_axis(best, partners, axis=1))
