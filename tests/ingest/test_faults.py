"""Kills, full disks, damage and a missing model lose nothing."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from findsight import Example, Library, ModelError, StorageError
from findsight.encoders import dinov2
from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip_files import CHECKPOINT
from tests.support import COMMAND, eventually, ids_by_name, listed, names, save, shape, write_xmp


def test_a_killed_run_keeps_what_it_committed_and_the_next_continues(library, photos):
    for seed in range(200):
        save(photos / f"{seed}.jpg", seed)
    kept = {}
    for has_come_far_enough in (library.search, lambda: len(library.vectors()[0])):
        with subprocess.Popen([*COMMAND, "add", photos, "--library", library.path]) as adding:
            eventually(has_come_far_enough)
            # Edits and searches go on while another process indexes.
            library.edit(library.search()[0].id, {"title": "Kept"})
            kept |= ids_by_name(library)
            adding.kill()
    described = len(library.vectors()[0])
    progress = []
    library.add(photos, progress=progress.append)
    assert progress[-1].done == 200 - described
    assert kept.items() <= ids_by_name(library).items()
    assert (len(library.vectors()[0]), len(listed(library, "title:kept"))) == (200, 1)
    assert (library.check().repaired, library.status().progress) == ([], None)


def test_ctrl_c_commits_what_is_described_and_ends_cleanly(library, photos):
    for seed in range(300):
        save(photos / f"{seed}.jpg", seed)
    script = f"""
import signal, sys, findsight
def interrupt(progress):
    if progress.done and not hasattr(sys, "seen"):
        sys.seen = progress.done
        signal.raise_signal(signal.SIGINT)
try:
    findsight.Library({str(library.path)!r}).add({str(photos)!r}, progress=interrupt)
except KeyboardInterrupt:
    print(sys.seen)
"""
    seen = int(subprocess.check_output([sys.executable, "-c", script]))
    assert seen <= len(library.vectors()[0]) < 300


def test_raising_in_the_progress_callback_cancels(library, photos):
    def cancel(progress):
        raise KeyboardInterrupt

    for seed in range(100):
        save(photos / f"{seed}.jpg", seed)
    with pytest.raises(KeyboardInterrupt):
        library.add(photos, progress=cancel)
    assert len(library.vectors()[0]) < 100
    assert library.status().progress is None


def test_indexing_stops_before_the_disk_is_full(library, photos, monkeypatch):
    library.add(save(photos / "a.jpg", 1).parent)
    save(photos / "b.jpg", 2)
    with monkeypatch.context() as patch:
        patch.setattr(psutil, "disk_usage", lambda _: SimpleNamespace(total=1 << 40, free=1 << 20))
        with pytest.raises(StorageError, match="nearly full"):
            library.add(photos)
    assert listed(library) == ["a.jpg"]
    assert "nearly full" in library.status().notice
    assert library.add(photos).added == 1
    assert library.status().notice is None


def test_words_and_filters_work_without_the_model(tmp_path, photos, caplog):
    save(photos / "a.jpg", shape(), date="2019:05:21 10:00:00")
    save(photos / "b.jpg", shape("blue", "square"))
    write_xmp(photos / "b.xmp", "Old harbour")
    (tmp_path / "wrong model").mkdir()
    (tmp_path / "wrong model/model.safetensors").write_bytes(b"another checkpoint")
    with Library(tmp_path / "library", model=tmp_path / "wrong model") as library:
        report = library.add(photos)
        assert report.added == 2
        assert "--model" in report.notice
        assert report.notice in caplog.text
        hits = library.search("harbour")
        assert names(hits) == ["b.jpg"]
        assert report.notice in hits.notice
        assert listed(library, "date:2019") == ["a.jpg"]
        with pytest.raises(ModelError):
            library.search(Example(shape()))
    with Library(tmp_path / "library") as library:
        assert library.add(photos).notice is None
        assert names(library.search("a red circle", k=1)) == ["a.jpg"]
    with Library(tmp_path / "library", model=tmp_path / "wrong model") as library:
        hits = library.search("harbour")
        assert names(hits) == ["b.jpg"]
        assert "--model" in hits.notice


def test_a_model_folder_is_remembered(tmp_path, photos, monkeypatch):
    shutil.copytree(locate(CHECKPOINT, None, print), tmp_path / "models", copy_function=os.symlink)
    (tmp_path / "models/dinov2-small").symlink_to(locate(dinov2.CHECKPOINT, None, print))
    Library(tmp_path / "library", model=tmp_path / "models").close()
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with Library(tmp_path / "library") as library:
        assert library.add(save(photos / "a.jpg", 1)).notice is None
    assert not (tmp_path / "empty").exists()


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[100] ^= 1
    path.write_bytes(data)


def spoil_the_previews(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE previews SET jpeg = substr(jpeg, 1, 300)")


def empty_the_word_index(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO words (words) VALUES ('delete-all')")


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        ("descriptors/*.rows", flip_a_bit),
        ("descriptors/*.rows", lambda path: path.write_bytes(b"")),
        ("descriptors/*.keys", lambda path: path.unlink()),
        ("previews.sqlite", lambda path: path.unlink()),
        ("previews.sqlite", lambda path: path.write_bytes(b"rubbish" * 999)),
        ("previews.sqlite", spoil_the_previews),
        ("findsight.sqlite", empty_the_word_index),
    ],
)
def test_check_rebuilds_what_is_derived(library, photos, file, damage):
    save(photos / "harbour.jpg", shape("blue", "square"))
    save(photos / "b.jpg", shape())
    library.add(photos)
    before = library.search("harbour")
    preview = library.preview(before[0].id)
    library.close()
    damage(next(library.path.glob(file)))
    report = library.check()
    assert (bool(report.repaired), report.problems) == (True, [])
    assert (library.search("harbour"), library.preview(before[0].id)) == (before, preview)
    assert library.check().repaired == []


def test_check_says_what_it_cannot_rebuild(library, photos):
    library.add(save(photos / "a.jpg", 1).parent)
    library.close()
    (library.path / "previews.sqlite").unlink()
    away = photos.rename(photos.with_name("away"))
    assert "lack previews" in library.check().problems[0]
    away.rename(photos)
    assert library.check().problems == []
