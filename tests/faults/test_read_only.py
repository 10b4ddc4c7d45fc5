"""A library that may not be written is searched, browsed and served, and stays as it is."""

import ctypes
import io
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from findsight import Example, Library, StorageError
from findsight.cli.main import findsight
from findsight.server import serving
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from tests.faults.stories import Scene, state_of
from tests.support import listed

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="folders have no modes there")


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return Scene(tmp_path_factory.mktemp("scene").resolve())


@pytest.fixture
def copy(scene, tmp_path):
    return shutil.copytree(scene.library, tmp_path / "a library?#%")


def give_up_privileges():
    """Root ignores modes. On Linux a thread can renounce that, for itself and those it starts."""
    if sys.platform == "linux":
        version_3, none = (ctypes.c_uint32 * 2)(0x20080522), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3, none) == 0


@contextmanager
def protected(folder):
    """Yields a function that runs another as someone who may only read `folder`."""
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    with ThreadPoolExecutor(1, initializer=give_up_privileges) as reader:
        try:
            assert isinstance(reader.submit((folder / "probe").touch).exception(), PermissionError)
            yield lambda work, *arguments: reader.submit(work, *arguments).result()
        finally:
            for path in filter(Path.exists, paths):
                path.chmod(0o755)


def test_reading_works_writing_is_refused_and_nothing_changes(scene, copy, tmp_path, monkeypatch):
    one = scene.ids["1.jpg"]

    def serve(library, *_):
        with library.watch() as background:
            app = create_app(Served(library, background, Uploads()))
            http = TestClient(app, base_url="http://localhost/api")
            status = http.get("/status").json()
            assert (status["busy"], "read-only" in status["notice"]) == (False, True)
            for path in ("/search?where=title:title", f"/items/{one}/picture", "/albums"):
                assert http.get(path).is_success
            assert http.post("/tree", json={}).is_success
            assert zipfile.is_zipfile(io.BytesIO(http.get("/backup").content))
            refused = http.patch(f"/items/{one}", json={"fields": {"title": "New"}})
            assert (refused.status_code, "is read-only" in refused.text) == (503, True)
        print("served")

    def use():
        with Library(copy) as library:
            assert scene.facts(library) == expected
            assert library.search(Example(one, using="colour_grid"))[0].path.name in twins
            assert library.export(tmp_path / "best.csv", library.albums.get("Best")).exported == 2
            assert vars(library.check()) == {"repaired": [], "problems": []}
            writes = [step.do for steps in scene.stories().values() for step in steps]
            for write in [*writes, lambda library: library.snapshots.take("daily")]:
                with pytest.raises(StorageError, match="is read-only"):
                    write(library)
        command = ["serve", "--no-browser", "--library", str(copy)]
        assert CliRunner().invoke(findsight, command, catch_exceptions=False).stdout == "served\n"

    twins = "1.jpg", "copy.jpg"
    monkeypatch.setattr(serving, "serve", serve)
    with Library(copy) as library:
        expected = scene.facts(library)
    before = state_of(copy)
    with protected(copy) as as_reader:
        as_reader(use)
    assert state_of(copy) == before


@pytest.mark.parametrize("left_out", ["nothing", "*-shm"])
def test_a_copy_made_while_it_was_in_use_has_what_was_only_in_the_log(
    scene, copy, tmp_path, left_out
):
    def titled():
        with Library(disc) as library:
            return listed(library, "title:late")

    with Library(copy) as library:
        library.edit(scene.ids["1.jpg"], {"title": "Late"})
        disc = shutil.copytree(copy, tmp_path / "disc", ignore=shutil.ignore_patterns(left_out))
    before = state_of(disc)
    with protected(disc) as as_reader:
        assert as_reader(titled) == ["1.jpg"]
    assert state_of(disc) == before


def test_a_reader_sees_what_the_owner_writes_later(scene, copy):
    with protected(copy) as as_reader:
        reader = as_reader(Library, copy)
    with reader:
        assert listed(reader, "title:late") == []
        with Library(copy) as owner:
            owner.edit(scene.ids["1.jpg"], {"title": "Late"})
        assert listed(reader, "title:late") == ["1.jpg"]


def test_people_sign_in_and_out_and_the_owner_can_still_shut_them_out(copy):
    def role():
        return http.get("/session").json()["account"]["role"]

    ada = {"name": "Ada", "password": "a long password"}
    with Library(copy) as owner:
        owner.accounts.add(**ada, role="archivist")
    before = state_of(copy)
    with protected(copy) as as_reader:
        reader = as_reader(Library, copy)
    with reader:
        app = create_app(Served(reader, reader.watch(), Uploads()))
        http = TestClient(app, base_url="http://localhost/api")
        cookies = dict(http.post("/session", json=ada).raise_for_status().cookies)
        assert role() == "archivist"
        http.delete("/session").raise_for_status()
        assert [reader.accounts.identify(secret).role for secret in cookies.values()] == ["guest"]
        http.post("/session", json=ada)
        assert (role(), state_of(copy)) == ("archivist", before)
        with Library(copy) as owner:
            owner.accounts.change("Ada", password="another password")
        assert role() == "guest"


def test_check_reports_what_it_may_not_repair(copy):
    def problems():
        with Library(copy) as library:
            return library.check().problems

    (copy / "previews.sqlite").unlink()
    next(copy.glob("descriptors/*.rows")).unlink()
    with protected(copy) as as_reader:
        previews, rows = as_reader(problems)
    assert ("previews" in previews, "rows" in rows, "writable copy" in rows) == (True, True, True)
