import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsight import InputError
from findsight.catalogue.many_values import fold_all
from findsight.core.text import fold
from findsight.interchange.importing.engine import import_records
from findsight.interchange.records import Record
from findsight.store.bulk import MANY
from tests.interchange.importing.looking import fields_of, kinds, titles
from tests.support import listed


def test_a_corrected_file_updates_and_withdraws_and_the_same_file_changes_nothing(archive, table):
    rows = "file,title,mine", "a.jpg,Shaft,Anaconda", "0042,Hoist,Alice", "lost.jpg,Lost,"
    revision = archive.status().revision
    assert archive.import_metadata(table(*rows), dry_run=True).added == 3
    assert archive.status().revision == revision
    archive.import_metadata(table(*rows))
    revision = archive.status().revision
    again = archive.import_metadata(table(*rows))
    assert (again.unchanged, again.change, archive.status().revision) == (3, None, revision)

    report = archive.import_metadata(table("file,title,mine", "a.jpg,Main shaft,"))
    assert (report.updated, report.withdrawn) == (1, 2)
    assert (titles(archive), titles(archive, "kind:unit")) == (["Main shaft"], [])
    assert "mine" not in fields_of(archive, "a.jpg")

    archive.history.undo(report.change)
    assert (titles(archive), titles(archive, "kind:unit")) == (["Hoist", "Shaft"], ["Lost"])
    assert archive.import_metadata(table(*rows)).change is None


def test_catalogues_leave_each_others_values_alone(archive, table):
    archive.import_metadata(first := table("file,title,tags,mine", "a.jpg,Old,ore,Alice"))
    other = "donors/catalogue.csv"
    report = archive.import_metadata(table("file,title,tags", "a.jpg,New,pit", name=other))
    assert kinds(report) == ["replaced"]
    own = fields_of(archive, "a.jpg")
    assert (own["title"], own["tag"], own["mine"]) == ("New", ["ore", "pit"], "Alice")
    assert archive.import_metadata(first).change is None
    archive.import_metadata(table("file,title", name=other))
    own = fields_of(archive, "a.jpg")
    assert (own["title"], own["tag"]) == ("Old", ["ore"])


def test_a_failed_import_changes_nothing_and_a_folder_reports_its_faults(archive, table):
    good = table("file,title", "a.jpg,Shaft", name="in/good.csv")
    bad = table("file,title", '0042,"Never closed', name="in/bad.csv")
    with pytest.raises(InputError, match=r"bad\.csv, line 2: the quotation marks"):
        archive.import_metadata(good, bad)
    assert (titles(archive), archive.history.list()) == ([], [])
    report = archive.import_metadata(good.parent)
    assert ([path for path, _ in report.skipped], titles(archive)) == ([bad], ["Shaft"])


def test_parts_become_units_and_a_source_withdraws_only_its_own(archive):
    def fonds():
        item = Record({"title": ["Shaft"], "format": ["glass"]}, "i", ["a.jpg"])
        series = Record({"title": ["Mines"], "date": ["1890-95"]}, "s", parts=[item])
        return Record({"title": ["Watkins"], "donor": ["Conley"]}, "f", parts=[series])

    loose = Record({"title": ["Loose"], "mine": ["Alice"]}, "oai:example.org:1")
    import_records(archive._workspace, [fonds(), loose], "source")
    assert listed(archive, "donor:conley AND date:1893 AND catalogue_format:glass") == ["a.jpg"]
    archive.edit(archive.search(where="kind:unit AND title:loose")[0].id, {"title": "Mine"})
    gone = Record(key=loose.key, deleted=True)
    assert import_records(archive._workspace, [gone], "source", complete=False).withdrawn == 1
    assert titles(archive, "kind:unit") == ["Mine", "Mines", "Watkins"]
    assert "mine" not in archive.fields()
    import_records(archive._workspace, [], "source")
    assert titles(archive, "kind:unit") == ["Mine"]
    assert "donor" not in fields_of(archive, "a.jpg")


def require_sound(library):
    with library._store.catalogue.write() as db:
        db.execute("INSERT INTO words (words) VALUES ('integrity-check')")
        assert db.execute("PRAGMA foreign_keys").fetchall() == [(1,)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_large_import_is_searchable_sound_and_undone_as_one(library, table):
    rows = [f"{n}.jpg,Plate {n},{1800 + n % 100},Zürich{n % 7}" for n in range(MANY + 1)]
    report = library.import_metadata(table("file,title,date,place", *rows))
    expected = np.flatnonzero(np.arange(MANY + 1) % 700 == 5)
    where = "kind:unit AND date:1805 AND place:zurich5"
    assert titles(library, where) == sorted(f"Plate {n}" for n in expected)
    require_sound(library)
    assert [snapshot.occasion for snapshot in library._store.snapshots.list()] == ["import"]
    library.edit(library.search(where=where)[0].id, {"tag": "kept"})
    library.history.undo(report.change)
    assert [hit.fields["tag"] for hit in library.search(where="kind:unit")] == [["kept"]]
    require_sound(library)


@given(st.lists(st.text("aZ09 .-_é東ß\0\n", max_size=8), max_size=6))
def test_texts_are_folded_together_as_they_are_singly(texts):
    assert fold_all(texts) == list(map(fold, texts))
