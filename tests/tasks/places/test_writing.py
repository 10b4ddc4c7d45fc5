import pytest

from findsight.media.reading import read
from tests.support import ids_by_name, save, write_xmp
from tests.tasks.places.trip import BASEL, photo


@pytest.mark.usefixtures("without_models")
def test_written_positions_are_read_back_and_items_keep_their_ids(library, photos):
    for name in ("own.jpg", "twin.jpg", "twin.png", "swapped.jpg", "still.gif"):
        photo(photos / name, 1, "10:00")
    write_xmp(photos / "own.xmp", "Mine")
    write_xmp(photos / "twin.xmp", "Of both twins")
    library.add(photos)
    ids, before = ids_by_name(library), {path: path.read_bytes() for path in photos.iterdir()}
    library.places.pin(BASEL, where="NOT name:twin.png")
    assert {path: path.read_bytes() for path in photos.iterdir()} == before
    save(photos / "swapped.jpg", 2)

    sidecars = library.places.write(where="has:gps")
    assert {path.name for path in sidecars.written} == {"own.xmp", "twin.jpg.xmp", "still.gif.xmp"}
    assert [(path.name, "has changed" in why) for path, why in sidecars.skipped] == [
        ("swapped.jpg", True)
    ]
    assert all(before[photos / n] == (photos / n).read_bytes() for n in ("own.jpg", "twin.xmp"))

    files = library.places.write(where="name:own OR name:still", to="file")
    assert files.written == [photos / "own.jpg"]
    assert "GIF files; write a sidecar" in files.skipped[0].reason
    assert read(photos / "own.jpg", "own.jpg").fields["latitude"] == [BASEL[0]]
    assert library.places.write(ids["own.jpg"], to="file").unchanged == files.written

    library.add(photos)
    library.places.unpin(where="has:gps")
    assert ids_by_name(library) == ids
    placed = {hit.path.name: hit.fields.get("title") for hit in library.search(where="has:gps")}
    assert placed == {"own.jpg": "Mine", "twin.jpg": "Of both twins", "still.gif": None}
    assert not library.places.write(where="has:gps", to="file", only_entered=True).written
