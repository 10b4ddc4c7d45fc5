"""`check` makes again whatever is derived, and says what it cannot."""

import os
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from findsight import Library, StorageError
from findsight.core.layout import Layout
from findsight.store.bit_matrix import CHUNK
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey
from tests.faults.stories import Scene
from tests.support import save


def halve(path):
    os.truncate(path, path.stat().st_size // 2)


def empty(path):
    path.write_bytes(b"")


def delete(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def overwrite(path):
    path.write_bytes(b"rubbish" * 999)


def running(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return damage


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    scene = Scene(tmp_path_factory.mktemp("scene").resolve())
    with Library(scene.library) as library:
        library.add()
        store = library._store
        store.keypoints.put(dict.fromkeys(map(PreviewKey._make, store.previews.keys()), b"."), 1)
        scene.expected = scene.facts(library)
    return scene


@pytest.fixture
def copy(scene, tmp_path):
    return shutil.copytree(scene.library, tmp_path / "copy")


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        *((f"descriptors/*.{part}", damage) for part in ("keys", "rows", "codes")
          for damage in (halve, delete, flip_a_bit)),
        ("descriptors", delete),
        *(("previews.sqlite", damage) for damage in (halve, empty, delete, overwrite)),
        ("previews.sqlite", running("UPDATE previews SET jpeg = substr(jpeg, 1, 300)")),
        *(("keypoints.sqlite", damage) for damage in (halve, overwrite)),
        ("findsight.sqlite", running("INSERT INTO words (words) VALUES ('delete-all')")),
        ("findsight.sqlite",
         running("INSERT INTO words_of_comments (words_of_comments) VALUES ('delete-all')")),
    ],
)  # fmt: skip
def test_check_rebuilds_what_is_derived(scene, copy, file, damage):
    damage(next(copy.glob(file)))
    with Library(copy) as library:
        report = library.check()
        assert (bool(report.repaired), report.problems) == (True, [])
        assert scene.facts(library) == scene.expected
        assert len(library.search(where="comment:pier title:title")) == 1
        assert library.check().repaired == []


@pytest.mark.parametrize("file", ["keypoints.sqlite", "*.lock", "snapshots"])
def test_some_files_are_not_missed(scene, copy, file):
    for path in list(copy.glob(file)):
        delete(path)
    with Library(copy) as library:
        assert scene.facts(library) == scene.expected
        assert vars(library.check()) == {"repaired": [], "problems": []}


@pytest.mark.parametrize("damage", [halve, delete, flip_a_bit])
@pytest.mark.parametrize("part", ["chunks", "codes", "planes"])
def test_a_damaged_bit_matrix_is_dropped(tmp_path, damage, part):
    layout = Layout("test", "1", "<i2", (96,), np.eye(96, dtype=np.float32)[0])
    rows = np.random.default_rng(0).normal(0, 1000, (CHUNK, 96))
    with closing(Store(tmp_path)) as store:
        store.columns.append(layout, np.arange(len(rows)), rows)
        damage(next(tmp_path.glob(f"descriptors/*.{part}")))
        assert store.columns.drop_damaged(layout) == len(rows)


@pytest.mark.parametrize("damage", [halve, empty, flip_a_bit])
def test_a_damaged_piece_of_video_is_converted_again(library, damage):
    library._store.playback.get("key", lambda: b"first")
    damage(next(library.path.glob("playback/*")))
    assert library._store.playback.get("key", lambda: b"again") == b"again"


def test_a_running_server_takes_up_the_previews_that_another_process_has_rebuilt(scene, copy):
    with Library(copy) as serving:
        serving.preview(scene.ids["1.jpg"])
        serving._store.previews.database.flush_log()
        for path in copy.glob("previews.sqlite*"):
            delete(path)
        with Library(copy) as other:
            other.check()
            other.add(save(copy.parent / "later.jpg", 99))
        assert serving.preview(serving.search(where="name:later")[0].id)


def test_check_says_what_it_cannot_rebuild(library, photos):
    library.add(save(photos / "a.jpg", 1).parent)
    snapshot = library.snapshots.take("daily")
    library.close()
    delete(library.path / "previews.sqlite")
    halve(snapshot.path)
    away = photos.rename(photos.with_name("away"))
    previews, snapshots = library.check().problems
    assert ("lack previews" in previews, "cut short" in snapshots) == (True, True)
    away.rename(photos)
    delete(snapshot.path)
    assert library.check().problems == []


@pytest.mark.parametrize("damage", [halve, empty, delete])
def test_a_lost_catalogue_is_not_taken_for_an_empty_library(scene, copy, damage):
    with Library(copy) as library:
        snapshot = library.snapshots.take("daily")
    damage(copy / "findsight.sqlite")
    with pytest.raises(StorageError, match="findsight restore"):
        Library(copy)
    Library.recover(copy, snapshot.name)
    with Library(copy) as library:
        assert scene.facts(library) == scene.expected
