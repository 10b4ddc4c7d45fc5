import shutil

import pytest

from findsight import InputError, Library, NotFoundError
from tests.accounts.planting import unit_with
from tests.support import listed, save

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
