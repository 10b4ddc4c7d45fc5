import shutil

import pytest

from findsight import Library
from tests.support import save, shape


@pytest.fixture(scope="package")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collecting").resolve() / "pictures"
    save(folder / "2019/a.jpg", shape("red", "circle"), date="2019:05:21 10:00:00")
    save(folder / "2020/a.jpg", shape("blue", "square"), date="2020:05:21 10:00:00")
    save(folder / "2020/東京 tower.jpg", shape("green", "triangle"), date="2020:01:01 10:00:00")
    save(folder / "0042.png", shape("red", "square"))
    pages = [shape("yellow", "circle"), shape("black", "triangle")]
    save(folder / "book.tif", pages[0], save_all=True, append_images=pages[1:])
    return folder


@pytest.fixture(scope="package")
def kept(pictures):
    """One library for all these tests, which `_tidied` returns to its first state."""
    with Library(pictures.parent / "library") as library:
        library.add(pictures)
        [square] = library.search(where="name:0042")
        library.edit(square.id, {"identifier": "MS 7/1", "title": "=1+1", "tag": ["-a", "Łódź"]})
        yield library


@pytest.fixture(scope="package")
def ids(kept):
    places = {
        "circle": "path:2019/a",
        "blue": "path:2020/a",
        "tower": "name:tower",
        "square": "name:0042",
        "book": "kind:document",
        "page1": "page:1",
        "page2": "page:2",
    }
    return {name: kept.search(where=where)[0].id for name, where in places.items()}


@pytest.fixture
def away(pictures, tmp_path):
    """Moves a file or folder of `pictures` for the length of a test."""
    moves = []

    def move(name, to=None):
        moves.append((pictures / to if to else tmp_path / "away", pictures / name))
        shutil.move(*reversed(moves[-1]))

    yield move
    for move_back in reversed(moves):
        shutil.move(*move_back)


@pytest.fixture(autouse=True)
def _tidied(request):
    library = request.getfixturevalue("kept") if "kept" in request.fixturenames else None
    yield
    if library:
        if "away" in request.fixturenames:
            library.add()
        for saved in library.searches.list():
            library.searches.delete(saved)
        for album in library.albums.list():
            library.albums.delete(album)
