"""Kills, full disks and vanishing drives lose nothing that was acknowledged."""

import json
import os
import sqlite3
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from findsight import StorageError, UnreadableError
from findsight.ingest import reading
from tests.support import listed, save, write_xmp

KILLS, FULL_DISKS, VANISHINGS = 200, 16, 8


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the victims are forked")
def test_seeded_faults_in_ingest_import_editing_and_compaction(tmp_path):
    counts = KILLS, FULL_DISKS, VANISHINGS
    command = [sys.executable, "-m", "tests.faults.trials", tmp_path, "0", *map(str, counts)]
    result = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    assert not result["failures"], result["failures"][0]
    assert tuple(sum(tally.values()) for tally in result["outcomes"].values()) == counts


@pytest.mark.parametrize("stage", ["read", "with_sidecars"])
def test_a_drive_that_goes_while_a_file_is_read_leaves_no_mark(library, photos, monkeypatch, stage):
    away, go_on = photos.with_name("away"), getattr(reading, stage)

    def unplugged(*arguments, **options):
        photos.rename(away)
        if stage == "read":
            raise UnreadableError("it is cut short")
        return go_on(*arguments, **options)

    write_xmp(save(photos / "a.jpg", 1).with_suffix(".xmp"), "Harbour")
    with monkeypatch.context() as patch:
        patch.setattr(reading, stage, unplugged)
        assert library.add(photos).added == 0
    away.rename(photos)
    assert library.add(photos).skipped == []
    assert listed(library, "title:harbour") == ["a.jpg"]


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


def test_an_edit_that_does_not_fit_is_refused_whole(library, photos, monkeypatch):
    library.add(save(photos / "a.jpg", 1).parent)
    [item], connect = library.search(), sqlite3.connect
    changes = {"title": "Harbour", "caption": "many words " * 900}

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")  # which means as many as it has
        return db

    library.close()
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(StorageError, match="its disk is full"):
            library.edit(item.id, changes)
        assert (library.search(), library.history.list()) == ([item], [])
    library.close()
    assert library.edit(item.id, changes).fields["title"] == "Harbour"
