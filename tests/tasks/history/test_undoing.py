import pytest

from findsight import InputError, NotFoundError
from findsight.catalogue.history import recording
from findsight.catalogue.nodes import create_node
from findsight.catalogue.values import Source, set_fields
from findsight.core.errors import ForbiddenError
from tests.support import bytes_below, listed, save, write_xmp


def summaries(library, item=None):
    return [change.summary for change in library.history.list(item)]


def peoples_work(library):
    with library._store.catalogue.read() as db:
        return [
            sorted(db.execute(query), key=repr)
            for query in (
                "SELECT id, kind, parent, position, unit, shown FROM nodes",
                "SELECT node, name, source, wins, value, folded, low, high FROM fields",
                *(
                    f"SELECT * FROM {table}"
                    for table in ("links", "searches", "comments", "manifestations")
                ),
            )
        ]


def imported(library, file):
    """A fonds with two series, and `file` under the second."""
    with library._workspace.changing("Imported a.csv") as change:
        fonds = create_node(change.db, "unit", None)
        units = [fonds, *(create_node(change.db, "unit", fonds, n) for n in range(2))]
        for node in (*units, file):
            set_fields(change.db, node, Source.IMPORT, {"title": [f"Record {node}"]})
        change.db.execute("UPDATE nodes SET unit = ? WHERE id = ?", [units[2], file])
    return change.id, units


@pytest.mark.parametrize("many_rows", [0, 1_000], ids=["as ranges", "row by row"])
def test_every_kind_of_work_is_undone_and_redone_exactly(library, ids, monkeypatch, many_rows):
    monkeypatch.setattr(recording, "MANY_ROWS", many_rows)
    a, b, c = ids
    states = [peoples_work(library)]
    for work in (
        lambda: imported(library, a),
        lambda: library.edit(a, {"title": "", "tag": ["x", "y"], "aperture": 0.1 + 0.2}),
        lambda: library.edit_many(ids, add={"tag": "z"}, remove={"tag": "X"}, set={"rating": 3}),
        lambda: library.albums.create("Trip", [a, b, c]),
        lambda: library.searches.save("Kept", where="album:Trip"),
        lambda: library.albums.reorder("Trip", [c], before=a),
        lambda: library.albums.rename("Trip", "Journey"),
        lambda: library.searches.delete("Kept"),
        lambda: library.albums.delete("Journey"),
        lambda: library.places.pin((47.56, 7.59), [c]),
        lambda: library.labels.accept({c: "harbour"}, field="tag"),
        lambda: library.manifestations.join([a, b]),
        lambda: library.comments.add(c, "Who is this?"),
    ):
        work()
        states.append(peoples_work(library))
    assert len(library.history.list()) == len(states) - 1
    library.restore(library.backup(library.path.with_name("backup.zip")).path)
    undoings = []
    for state in reversed(states[:-1]):
        undoings.append(library.history.undo())
        assert (peoples_work(library), undoings[-1].kept) == (state, [])
    with pytest.raises(NotFoundError, match="no change of yours"):
        library.history.undo()
    for state in states[1:]:
        library.history.undo(undoings.pop().change)
        assert peoples_work(library) == state
    assert summaries(library)[0] == "Redid: Commented on c.jpg"
    assert listed(library, "tag:z rating:3 NOT tag:x") == ["a.jpg", "c.jpg"]


def test_an_item_s_history_has_old_and_new_values_and_skips_what_changed_nothing(library, ids):
    a, b, _ = ids
    for title in ("One", "Two", "Two"):
        library.edit(a, {"title": title})
    library.albums.create("Trip", [b, a])
    library.albums.remove("Trip", [b])  # which only shifts the other
    assert [
        (edit.field, edit.before, edit.after, edit.otherwise)
        for change in library.history.list(a)
        for edit in change.edits
    ] == [
        ("album", None, ["Trip"], []),
        ("title", ["One"], ["Two"], ["From the file"]),
        ("title", None, ["One"], ["From the file"]),
    ]
    assert [change.about for change in library.history.list()] == [None, None, "Two", "Two"]
    assert [change.id for change in library.history.list(a, k=1, before=2)] == [1]


def test_later_work_is_kept_and_named(library, ids):
    a, b, c = ids
    bulk = library.edit_many(ids, set={"title": "Same"}).change
    library.edit(b, {"title": "Mine"})
    library.edit(c, {"title": "Other"})
    library.edit(c, {"title": "Same"})  # someone's choice, although the value is the same
    report = library.history.undo(bulk)
    assert [(k.item, k.field, k.change) for k in report.kept] == [(b, "title", 2), (c, "title", 4)]
    assert [item.fields["title"] for item in library.items(ids)] == [
        "From the file",
        "Mine",
        "Same",
    ]
    library.edit(b, {"title": "Last"})
    with pytest.raises(InputError, match=r"title of Last.*undo change 6 first"):
        library.history.undo(2)
    with pytest.raises(InputError, match="undone already"):
        library.history.undo(bulk)

    change, (fonds, unused, series) = imported(library, a)
    library.edit(series, {"caption": "Years of research"})
    assert {kept.item for kept in library.history.undo(change).kept} == {fonds, series}
    left = library.items([fonds, unused, series])
    assert [unit.fields["title"] for unit in left] == [f"Record {fonds}", f"Record {series}"]

    library.albums.delete(library.albums.create("Trip", [a]))
    deleted = library.history.list()[0]
    library.albums.create("trip")
    with pytest.raises(InputError, match="another album"):
        library.history.undo(deleted)

    for node, parent in ((series, None), (fonds, series)):
        with library._workspace.changing("Moved") as move:
            move.db.execute("UPDATE nodes SET parent = ? WHERE id = ?", [parent, node])
    with pytest.raises(InputError, match="inside itself"):
        library.history.undo(move.id - 1)


@pytest.mark.parametrize("many_rows", [0, 1_000], ids=["as ranges", "row by row"])
def test_an_import_is_undone_with_its_late_files(library, photos, ids, monkeypatch, many_rows):
    monkeypatch.setattr(recording, "MANY_ROWS", many_rows)
    table = photos.parent / "records.csv"
    table.write_text("file,title,mine\na.jpg,First,Anaconda\nlate.jpg,Second,Anaconda\n")
    library.import_metadata(table)
    library.add(save(photos / "late.jpg", 7))
    assert listed(library, "title:first OR title:second") == ["a.jpg", "late.jpg"]
    report = library.history.undo()
    assert (report.kept, library.search(where="kind:unit")) == ([], [])
    assert listed(library, "has:title") == listed(library, "title:file") == ["a.jpg"]
    redone = library.history.undo(report.change).change
    assert listed(library, "mine:anaconda") == ["a.jpg", "late.jpg"]

    table.write_text("file,title,mine\na.jpg,Corrected,Anaconda\nlate.jpg,Second,Anaconda\n")
    library.import_metadata(table)
    assert (ids[0], "imported record") in [
        (k.item, k.field) for k in library.history.undo(redone).kept
    ]
    assert listed(library, "mine:anaconda") == listed(library, "title:corrected") == ["a.jpg"]


def test_undo_copes_with_files_that_moved_changed_or_were_erased(library, photos, ids):
    a, b, c = ids
    library.edit(c, {"caption": "xylophone"})
    library.comments.add(c, "A remark")
    library.edit(c, {"caption": "Later"})
    library.albums.create("Trip", ids)
    library.albums.delete("Trip")
    library.edit_many(ids, set={"title": "Same"})
    (photos / "a.jpg").rename(photos / "moved.jpg")
    (photos / "a.xmp").unlink()
    write_xmp(photos / "moved.xmp", "Rewritten")
    (photos / "b.jpg").unlink()
    library.add(photos)
    library.snapshots.take("daily")
    library.remove(photos / "private")
    on_disk = bytes_below(library.path)
    assert [trace for trace in (b"xylophone", b"on c.jpg") if trace in on_disk] == []
    library.prune()
    assert b"Later" not in bytes_below(library.path)
    assert len(summaries(library)) == 3
    assert library.history.undo().kept == library.history.undo().kept == []
    assert (library.item(a).fields["title"], library.albums.ids("Trip")) == ("Rewritten", [a])

    library.restore(library.snapshots.list()[0].name)  # from before the prune
    assert library.status().gone == 1
    assert library.history.get(6).edits[1].item == b


def test_bulk_edits_are_checked_and_whole(library, ids):
    a, b, _ = ids
    assert library.edit_many(where="folder:photos", add={"title": "More"}).changed == 2
    assert library.item(a).fields["title"] == ["From the file", "More"]
    assert library.edit_many([a, b], add={"title": "more"}).change is None
    library.edit_many(ids, remove={"title": "More"})
    assert library.history.list(a)[0].edits[0].after is None  # so it follows the file again
    assert library.edit_many(ids, where="has:title", clear=["title"]).matched == 1
    before = peoples_work(library)
    [folder] = library.search(where="kind:folder name:private OR kind:folder path:private")[:1]
    for arguments, message in [
        ({"items": ids, "set": {"rating": 6}}, "from 0 to 5"),
        ({"items": ids, "set": {"rating": 2.5}}, "from 0 to 5"),
        ({"items": ids, "add": {"date": "1900"}}, "one value"),
        ({"items": ids, "set": {"tag": "a"}, "add": {"tags": "b"}}, "choose one"),
        ({"items": [a, folder.id], "set": {"tag": "a"}}, "folder"),
        ({"set": {"tag": "a"}}, "which items"),
        ({"items": ids}, "name a field"),
    ]:
        with pytest.raises(InputError, match=message):
            library.edit_many(**arguments)
    assert peoples_work(library) == before


def test_an_editor_learns_nothing_of_restricted_items(library, photos, ids):
    a, _, c = ids
    library.accounts.add("ada", None, role="archivist")
    library.accounts.add("eve", None)
    library.edit(c, {"title": "Secret"})
    library.edit_many(ids, set={"rating": 1})
    library.albums.delete(library.albums.create("Secret"))
    library.seen_by("ada").comments.add(a, "Mine")
    library.access.restrict(photos / "private")
    eve = library.seen_by("eve")
    assert eve.edit_many(ids, set={"tag": "x"}).matched == 2
    eve.albums.delete(eve.albums.create("Own", [a]))
    seen = eve.history.list()
    assert [change.author for change in seen] == ["eve", "eve", "eve", "ada"]
    assert "Secret" not in repr([eve.history.get(change) for change in seen])
    assert [change.can_undo for change in eve.history.list(a)] == [True] * 3 + [False] * 2
    for refused in (eve.history.get, eve.history.undo):
        with pytest.raises(NotFoundError):
            refused(1)
    with pytest.raises(NotFoundError):
        eve.history.list(c)
    for refused in (
        lambda: eve.history.undo(seen[-1]),
        eve.history.clear,
        lambda: eve.backing_up(),
        lambda: library.seen_by(None).history,
    ):
        with pytest.raises(ForbiddenError):
            refused()
    assert eve.history.undo().change.author == "eve"
    assert library.history.clear() == 9
    assert (library.history.list(a), library.item(c).fields["title"]) == ([], "Secret")


def test_undoing_an_import_takes_only_its_own_records_off_late_files(library, photos, ids):
    def table(name, *rows):
        (path := photos.parent / name).write_text("\n".join(["file,title,mine", *rows]))
        return library.import_metadata(path).change

    first = table("first.csv", "late.jpg,Shaft,Alice")
    corrected = table("first.csv", "late.jpg,Hoist,")
    table("second.csv", "other.jpg,Pump,")
    library.edit(library.units.get("Hoist").id, {"tag": "checked"})
    save(photos / "late.jpg", 7), save(photos / "other.jpg", 8)
    library.add(photos)
    (photos / "other.jpg").rename(photos / "renamed.jpg")
    library.add(photos)
    with pytest.raises(InputError, match="late part of an import"):
        library.history.undo(library.history.list()[0])

    assert library.history.undo(corrected).kept == []
    assert listed(library, "title:shaft mine:alice") == ["late.jpg"]
    library.history.undo(first)
    assert listed(library, "title:shaft OR title:hoist OR title:pump") == ["renamed.jpg"]
    assert (listed(library, "tag:checked"), library.search(where="kind:unit")) == (["late.jpg"], [])
    assert summaries(library)[:2] == ["Undid: Imported first.csv"] * 2
