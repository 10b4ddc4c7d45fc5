"""Whole runs in new processes, watched by an audit hook that stops any use of the network."""

import pytest

from findsight.encoders.checkpoint import hub_cache

WATCH = """
import os, sys

def watch(event, arguments):
    if event.startswith(("socket.", "urllib.")) and event != "socket.gethostname":
        # Leave at once: a library could swallow an exception.
        os.write(1, b"network")
        os._exit(0)

sys.addaudithook(watch)
"""
USE = """
from PIL import Image
from findsight.encoders.siglip import Siglip

siglip = Siglip(notify=print)
[encoding] = siglip.encode_pictures([Image.new("RGB", (9, 9), "red")])
siglip.prepare_text()
assert not {"huggingface_hub", "openvino_telemetry"} & set(sys.modules)
print(siglip.precision, encoding.embedding @ siglip.encode_text("red"))
"""


@pytest.fixture
def run_at_home(run_python, model_folder, tmp_path):
    """Runs watched code for a user who has the checkpoint and nothing else."""
    home = tmp_path / "home"
    home.mkdir()
    # Each of these would silence a library, and so hide what it does for a user.
    silencers = ["CI", "DO_NOT_TRACK", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"]
    return lambda code: run_python(
        WATCH + code,
        **dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA"], home),
        **dict.fromkeys(silencers),
        HF_HUB_CACHE=hub_cache(),
        FINDSIGHT_CACHE=tmp_path / "cache",
    )


def test_a_cached_model_is_tuned_once_and_never_reports_home(run_at_home, tmp_path):
    *notices, result = run_at_home(USE).splitlines()
    assert notices == [f"Tuning the {m} to this processor, once" for m in ("model", "text model")]
    assert run_at_home(USE) == result
    assert list((tmp_path / "home").iterdir()) == []


def test_the_watch_notices_a_socket(run_at_home):
    assert run_at_home("import socket; socket.socket()") == "network"
