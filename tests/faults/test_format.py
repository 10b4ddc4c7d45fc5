"""Every release opens the libraries of earlier ones whole, and leaves those of later ones alone."""

import io
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from findsight import Example, Library, StorageError
from findsight.store import backups, folder, migrations
from tests.faults.stories import state_of
from tests.support import listed, names

FIXTURES = Path(__file__).with_name("formats")
VERSIONS = range(1, migrations.FORMAT_VERSION + 1)


def unpacked(version, path):
    """scripts/write_format_fixture.py wrote it. Its originals are absent."""
    with zipfile.ZipFile(FIXTURES / f"{version}.zip") as archive:
        archive.extractall(path / "library")
    return path / "library"


def ask(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


@pytest.fixture(scope="module", params=VERSIONS)
def old(request, tmp_path_factory):
    with Library(unpacked(request.param, tmp_path_factory.mktemp("old"))) as library:
        yield library


def test_an_old_library_keeps_its_files_pages_and_shots(old):
    assert sorted((hit.path.name, hit.part) for hit in old.search()) == [
        ("circle.jpg", ""),
        ("copy.jpg", ""),
        ("film.mp4", "0:00.0–0:01.0"),
        ("film.mp4", "0:01.0–0:02.0"),
        ("letter.pdf", "page 1"),
        ("letter.pdf", "page 2"),
        ("square.png", ""),
    ]
    assert [path.name for path, _ in old.skipped()] == ["broken.jpg"]
    assert listed(old, "date:2019-05-21 folder:lodz") == ["circle.jpg"]
    assert listed(old, 'title:"from a sidecar"') == ["square.png"]
    assert [hit.page for hit in old.search(where="text:faithfully")] == [2]
    [shot] = old.search(where="subtitles:aboard")
    assert [(cue.start, cue.text) for cue in old.transcript(shot.id)] == [(1.2, "All aboard")]
    [square] = old.search(where="name:square")
    red, _, blue = Image.open(io.BytesIO(old.preview(square.id))).getpixel((160, 120))
    assert red < 20 < 235 < blue


def test_an_old_library_keeps_what_people_entered(old):
    [circle], [square] = (old.search(where=f"name:{name}") for name in ("circle", "square"))
    entered = {"title": "Old harbour", "tag": ["Boats"], "rating": 5, "mine": "Anaconda"}
    assert {name: circle.fields[name] for name in entered} == entered
    assert names(old.albums.items("Best")) == ["square.png", "circle.jpg"]
    units = {unit.name: unit.fields.get("level") for unit in old.search(where="kind:unit")}
    assert units == {"Port authority": "fonds", "Cranes": "series", "Awaited": None}
    assert listed(old, 'creator:"the port"') == ["square.png"]
    [comment] = old.comments.list(circle)
    assert (comment.text, comment.box) == ("The old crane", (10, 20, 30, 40))
    boats = old.vocabulary.get("Boats")
    assert (boats.synonyms, [*boats.broader.values()]) == (["Ships"], ["Vessels"])
    assert (boats.note, listed(old, "tag:vessels")) == ("Small ones", ["circle.jpg"])
    assert [search.name for search in old.searches.list()] == ["Rated", "Round"]
    assert names(old.searches.run("Rated")) == ["circle.jpg"]
    edits = [edit for change in old.history.list(square) for edit in change.edits]
    captions = [(edit.before, edit.after) for edit in edits if edit.field == "caption"]
    assert captions == [(["A mistake"], None), (None, ["A mistake"])]


def test_an_old_library_keeps_its_accounts_and_who_sees_what(old):
    assert [(a.name, a.role) for a in old.accounts.list()] == [
        ("ada", "archivist"),
        ("eddy", "editor"),
    ]
    assert (
        old.accounts.identify(old.accounts.sign_in("ada", "a long enough password")).name == "ada"
    )
    assert len(old.seen_by(None).search()) == 2
    assert set(listed(old)) - set(listed(old.seen_by("eddy"))) == {"copy.jpg"}


@pytest.mark.parametrize("version", VERSIONS)
def test_an_old_library_is_searched_by_sight_undone_and_restored(version, tmp_path):
    with Library(unpacked(version, tmp_path)) as old:
        oldest = old.snapshots.list()[-1]
        assert old.check().problems == []  # which describes again what a new method needs
        assert old.status().undescribed == 0
        [circle] = old.search(where="name:circle")
        assert sorted(names(old.search(Example(circle), k=2))) == ["circle.jpg", "copy.jpg"]
        assert old.searches.run("Round", k=1)[0].score > 0.9
        [edit] = (c for c in old.history.list(circle) if any(e.field == "rating" for e in c.edits))
        old.history.undo(edit)
        assert old.item(circle.id).fields["title"] == "Imported title"
        old.restore(oldest.name)
        assert old.item(circle.id).fields["title"] == "Old harbour"


def test_an_old_library_gets_the_tables_of_a_new_one(old, tmp_path):
    """If this fails, schema.sql has changed, and store/migrations.py needs a step."""

    def tables(library):
        rows = ask(library.path / "findsight.sqlite", "SELECT name, sql FROM sqlite_schema")
        return {name: re.sub(r'--.*|[\s"]', "", sql or "") for name, sql in rows}

    with Library(tmp_path) as new:
        assert tables(old) == tables(new)


@pytest.mark.parametrize("left", ["closed", "killed", "killed as it migrated"])
def test_a_library_from_a_newer_release_is_refused_untouched(tmp_path, left):
    path = unpacked(1, tmp_path)
    with closing(sqlite3.connect(path / "findsight.sqlite", isolation_level=None)) as db:
        db.execute(f"PRAGMA user_version = {migrations.FORMAT_VERSION + 1}")
        if left == "killed":
            db.executescript("PRAGMA wal_checkpoint(TRUNCATE); DELETE FROM searches")
        if left != "closed":
            path = shutil.copytree(path, tmp_path / "killed")
    before = state_of(path)
    for use in (Library, lambda path: Library.recover(path, next(path.glob("snapshots/*")))):
        with pytest.raises(StorageError, match="newer Findsight"):
            use(path)
    changed = {file.name for file, _ in state_of(path).items() ^ before.items()}
    # Where the version is only in the log, SQLite has to rebuild its index of that.
    assert changed == ({"findsight.sqlite-shm"} if left == "killed as it migrated" else set())


@pytest.fixture
def later_release(monkeypatch):
    def add_steps(*steps):
        monkeypatch.setattr(migrations, "STEPS", (*migrations.STEPS, *steps))
        for module in (folder, backups):
            monkeypatch.setattr(module, "FORMAT_VERSION", VERSIONS[-1] + len(steps))

    return add_steps


def test_a_migration_comes_after_a_snapshot_and_reaches_snapshots_too(tmp_path, later_release):
    path = unpacked(VERSIONS[-1], tmp_path)
    later_release(
        "UPDATE searches SET name = name || '!'", "UPDATE searches SET name = upper(name);"
    )
    for _ in range(2):
        with Library(path) as library:
            assert [search.name for search in library.searches.list()] == ["RATED!", "ROUND!"]
            before, _ = library.snapshots.list()
    assert (before.occasion, ask(before.path, "PRAGMA user_version")) == (
        "upgrade",
        [(VERSIONS[-1],)],
    )
    with Library(path) as library:
        library.searches.delete("RATED!")
        library.restore(before.name)
        assert [search.name for search in library.searches.list()] == ["RATED!", "ROUND!"]


@pytest.mark.parametrize("step", ["DROP TABLE no_such_table", "DELETE FROM terms"])
def test_a_migration_that_fails_changes_nothing(tmp_path, later_release, step):
    catalogue = unpacked(VERSIONS[-1], tmp_path) / "findsight.sqlite"
    before = catalogue.read_bytes()
    later_release("DELETE FROM searches", step)
    with pytest.raises(StorageError, match="nothing was changed"):
        Library(catalogue.parent)
    assert catalogue.read_bytes() == before
    assert len(ask(catalogue, "SELECT * FROM searches")) == 2
