import os
import sys
from contextlib import suppress

import psutil
import pytest
import watchfiles

from tests.support import eventually, listed, names, save, shape


def workers():
    """Not the servers that other tests have left running."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("findsight.ingest.worker" in child.cmdline())
    return found


def test_folders_are_followed(library, photos):
    save(photos / "a.jpg", 1)
    library.include(photos)
    with library.watch() as background:
        eventually(lambda: not background.is_busy)
        assert listed(library) == ["a.jpg"]
        save(photos / "new/b.jpg", shape())
        (photos / "a.jpg").unlink()
        eventually(lambda: names(library.search("a red circle")) == ["b.jpg"])


@pytest.mark.usefixtures("without_models")
def test_changes_that_no_watcher_sees_are_found_by_rescanning(library, photos, monkeypatch):
    def blind(*paths, stop_event, **options):
        stop_event.wait()
        return []

    monkeypatch.setattr(watchfiles, "watch", blind)
    library.add(save(photos / "a.jpg", 1).parent)
    with library.watch(rescan_seconds=2) as background:
        eventually(lambda: not background.is_busy)
        save(photos / "b.jpg", 2)
        eventually(lambda: listed(library) == ["a.jpg", "b.jpg"])


def test_indexing_has_low_priority_can_be_paused_and_gives_way(library, photos):
    for seed in range(500):
        save(photos / f"many/{seed}.jpg", seed)
    library.include(photos)
    with library.watch() as background:
        eventually(lambda: library.status().progress)
        assert workers()[0].nice() != psutil.Process().nice()
        background.paused = True
        eventually(lambda: not (workers() or library.status().progress))
        assert background.is_busy
        background.paused = False
        eventually(lambda: library.status().progress)
        library.remove(save(photos / "unwanted.jpg", 0))  # needs the job lock
        assert len(library.vectors()[0]) < 500


@pytest.mark.usefixtures("without_models")
def test_a_worker_that_dies_is_started_again(library, photos):
    library.include(save(photos / "a.jpg", 1).parent)
    with library.watch() as background:
        eventually(workers)[0].kill()
        eventually(lambda: not background.is_busy)
        assert listed(library) == ["a.jpg"]


@pytest.mark.usefixtures("without_models")
def test_a_name_that_is_not_utf8_does_not_end_the_watching(library, photos):
    odd = os.fsdecode(b"caf\xe9.jpg") if sys.platform == "linux" else "café.jpg"
    library.include(save(photos / odd, 1).parent)
    with library.watch() as background:
        eventually(lambda: not background.is_busy)
        save(photos / "b.jpg", 2)
        eventually(lambda: len(listed(library)) == 2, seconds=60)
