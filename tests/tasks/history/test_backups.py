import shutil
import sqlite3
import time
import zipfile
from contextlib import closing

import numpy as np
import pytest

from findsight import InputError, Library, StorageError
from findsight.store import snapshots
from tests.support import MODELLED, ids_by_name, listed, save


def colours(library):
    names = {id: name for name, id in ids_by_name(library).items()}
    return {names[id]: row.tobytes() for id, row in zip(*library.vectors("palette"), strict=True)}


def test_a_restore_is_seen_by_a_library_that_is_open(library, photos, ids, tmp_path):
    library.edit(ids[0], {"title": "Harbour"})
    library.albums.create("Trip", ids[:2])
    library.accounts.add("ada", None, role="archivist")
    kept, revoked = (library.accounts.create_token("ada", label) for label in "ab")
    backup, before = library.backup(tmp_path / "backup.zip"), colours(library)
    library.accounts.revoke_token(revoked)
    library.edit(ids[0], {"title": "Ruined"})
    library.albums.delete("Trip")
    library.add(save(photos / "d.jpg", 9))
    later = ids_by_name(library)["d.jpg"]
    assert listed(library, "title:ruined") == ["a.jpg"]

    report = Library.recover(library.path, backup.path)
    assert (report.items, report.unread) == (3, 0)
    assert listed(library, "title:harbour album:Trip") == ["a.jpg"]
    assert (listed(library, "title:ruined"), colours(library)) == ([], before)
    assert [token.id for token in library.accounts.tokens()] == [kept.id]
    library.add(photos)
    assert ids_by_name(library)["d.jpg"] > later
    assert library.history.undo().change.summary == "Undid: Created the album “Trip”"
    library.restore(report.snapshot)
    assert listed(library, "title:ruined") == ["a.jpg"]


def test_a_backup_moves_to_a_library_that_numbers_its_pictures_otherwise(
    library, photos, ids, tmp_path, elsewhere
):
    library.edit(ids[1], {"title": "Harbour"})
    backup, before = library.backup(tmp_path / "backup.zip"), colours(library)
    copy = shutil.copytree(photos, tmp_path / "other disk/photos")
    shutil.rmtree(photos)
    elsewhere.descriptors.disable(*MODELLED, wait=False)
    elsewhere.add(copy / "private")
    assert elsewhere.restore(backup.path).unread == 2
    assert listed(elsewhere, "title:harbour") == ["b.jpg"]
    assert colours(elsewhere) == {"c.jpg": before["c.jpg"]}
    elsewhere.add(copy)
    assert (ids_by_name(elsewhere), colours(elsewhere)) == (ids_by_name(library), before)
    assert elsewhere.item(ids[1]).path.parent == copy.resolve()
    assert elsewhere.preview(ids[1]) == library.preview(ids[1])


@pytest.mark.parametrize("start", [0, 8192])
def test_a_damaged_library_is_restored_and_keeps_its_descriptors(library, ids, start):
    library.edit(ids[0], {"title": "Harbour"})
    before = colours(library)
    library.close()
    [snapshot] = library.snapshots.list()
    with (library.path / "findsight.sqlite").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 100_000)
    with pytest.raises(StorageError, match="findsight restore"), Library(library.path) as damaged:
        listed(damaged)
    assert "damaged" in Library.recover(library.path, snapshot.name).snapshot
    assert (listed(library, "title:harbour"), colours(library)) == (["a.jpg"], before)


def test_a_file_that_is_no_sound_backup_changes_nothing(library, tmp_path):
    whole = library.backup(tmp_path / "backup.zip").path.read_bytes()
    library.albums.create("Trip")

    def altered(statement):
        with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
            path = archive.extract("findsight.sqlite", tmp_path)
        with closing(sqlite3.connect(path)) as db:
            db.execute(statement)
        return (tmp_path / "findsight.sqlite").read_bytes()

    flipped = np.frombuffer(whole, np.uint8).copy()
    flipped[len(whole) // 2] ^= 1
    for content, message in [
        (b"", "not a backup"),
        (b"PK\5\6" + bytes(18), "not a backup"),
        (whole[:-100], "damaged"),
        (flipped.tobytes(), "damaged"),
        (altered("SELECT 1")[:20_000], "damaged"),
        (altered("PRAGMA user_version = 99"), "newer"),
        (altered("DROP TABLE searches"), "other tables"),
        (altered("DROP TABLE nodes"), "not a backup"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(InputError, match=message):
            library.restore(tmp_path / "bad")
    assert (len(library.albums.list()), library.snapshots.list()) == (1, [])
    with pytest.raises(InputError, match="exists"):
        library.backup(tmp_path / "backup.zip")


def test_snapshots_are_daily_after_a_change_and_bounded(library, monkeypatch):
    def occasions():
        library.snapshots.take_daily()
        return [snapshot.occasion for snapshot in library.snapshots.list()]

    assert occasions() == []
    library.albums.create("One")
    assert occasions() == ["daily"]
    library.albums.create("Two")
    assert occasions() == ["daily"]
    with monkeypatch.context() as patch:
        tomorrow = time.time() + 90_000
        patch.setattr(time, "time", lambda: tomorrow)
        assert occasions() == occasions() == ["daily"] * 2
    for _ in range(5):
        library.snapshots.take("import")
    assert occasions() == ["import"] * 3 + ["daily"] * 2
    monkeypatch.setattr(snapshots, "MAX_BYTES", 0)
    library.snapshots.take("prune")
    assert occasions() == ["prune", "import", "import"]
