from contextlib import closing

import numpy as np
import pytest

from findsight import StorageError
from findsight.core.layout import Layout
from findsight.store.folder import Store
from findsight.store.segments import CAPACITY

LAYOUT = Layout("test", "1", "<i2", (96,), has_codes=True)


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as opened:
        yield opened


def fill(store, count, first=1, pieces=1):
    keys = np.arange(first, first + count)
    rows = np.random.default_rng(first).normal(0, 1000, (count, 96)).astype(np.int16)
    for piece in np.array_split(np.arange(count), pieces):
        store.columns.append(LAYOUT, keys[piece], rows[piece])
    return keys, rows


def test_rows_come_back_across_segments_in_the_order_asked_for(store):
    keys, rows = fill(store, CAPACITY + 1500, pieces=7)
    picked = np.random.default_rng(0).choice(len(keys), 3000)
    column = store.columns.open(LAYOUT)
    assert len(column.segments) == 2
    np.testing.assert_array_equal(column.rows(keys[picked]), rows[picked])
    np.testing.assert_array_equal(column.score(lambda r: r[:, 3], keys[picked]), rows[picked, 3])


def test_a_picture_without_a_row_scores_nan(store):
    fill(store, 3, first=5)
    scores = store.columns.open(LAYOUT).score(lambda rows: rows[:, 0], np.array([0, 5, 8, 999]))
    assert np.isnan(scores).tolist() == [True, False, True, True]


def test_estimates_are_unbiased_and_exact_for_rows_not_yet_coded(store):
    keys, rows = fill(store, 8 * 1024 + 10, pieces=5)
    direction = np.random.default_rng(0).normal(size=96).astype(np.float32)
    estimates = store.columns.open(LAYOUT).estimate_products(direction, 7.0, keys)
    products = rows @ direction + 7
    assert np.corrcoef(estimates, products)[0, 1] > 0.75  # one bit allows at most sqrt(2 / pi)
    assert np.polyfit(products, estimates, 1)[0] == pytest.approx(1, abs=0.03)
    np.testing.assert_allclose(estimates[-10:], products[-10:], rtol=1e-3)


def test_codes_fit_a_collection_far_from_the_origin(store):
    rows = (np.random.default_rng(0).normal(0, 100, (2048, 96)) + 9000).astype(np.int16)
    store.columns.append(LAYOUT, np.arange(1, 2049), rows)
    direction = np.random.default_rng(1).normal(size=96).astype(np.float32)
    estimates = store.columns.open(LAYOUT).estimate_products(direction, 0, np.arange(1, 2049))
    assert np.corrcoef(estimates, rows @ direction)[0, 1] > 0.75


def test_bytes_left_by_a_killed_writer_are_overwritten(store):
    fill(store, 10)
    for path in (store.folder / "descriptors").iterdir():
        with path.open("ab") as file:
            file.write(b"\xff" * 777)
    keys, rows = fill(store, 5, first=11)
    np.testing.assert_array_equal(store.columns.open(LAYOUT).rows(keys), rows)
    assert store.columns.drop_damaged(LAYOUT) == 0


def test_an_open_column_outlives_a_compaction(store):
    keys, rows = fill(store, 2000)
    before = store.columns.open(LAYOUT)
    store.columns.compact(LAYOUT, keys[::2], tolerated=0)
    store.columns.keep_only([LAYOUT])
    np.testing.assert_array_equal(before.rows(keys), rows)
    after = store.columns.open(LAYOUT)
    assert after.holds(keys).tolist() == [True, False] * 1000
    np.testing.assert_array_equal(after.rows(keys[::2]), rows[::2])


def test_rows_of_another_model_are_never_seen(store):
    fill(store, 10)
    assert len(store.columns.open(Layout("test", "2", "<i2", (96,), has_codes=True))) == 0


def test_a_file_cut_short_is_reported_and_not_mapped(store):
    fill(store, 10)
    [path] = (store.folder / "descriptors").glob("*.rows")
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(StorageError, match="findsight check"):
        store.columns.open(LAYOUT)
