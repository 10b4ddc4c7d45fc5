"""An interrupted run keeps what it has done, and a missing model stops only visual search."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from findsight import Example, Library, ModelError
from findsight.descriptors.methods.fingerprint import Fingerprint
from findsight.encoders import dinov2
from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip_files import CHECKPOINT
from tests.support import eventually, ids_by_name, listed, names, save, shape, write_xmp

_SLOW_RUN = """
import signal, sys, time, findsight
from findsight.descriptors.methods.fingerprint import Fingerprint

def slowly(self, picture, describe=Fingerprint.describe):
    time.sleep(0.5)
    return describe(self, picture)

def interrupt(progress):
    if progress.done and not hasattr(sys, "seen"):
        sys.seen = progress.done
        signal.raise_signal(signal.SIGINT)

Fingerprint.describe = slowly
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    findsight.Library(sys.argv[1]).add(sys.argv[2], progress=interrupt if sys.argv[3:] else None)
except KeyboardInterrupt:
    print(sys.seen)
"""
_MANY = 300


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many").resolve()
    for seed in range(_MANY):
        save(folder / f"{seed}.jpg", seed)
    return folder


def described(library):
    return len(library.vectors("fingerprint")[0])


def test_a_killed_run_keeps_what_it_committed_and_the_next_continues(library, many):
    with subprocess.Popen([sys.executable, "-c", _SLOW_RUN, library.path, many]) as adding:
        eventually(lambda: described(library))
        # Edits and searches go on while another process indexes.
        library.edit(library.search()[0].id, {"title": "Kept"})
        kept = ids_by_name(library)
        adding.kill()
    before, progress = described(library), []
    library.add(many, progress=progress.append)
    assert 0 < progress[-1].done == _MANY - before
    assert kept.items() <= ids_by_name(library).items()
    assert (described(library), len(listed(library, "title:kept"))) == (_MANY, 1)
    assert (library.check().repaired, library.status().progress) == ([], None)


def test_ctrl_c_commits_what_is_described_and_ends_cleanly(library, many):
    seen = subprocess.check_output([sys.executable, "-c", _SLOW_RUN, library.path, many, "Ctrl+C"])
    assert int(seen) <= described(library) < _MANY


def test_raising_in_the_progress_callback_cancels(library, many, monkeypatch):
    def cancel(progress):
        raise KeyboardInterrupt

    def slowly(self, picture, describe=Fingerprint.describe):
        time.sleep(0.2)
        return describe(self, picture)

    monkeypatch.setattr(Fingerprint, "describe", slowly)
    with pytest.raises(KeyboardInterrupt):
        library.add(many, progress=cancel)
    assert described(library) < _MANY
    assert library.status().progress is None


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
