import pytest

from findsight import Colour, FilterError, InputError, NotFoundError
from tests.support import save


def order(library, where, **options):
    return [hit.id for hit in library.search(where=where, **options)]


def test_an_album_is_listed_in_its_own_order(kept, ids, pictures):
    circle, blue, tower, square = (ids[name] for name in ("circle", "blue", "tower", "square"))
    album = kept.albums.create(' Łódź  "trip" ', [square, kept.item(circle), square])
    assert (album.name, album.count, album.cover) == ('Łódź "trip"', 2, square)
    kept.albums.add(album, [pictures / "2020/a.jpg", "東京 tower", square])
    assert order(kept, album.where) == [square, circle, blue, tower]

    kept.albums.reorder('łódź "TRIP"', [tower, blue], before=circle)
    kept.albums.reorder(album.id, square)
    assert [item.id for item in kept.albums.items(album)] == [tower, blue, circle, square]
    assert order(kept, 'has:date album:"lodz trip"', k=2, offset=1) == [blue, circle]
    assert order(kept, album.where, sort="date") == [circle, tower, blue, square]
    assert kept.search(Colour("blue"), where=album.where)[0].id == blue

    assert kept.albums.remove(album, [tower, ids["book"]]).count == 3
    assert set(order(kept, "NOT album:*")) == {tower, ids["page1"], ids["page2"]}


def test_a_document_brings_its_pages(kept, ids):
    album = kept.albums.create("Mixed", [ids["book"], ids["circle"], ids["page1"]])
    assert order(kept, album.where) == [ids["page1"], ids["page2"], ids["circle"]]


def test_an_album_is_no_item_and_deleting_it_leaves_the_pictures(kept, ids):
    album = kept.albums.create("Zebras", ids["circle"])
    assert (order(kept, "zebras"), kept.items([album.id]), kept.status().items) == ([], [], 6)
    assert kept.albums.rename("zebras", "ZEBRAS").name == "ZEBRAS"
    kept.albums.delete("Zebras")
    assert (kept.albums.list(), kept.item(ids["circle"]).path.name) == ([], "a.jpg")


def test_mistakes_are_named_and_change_nothing(kept, ids):
    album = kept.albums.create("Boats", ids["circle"])
    [folder, *_] = kept.search(where="kind:folder")
    for error, message, attempt in [
        (InputError, "already an album", lambda: kept.albums.create("boats")),
        (InputError, "needs a name", lambda: kept.albums.rename(album, " ")),
        (InputError, "names 2 items", lambda: kept.albums.add(album, "a.jpg")),
        (InputError, "not in this album", lambda: kept.albums.reorder(album, ids["blue"])),
        (NotFoundError, "no item 999", lambda: kept.albums.add(album, [ids["blue"], 999])),
        (NotFoundError, "no picture", lambda: kept.albums.add(album, folder)),
        (NotFoundError, "no album", lambda: kept.albums.delete(ids["circle"])),
        (FilterError, "nearest is 'Boats'", lambda: kept.search(where="album:boots")),
    ]:
        with pytest.raises(error, match=message):
            attempt()
    assert kept.albums.list() == [album]


def test_members_keep_their_places_through_moves_and_absences(kept, ids, away, tmp_path):
    members = [ids["tower"], ids["square"], ids["circle"]]
    album = kept.albums.create("Trip", members)
    away("2019", "renamed")
    away("0042.png")
    kept.add()
    assert order(kept, album.where) == [ids["tower"], ids["circle"]]
    assert kept.albums.add(album, ids["blue"]).count == 3

    away(tmp_path / "away", "back.png")
    kept.add()
    assert order(kept, album.where) == [*members, ids["blue"]]


def test_membership_outlasts_an_absent_drive_and_a_removal(library, photos, without_models):
    path = save(photos / "1.jpg", 1)
    library.add(photos)
    library.albums.create("Trip", path)
    unplugged = photos.rename(photos.with_name("unplugged"))
    library.add()
    report = library.export(unplugged.with_name("a.zip"), library.albums.get("Trip"))
    assert list(map(tuple, report.skipped)) == [(path, "its drive is offline")]
    unplugged.rename(photos)

    assert library.remove(path).edited == 1
    assert library.albums.get("Trip").count == 0
    library.add(path)
    assert [item.path for item in library.albums.items("Trip")] == [path]
