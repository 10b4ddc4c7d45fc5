import os
import sys
from contextlib import closing

import numpy as np
import psutil
import pytest

from findsight import StorageError
from findsight.core.layout import Layout
from findsight.store import columns, row_file
from findsight.store.column import Column
from findsight.store.folder import Store
from findsight.store.segments import CAPACITY

AXIS = np.eye(96, dtype=np.float32)[0]
LAYOUT = Layout("test", "1", "<i2", (96,), AXIS)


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


@pytest.mark.parametrize("step", [Column.scan, Column.sift])
@pytest.mark.parametrize("origin", [0, 9000])
def test_the_bit_matrix_bounds_products_wherever_the_rows_lie(store, step, origin):
    random = np.random.default_rng(0)
    keys = np.arange(1, 8 * 1024 + 11)
    lengths = random.choice([100, 1000], (len(keys), 1))
    rows = (random.normal(size=(len(keys), 96)) * lengths + origin).astype(np.int16)
    for piece in np.array_split(keys - 1, 5):
        store.columns.append(LAYOUT, keys[piece], rows[piece])
    direction = random.normal(size=96).astype(np.float32)
    products = rows @ direction + 7
    column = store.columns.open(LAYOUT)
    low, middle, high = (step(column, direction, 7, keys, side) for side in (-1, 0, 1))
    assert np.polyfit(products, middle, 1)[0] == pytest.approx(1, abs=0.05)
    assert 0.001 < np.mean(products > high + 1) < 0.015
    assert 0.001 < np.mean(products < low - 1) < 0.015
    np.testing.assert_allclose(high[-10:], products[-10:], atol=1)  # not yet coded


def test_the_scan_bounds_rows_that_are_nearly_the_opposite_of_the_query(store):
    """All their signs disagree, and being low they are not sifted."""
    random, layout = (
        np.random.default_rng(0),
        Layout("wide", "1", "<f4", (768,), np.zeros(768, "f4")),
    )
    keys, (direction, *rows) = np.arange(1024), random.normal(size=(1025, 768)).astype(np.float32)
    rows = np.array(rows)
    rows[:20] = rows[:20] * np.linspace(0, 1, 20)[:, None] - direction
    store.columns.append(layout, keys, rows)
    low = store.columns.open(layout).scan(direction, 0, keys, -1)
    assert np.mean(low[:20] <= rows[:20] @ direction) >= 0.95


@pytest.mark.parametrize("step", [Column.scan, Column.sift])
def test_bounds_are_exact_along_the_axis_for_any_list_of_pictures(store, step):
    _, rows = fill(store, 2048)
    bounds = step(store.columns.open(LAYOUT), AXIS, 0, np.array([9, 0, 2000, 9, 5000]), 1)
    expected = [rows[8, 0], np.nan, rows[1999, 0], rows[8, 0], np.nan]
    np.testing.assert_allclose(bounds, expected, atol=0.01)


def test_bytes_left_by_a_killed_writer_are_overwritten(store):
    fill(store, 1030)
    [segment] = store.columns._segments(LAYOUT)
    segment.extended(np.arange(3000), np.arange(3000 * 96).reshape(-1, 96))  # but never committed
    keys, rows = fill(store, 1500, first=1031)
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
    assert len(store.columns.open(Layout("test", "2", "<i2", (96,), AXIS))) == 0


def test_a_file_cut_short_is_reported_and_not_mapped(store):
    fill(store, 10)
    [path] = (store.folder / "descriptors").glob("*.rows")
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(StorageError, match="findsight check"):
        store.columns.open(LAYOUT)


@pytest.fixture
def unmapped(monkeypatch):
    monkeypatch.setattr(columns, "_MAPPED_BYTES", 0)


@pytest.mark.skipif(not row_file.IS_POSSIBLE, reason="rows are always mapped")
@pytest.mark.usefixtures("unmapped")
class TestALargeColumn:
    def test_it_is_read_to_the_same_answers_without_becoming_resident(self, store):
        layout = Layout("wide", "1", "u1", (4096,), None, 512, lambda rows: rows[:, :512])
        keys, random = np.arange(1, 8001), np.random.default_rng(0)
        rows = random.integers(0, 256, (len(keys), 4096), np.uint8)
        store.columns.append(layout, keys, rows)
        column = store.columns.open(layout)
        picked = np.append(random.choice(len(keys), 900), np.arange(100))
        np.testing.assert_array_equal(column.rows(keys[picked]), rows[picked])
        np.testing.assert_array_equal(column.estimate(lambda c: c[:, -1], keys), rows[:, 511])
        if sys.platform == "linux":
            maps = psutil.Process().memory_maps()
            own = [m for m in maps if m.path.startswith(str(store.folder / "descriptors"))]
            assert len(own) == 3
            assert sum(m.rss for m in own if not m.path.endswith(".keys")) == 0

    def test_it_outlives_a_compaction(self, store):
        test_an_open_column_outlives_a_compaction(store)

    def test_a_file_cut_short_while_open_is_reported(self, store):
        keys, _ = fill(store, 10)
        column = store.columns.open(LAYOUT)
        [path] = (store.folder / "descriptors").glob("*.rows")
        os.truncate(path, 1000)
        with pytest.raises(StorageError, match="findsight check"):
            column.rows(keys)
