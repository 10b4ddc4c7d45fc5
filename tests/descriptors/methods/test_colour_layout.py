import cv2
import numpy as np
import pytest

from findsight.descriptors.methods.colour_layout import ColourLayout, decode, encode
from tests.descriptors.probing import bands, context_of, like, painted, rows_of

LAYOUT = ColourLayout()


def test_a_flat_picture_has_only_dc():
    (row,) = rows_of(LAYOUT, bands("red"))
    # Y = 81, Cb = 90 and Cr = 240, through the standard's quantisers.
    assert row[:, 0].tolist() == [12, 6, 63]
    assert (row[:, 1:] == 16).all()


def test_coefficients_are_the_dct_in_zigzag_order():
    cells = np.random.default_rng(0).uniform(110, 150, (3, 8, 8)).astype(np.float32)
    zigzag = [1, 8, 16, 9, 2, 3, 10, 17, 24]
    y, cb, _ = (np.rint(cv2.dct(channel)).ravel()[zigzag] for channel in cells)
    row = encode(cells.reshape(3, 64))
    assert row[0, 1:10].tolist() == (y // 16 + 16).tolist()
    assert row[1, 1:10].tolist() == (cb // 8 + 16).tolist()
    assert abs(decode(row[None])[0] - cells.reshape(3, 64)).mean() < 3.5


def test_the_distance_adds_a_weighted_root_for_each_channel():
    context = context_of(LAYOUT)
    gaps = np.array([[1, 0, 1, 2, 0, 1, 2, 1, 0, 2, 0, 0]], np.float32)
    found = LAYOUT.distance(0 * gaps[0], gaps, LAYOUT.weights(context), context)
    assert found == pytest.approx(np.sqrt(9) + np.sqrt(9) + np.sqrt(16))


def test_fine_detail_counts_only_with_more_coefficients():
    stripes, grey = bands(*["black", "white", "white", "black"] * 2), [bands("#808080")]
    assert like(LAYOUT, stripes, grey) > 1.3
    assert like(LAYOUT, stripes, grey, luma=64) < like(LAYOUT, stripes, grey) - 0.4


def test_unpainted_cells_may_hold_anything():
    pictures = [bands("teal", "white"), bands("teal", "black"), bands("white", "teal")]
    first, second, mirrored = painted(LAYOUT, bands("teal", None), pictures)
    assert min(first, second) > 0.9 > 0.3 > mirrored
