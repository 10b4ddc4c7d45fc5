"""Downloads run the real Hub client against a small hub on the loopback interface."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from findsight.core.errors import ModelError
from findsight.encoders.checkpoint import Checkpoint, PinnedFile, fingerprint, locate
from findsight.encoders.siglip import Siglip
from findsight.encoders.siglip_files import WEIGHTS

REVISION = "a" * 40
CONTENT = b"weights" * 1000


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"0123"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def checkpoint(tmp_path):
    path = tmp_path / "weights"
    path.write_bytes(CONTENT)
    return Checkpoint("a/b", REVISION, (PinnedFile(path.name, len(CONTENT), fingerprint(path)),))


@pytest.fixture
def locate_in_new_process(run_python, checkpoint, hub, tmp_path):
    """The Hub client reads its address once, as it is imported."""
    code = f"""
from findsight.encoders.checkpoint import *
try:
    locate({checkpoint!r}, None, print)
except ModelError as error:
    print(error)
"""
    return lambda: run_python(
        code,
        HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}",
        HF_HUB_CACHE=tmp_path / "hub",
        HF_HUB_OFFLINE=None,
        no_proxy="127.0.0.1",
    )


def test_only_the_pinned_files_are_downloaded_and_only_once(locate_in_new_process, hub):
    assert locate_in_new_process().startswith("Downloading the model")
    assert set(hub.paths) == {f"/a/b/resolve/{REVISION}/weights"}
    hub.paths.clear()
    assert locate_in_new_process() == ""
    assert hub.paths == []


def test_a_damaged_download_is_replaced(locate_in_new_process, tmp_path):
    locate_in_new_process()
    [path] = tmp_path.glob("hub/*/snapshots/*/weights")
    path.write_bytes(b"cut")
    locate_in_new_process()
    assert path.read_bytes() == CONTENT


def test_a_hub_that_does_not_answer_gives_one_line_on_how_to_get_the_model(
    locate_in_new_process, hub
):
    hub.shutdown()  # It keeps its port, but answers nothing.
    [line] = locate_in_new_process().splitlines()
    assert "connect once" in line
    assert "--model DIR" in line


def test_a_full_disk_is_reported_before_downloading(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(ModelError, match="has 0 MB free"):
        locate(checkpoint, None, pytest.fail)


@pytest.mark.parametrize(
    ("content", "problem"),
    [(CONTENT[:10], "has 10 bytes instead of 7,000"), (CONTENT.upper(), "another model")],
    ids=["truncated", "different"],
)
def test_a_folder_with_other_bytes_is_refused(checkpoint, tmp_path, content, problem):
    (tmp_path / "weights").write_bytes(content)
    with pytest.raises(ModelError, match=problem):
        locate(checkpoint, tmp_path, pytest.fail)


def test_a_folder_without_the_weights_names_them(model_folder, tmp_path):
    shutil.copy(model_folder / "tokenizer.model", tmp_path)
    with pytest.raises(ModelError, match=f"cannot read .*{WEIGHTS.name}"):
        Siglip(tmp_path).encode_text("a dog")


def test_a_folder_with_the_model_is_used(model_folder):
    assert Siglip(model_folder).is_word("dog")
