import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from findsight.encoders.cache import Cache
from findsight.encoders.compiling import Recipe
from findsight.encoders.runtime import Settings, ops, ov
from findsight.encoders.transformer import Arithmetic, Linear


@pytest.fixture
def doubler(tmp_path, monkeypatch):
    """A small model and its cache. `run` loads it, as a new process would, and checks it."""
    monkeypatch.setenv("FINDSIGHT_CACHE", str(tmp_path / "cache"))
    state = SimpleNamespace(builds=0, messages=[])

    def build():
        state.builds += 1
        x = ops.parameter([1, 64], np.float32)
        return ov.Model([Arithmetic().multiply(x, Linear(2 * np.eye(64), np.zeros(64)))], [x])

    def run(key="key"):
        cache = Cache([key], state.messages.append)
        model = Recipe("doubler", build, Settings("float32")).load(cache)
        assert model(np.ones((1, 64), np.float32))[0] == pytest.approx(2)
        return cache.folder / "doubler"

    state.run = run
    return state


def test_a_model_is_compiled_once_for_each_key(doubler):
    for key in ("old", "old", "new"):
        doubler.run(key)
    assert doubler.builds == 2


def test_simultaneous_first_runs_compile_once(doubler):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(doubler.run, ["key"] * 4))
    assert doubler.builds == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:10],
        lambda data: data[:-1],
        lambda data: bytes(len(data)),
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    ],
    ids=["empty", "part of a header", "truncated", "zeroed", "one bit"],
)
def test_a_damaged_entry_is_rebuilt(doubler, damage):
    path = doubler.run()
    path.write_bytes(damage(path.read_bytes()))
    doubler.run()
    doubler.run()
    assert doubler.builds == 2


def test_an_entry_that_openvino_refuses_is_rebuilt(doubler):
    doubler.run()
    Cache(["key"], pytest.fail).write("doubler", b"not a model")
    doubler.run()
    assert doubler.builds == 2


def test_what_a_killed_writer_left_is_cleared(doubler):
    path = doubler.run()
    partial = path.rename(path.with_suffix(".partial"))
    doubler.run()
    assert path.exists()
    assert not partial.exists()


def test_a_full_disk_gets_a_message_and_a_working_model(doubler, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    assert not doubler.run().exists()
    [message] = doubler.messages
    assert "the disk is nearly full" in message


def test_an_unwritable_cache_gets_a_message_and_a_working_model(doubler, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    doubler.run()
    [message] = doubler.messages
    assert message.startswith("Cannot write to")
