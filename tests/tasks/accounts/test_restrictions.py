import shutil

import pytest

from findsight import FilterError, ForbiddenError, InputError, Library, NotFoundError
from findsight.core.errors import SignInError
from findsight.core.geography import Position
from findsight.tasks.places.guesses import Estimate, keep_guesses
from tests.support import ids_by_name, listed, save
from tests.tasks.accounts.planting import PASSWORD, unit_with

ALL = ["a.jpg", "b.jpg", "c.jpg"]


def seen(library, name="Ben"):
    return listed(library.seen_by(name))


def test_a_restricted_folder_is_seen_by_its_accounts_and_by_archivists(library, photos, boxes):
    assert [seen(library, name) for name in ("Ada", "Cy", "Ben", None)] == [ALL, ALL, ["a.jpg"], []]
    assert listed(library.seen_by("Ben"), "kind:folder") == ["open", "photos"]
    library.access.publish(photos)
    assert library.seen_by(None).status().items == 1
    with Library(library.path) as other_process:
        other_process.access.restrict("closed", to=["ben"])
    assert (seen(library, "Ben"), seen(library, "Cy")) == (ALL, ["a.jpg"])
    library.access.unrestrict("closed")
    assert library.seen_by(None).status().items == 3
    with pytest.raises(NotFoundError, match="not itself restricted"):
        library.access.unrestrict("inner")
    library.albums.create("inner")
    with pytest.raises(InputError, match="names 2 collections"):
        library.access.restrict("inner")


def test_what_moves_on_disk_stays_restricted(library, photos, boxes):
    (photos / "closed/inner/c.jpg").rename(photos / "open/moved.jpg")
    (photos / "closed").rename(photos / "renamed")
    save(photos / "renamed/new.jpg", 7)
    library.add(photos)
    assert seen(library) == ["a.jpg"]
    assert listed(library.seen_by("Ben"), "kind:folder") == ["open", "photos"]
    [restriction] = library.access.rules().restricted
    assert (restriction.name, restriction.moved_out) == ("renamed", 1)

    # Between drives, a copy may be indexed before its original goes.
    shutil.copy(photos / "renamed/b.jpg", photos / "open/b.jpg")
    library.add(photos)
    (photos / "renamed/b.jpg").unlink()
    library.add(photos)
    assert seen(library) == ["a.jpg"]

    library.remove(photos / "renamed")
    library.prune()
    library.add(photos / "renamed")
    assert library.access.release("renamed").restricted[0].moved_out == 0
    assert seen(library) == ["a.jpg", "b.jpg", "moved.jpg"]
    library.access.unrestrict("renamed")
    assert "new.jpg" in seen(library)


def test_no_edit_of_an_album_or_a_unit_opens_what_it_held(library, boxes):
    library.access.unrestrict("closed")
    admitted, (a, b, c) = library.seen_by("Cy"), (boxes[name] for name in ALL)
    album = library.albums.create("Private", [a])
    fonds = unit_with(library, "Fonds")
    unit_with(library, "Series", c, above=fonds)
    for collection in (album, fonds):
        library.access.restrict(collection, to="Cy")
    assert (seen(library), library.seen_by("Ben").albums.list()) == (["b.jpg"], [])

    admitted.albums.add(album, b)
    assert seen(library) == []
    admitted.albums.remove(album, a)
    admitted.albums.delete(album)
    unit_with(library, "Elsewhere", c)
    assert (seen(library), seen(library, "Cy")) == ([], ALL)
    rules = library.access.rules()
    assert [(r.kind, r.moved_out) for r in rules.restricted] == [("deleted", 2), ("unit", 1)]
    library.access.unrestrict(album)
    assert seen(library) == ["a.jpg", "b.jpg"]


def test_a_restricted_item_that_is_removed_and_added_again_stays_so(library, photos, boxes):
    library.access.restrict(boxes["a.jpg"])
    library.remove(photos / "open")
    library.add(photos / "open")
    assert (seen(library, "Ada"), seen(library)) == (ALL, [])


def test_a_folder_that_is_added_by_itself_is_restricted_with_the_one_above(library, photos, boxes):
    for seed, name in enumerate(["closed/.drafts/d.jpg", "open/.drafts/e.jpg"], start=7):
        library.add(save(photos / name, seed).parent)
    assert seen(library) == ["a.jpg", "e.jpg"]
    library.access.restrict(photos / "closed/.drafts", to="Ben")
    library.access.restrict(photos / "open")
    assert (seen(library), seen(library, "Cy")) == ([], ["b.jpg", "c.jpg"])


def test_an_editor_publishes_nothing(library, boxes):
    library.access.unrestrict("closed")
    editor, (a, b, c) = library.seen_by("Ben"), (boxes[name] for name in ALL)
    shown, linked = library.albums.create("Shown", [a, b]), library.albums.create("Linked")
    library.access.publish(shown)
    library.shares.create(linked)
    editor.albums.reorder(shown, a)
    library.albums.remove(shown, b)
    removal = library.history.list(k=1)[0]
    library.access.publish(fonds := unit_with(library, "Fonds"))
    library.units.file(b, unit_with(library, "Series", above=fonds))
    filing = library.history.list(k=1)[0]
    for refused in (
        lambda: editor.albums.add(shown, c),
        lambda: editor.albums.add(linked, c),
        lambda: editor.history.undo(removal),
        lambda: editor.history.undo(filing),
        lambda: editor.manifestations.join([c, a]),
        lambda: editor.manifestations.join([c, b]),
    ):
        with pytest.raises(ForbiddenError):
            refused()
    assert {hit.id for hit in library.seen_by(None).search()} == {a, b}
    assert library.albums.add(shown, c).count == 2


def test_a_restore_opens_nothing(library, photos, boxes, tmp_path):
    accounts, access, (a, b, _) = library.accounts, library.access, (boxes[name] for name in ALL)
    accounts.change("Ada", password="an old password")
    accounts.add("Dee", PASSWORD)
    access.publish(photos)
    access.publish_fields(["title", "tag"])
    backup = library.backup(tmp_path / "backup.zip")

    accounts.change("Ada", password=PASSWORD)
    accounts.remove("Dee")
    token = accounts.create_token("Ben", "since")
    access.unpublish(photos)
    access.publish_fields("title")
    access.unrestrict("closed")
    save(photos / "open/d.jpg", 7)
    save(photos / "later/e.jpg", 8)
    save(photos / "open/free.jpg", 9)
    library.add(photos)
    access.restrict(library.albums.create("Private", [a, ids_by_name(library)["d.jpg"]]))
    access.restrict("later")

    library.restore(backup.path)
    library.add(photos)
    assert (seen(library), seen(library, "Cy")) == (["free.jpg"], ["b.jpg", "c.jpg", "free.jpg"])
    assert (access.rules().published, access.rules().fields) == ([], ["title"])
    assert [account.name for account in accounts.list()] == ["Ada", "Ben", "Cy"]
    assert accounts.identify(token.secret).name == "Ben"
    with pytest.raises(SignInError):
        accounts.sign_in("Ada", "an old password")

    with Library(tmp_path / "new") as new:
        new.restore(backup.path)
        assert [hit.id for hit in new.seen_by(None).search()] == [a]
        assert new.seen_by("Cy").item(b)
        assert new.accounts.sign_in("Dee", PASSWORD)


def test_a_name_that_is_taken_out_of_sight_is_free(library, boxes):
    def names(viewer):
        shown = [*viewer.albums.list(), *viewer.searches.list()]
        return [" ".join(each.name.split()) for each in shown]

    library.access.restrict(library.albums.create("Donors", [boxes["b.jpg"]]))
    library.searches.save("Gifts", where="album:Donors")
    ben = library.seen_by("Ben")
    album = ben.albums.create("Donors", [boxes["a.jpg"]])
    assert (album.where, ben.searches.list()) == ("album:Donors", [])
    saved = ben.searches.save("Gifts", where=album.where)
    assert (saved.summary, names(ben)) == ("album:Donors", ["Donors", "Gifts"])
    assert names(library) == ["Donors", "Donors (2)", "Gifts", "Gifts (2)"]
    runs = [(ben, "Gifts"), (library, "Gifts (2)"), (library, "Gifts")]
    found = [hit.path.name for viewer, name in runs for hit in viewer.searches.run(name)]
    assert found == ["a.jpg", "a.jpg", "b.jpg"]
    with pytest.raises(InputError, match="already an album"):
        ben.albums.create("donors")
    ben.albums.rename(album, "Mine")
    summaries = [search.summary for search in library.searches.list()]
    assert summaries == ["album:Donors", "album:Mine"]
    assert ben.albums.rename("Mine", "Donors").name == "Donors"
    assert "(2)" not in str([ben.history.get(change) for change in ben.history.list()])


def test_a_guess_names_only_the_evidence_that_is_in_sight(library, boxes):
    guessed, evidence, ben = boxes["a.jpg"], boxes["b.jpg"], library.seen_by("Ben")
    guess = Estimate(Position(46, 7), 0.9, "picture", [evidence])
    keep_guesses(library._store.catalogue, {guessed: guess})
    assert library.seen_by("Cy").item(guessed).fields["guessed_from"] == [evidence]
    assert "guessed_from" not in ben.item(guessed).fields
    with pytest.raises(FilterError, match="no field"):
        ben.search(where=f"guessed_from:{evidence}")
    for use in (
        lambda: ben.search(facets="guessed_from"),
        lambda: ben.labels.cross_validate(field="guessed_from"),
        lambda: ben.edit(guessed, {"guessed_from": 1}),  # the history shows what lay beneath
    ):
        with pytest.raises(InputError, match="guessed_from"):
            use()
