import pytest

from findsight import Library
from tests.tasks.places.trip import BASEL, photo, street


@pytest.fixture(scope="package")
def _indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trip").resolve()
    for name, image, time, camera, position in (
        ("walk/start.jpg", street(1), "10:00", "Phone", BASEL),
        ("walk/middle.jpg", 2, "10:05", "Phone", None),
        ("walk/end.jpg", street(3), "10:20", "Phone", (47.5764, 7.5925)),
        ("walk/evening.jpg", 2, "19:00", "Phone", None),
        ("walk/reflex.jpg", 2, "10:10", "Reflex", None),
        ("tokyo/friend.jpg", 2, "10:06", "Phone", None),
        ("fiji/east.jpg", 2, None, None, (-16.8, -179.99)),
        ("fiji/west.jpg", 2, None, None, (-16.8, 179.99)),
        ("scans/old.jpg", street(1).crop((40, 20, 300, 230)), None, None, None),
    ):
        photo(folder / "pictures" / name, image, time, camera, position)
    with Library(folder / "library") as library:
        library.add(folder / "pictures")
        yield library


@pytest.fixture
def trip(_indexed):
    """A walk through Basel on 2024-07-01, and a few strays. What a test enters is undone."""
    yield _indexed
    _indexed.places.unpin(where="kind:picture")
