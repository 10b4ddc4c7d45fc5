import numpy as np

from findsight.descriptors.methods.fingerprint import MARKS, unpack
from findsight.tasks.duplicates.buckets import Buckets, random_shuffling


def test_the_buckets_in_turn_hold_every_mark_in_the_order_of_its_shuffled_bits():
    random = np.random.default_rng(0)
    rows = random.integers(256, size=(12_000, 12 * MARKS), dtype=np.uint8)
    codes, _ = unpack(rows)
    codes[::7, 30:] = 0  # which stands for no mark
    buckets = Buckets(rows)
    assert len(buckets) == 8
    for shuffling in random_shuffling(random), random_shuffling(random):
        in_bytes = np.ascontiguousarray(codes).view(np.uint8).reshape(-1, 8)
        shuffled = shuffling[np.arange(8), in_bytes].sum(axis=1)
        expected = np.argsort(shuffled)[np.count_nonzero(shuffled == 0) :]
        keys = np.concatenate(list(buckets.map(lambda order: order, shuffling)))
        assert np.array_equal(keys % 2**buckets.index_bits, expected)
