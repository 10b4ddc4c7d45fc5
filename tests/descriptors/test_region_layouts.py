import numpy as np
import pytest

from findsight.descriptors import region_layouts as layouts


@pytest.mark.parametrize("size", [(1, 1), (7, 50), (64, 48)])
def test_partitions_give_away_each_pixel_once(size):
    for regions in layouts.grid(*size, 4), layouts.five_fuzzy(*size), layouts.angular_radial(*size):
        np.testing.assert_allclose(regions.sum(axis=0), 1, atol=1e-6)


def test_grid_cells_are_equal_even_where_pixels_do_not_divide():
    cells = layouts.grid(7, 10, 3)
    np.testing.assert_allclose(cells.sum(axis=(1, 2)), 70 / 9, rtol=1e-6)
    assert cells[2, 0, -1] == 1


def test_overlapping_rectangles_share_half_with_a_neighbour():
    regions = layouts.overlapping(8, 8)
    assert regions[4, 2:6, 2:6].sum() == regions[4].sum() == 16
    assert (regions[0] * regions[1]).sum() == 8


def test_fuzzy_regions_are_a_centre_and_corners_that_fade_into_each_other():
    regions = layouts.five_fuzzy(101, 101)
    assert regions[range(5), [50, 0, 0, -1, -1], [50, 0, -1, 0, -1]].tolist() == [1] * 5
    assert regions[:, 0, 50].tolist() == [0, 0.5, 0.5, 0, 0]


def test_a_quarter_turn_rolls_each_ring_by_two_sectors():
    values = np.random.default_rng(0).random((40, 40))
    cells = layouts.angular_radial_cells(40, 40).ravel()
    upright, turned = (
        np.bincount(cells, np.rot90(values, turns).ravel()).reshape(4, 8) for turns in (0, -1)
    )
    np.testing.assert_allclose(turned, np.roll(upright, 2, axis=1))


def test_means_are_weighted_and_an_empty_region_has_zero():
    regions = np.array([[[1, 0.5]], [[0, 0]]], np.float32)
    assert layouts.region_means(regions, np.array([[[3], [9]]])).tolist() == [[5], [0]]
