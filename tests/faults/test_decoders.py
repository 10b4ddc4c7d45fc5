"""A decoder that crashes or hangs costs one file."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PIL import Image

from findsight import UnreadableError
from findsight.media.isolation import calling, process
from findsight.media.reading import read
from tests.fronts import api_of
from tests.reels import write_reel
from tests.support import eventually, ids_by_name, listed, save


@pytest.fixture
def struck(tmp_path, monkeypatch):
    """Plants the faults, and returns a function that lists each with the process that it struck."""
    (site := tmp_path / "site").mkdir()
    shutil.copy(Path(__file__).with_name("planted.py"), site / "sitecustomize.py")
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    pool, log = calling._Pool(), site / "faults.log"
    monkeypatch.setattr(calling, "_pool", lambda _: pool)
    yield lambda: [line.split() for line in log.read_text().splitlines()] if log.exists() else []
    pool.end()


def faulty(path, fault):
    with path.open("ab") as file:
        file.write(f"fault:{fault}\n".encode())
    return path


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_crash_skips_that_file_until_it_changes(library, photos, struck):
    faulty(save(photos / "still.jpg", 1), "segfault")
    faulty(save(photos / "paper.pdf", 2), "abort")
    faulty(write_reel(photos / "film.mp4", [1, 2, 3, 4]), "midway")
    save(photos / "good.jpg", 3)
    write_reel(photos / "sound.mp4", [5, 6])
    skipped = library.add(photos).skipped
    assert [path.name for path, _ in skipped] == ["film.mp4", "paper.pdf", "still.jpg"]
    assert all(reason.startswith("its decoder crashed") for _, reason in skipped)
    assert listed(library) == ["good.jpg", "sound.mp4", "sound.mp4"]
    tries = struck()
    calling._pool(0)._grudges.clear()  # as in another process
    assert (library.add(photos).skipped, library.check().problems) == (skipped, [])
    assert struck() == tries
    save(photos / "still.jpg", 1)
    assert library.add(photos).added == 1


def test_a_crash_that_does_not_repeat_costs_nothing(library, photos, struck):
    faulty(write_reel(photos / "film.mp4", [1, 2, 3, 4]), "once")
    assert library.add(photos).skipped == []
    assert [shot.start for shot in library.search(sort="shot")] == [0, 1, 2, 3]
    assert len(struck()) == 1


@pytest.mark.parametrize(("fault", "name"), [("sleep", "a.jpg"), ("spin", "a.mp4")])
def test_a_hang_is_stopped(library, photos, struck, monkeypatch, fault, name):
    receive = process.DecoderProcess._receive

    def impatient(self, seconds):
        """The deadline is short only once the fault has struck, however slow this computer is."""
        if self._watched:
            eventually(lambda: struck() or not self._notes.empty())
        is_struck = self._watched and [fault, str(self._watched.pid)] in struck()
        return receive(self, 0.5 if is_struck else seconds)

    monkeypatch.setattr(process.DecoderProcess, "_receive", impatient)
    faulty(save(photos / name, 1) if name == "a.jpg" else write_reel(photos / name, [1]), fault)
    save(photos / "b.jpg", 2)
    [(path, reason)] = library.add(photos).skipped
    assert (path.name, listed(library)) == (name, ["b.jpg"])
    assert reason.startswith("its decoder hung")
    [(_, pid)] = struck()
    eventually(lambda: has_ended(pid))


def test_a_decoder_cannot_take_all_the_memory(photos, struck, monkeypatch):
    monkeypatch.setattr(process, "MAX_MEMORY_SHARE", (300 << 20) / psutil.virtual_memory().total)
    with pytest.raises(UnreadableError, match="MB of memory"):
        read(faulty(save(photos / "a.jpg", 1), "hoard"), "a.jpg")


def test_a_decoder_that_cannot_start_is_not_blamed_on_the_file(
    library, photos, struck, monkeypatch
):
    save(photos / "a.jpg", 1)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(photos / "no python"))
        assert "cannot start a decoder" in library.add(photos).skipped[0].reason
    assert library.add(photos).added == 1


def test_large_decodes_share_one_budget_across_processes(photos, struck, monkeypatch):
    lend, loans = process.BUDGET.lend, []
    monkeypatch.setattr(process.BUDGET, "lend", lambda size: loans.append(size) or lend(size))
    free = process.BUDGET._free
    large = save(photos / "a.bmp", Image.new("L", (5000, 5000)))
    assert read(large, large.name).pages[0].width == 5000
    assert (len(loans), process.BUDGET._free) == (1, free)


def test_the_server_outlives_originals_and_uploads_that_crash(library, photos, struck):
    still, film = save(photos / "a.jpg", 1), write_reel(photos / "b.mp4", [2])
    library.add(photos)
    ids, sound = ids_by_name(library), still.read_bytes()
    faulty(still, "segfault"), faulty(film, "abort")
    http = api_of(library)
    assert http.get(f"/items/{ids['a.jpg']}/picture").content == library.preview(ids["a.jpg"])
    frame = f"/items/{ids['b.mp4']}/frame?at=0.5"
    for reply in (http.post("/uploads", content=still.read_bytes()), http.get(frame)):
        assert (reply.status_code, "its decoder crashed" in reply.text) == (400, True)
    tries = struck()
    assert (http.get(frame).status_code, struck()) == (400, tries)
    assert http.post("/uploads", content=sound).is_success


def test_background_indexing_passes_over_a_crash(library, photos, struck):
    faulty(save(photos / "a.jpg", 1), "segfault")
    library.include(save(photos / "b.jpg", 2).parent)
    with library.watch() as background:
        eventually(lambda: not background.is_busy)
    assert (listed(library), library.status().notice) == (["b.jpg"], None)
    assert "crashed" in library.skipped()[0].reason


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a frozen one takes ten minutes")
@pytest.mark.parametrize("ending", ["kill", "Ctrl+C"])
def test_a_script_needs_no_guard_and_its_decoders_end_with_it(library, photos, struck, ending):
    faulty(save(photos / "a.jpg", 1), "spin")
    (script := photos.parent / "script.py").write_text(
        "import findsight, signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print('started', flush=True)\n"
        f"findsight.Library({str(library.path)!r}).add('photos')"
    )
    with subprocess.Popen(
        [sys.executable, script], cwd=photos.parent, stdout=subprocess.PIPE, process_group=0
    ) as parent:
        [(_, pid)] = eventually(struck)
        parent.kill() if ending == "kill" else os.killpg(parent.pid, signal.SIGINT)
        assert parent.stdout.read() == b"started\n"
    eventually(lambda: has_ended(pid))
    assert (len(struck()), library.skipped(), library.status().unread) == (1, [], 1)
