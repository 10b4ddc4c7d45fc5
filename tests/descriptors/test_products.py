import numpy as np

from findsight.descriptors.products import serial_product


def test_tiles_of_uneven_size_make_up_the_whole_product():
    random = np.random.default_rng(0)
    left, right = (random.integers(-9, 9, s).astype("f4") for s in [(2, 80, 150), (2, 150, 61)])
    np.testing.assert_array_equal(serial_product(left, right), left @ right)
