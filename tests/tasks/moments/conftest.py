import pytest

from findsight import Library
from tests.fronts import api_of
from tests.reels import tone, write_reel, write_sound
from tests.support import blotches, save


@pytest.fixture(scope="session")
def films(tmp_path_factory):
    """Shots are pictures by their seeds. The nth of `forward` sounds at n × 220 Hz."""
    folder = tmp_path_factory.mktemp("films").resolve()
    write_reel(folder / "films/forward.mkv", [1, 2, 3, 4], sound=True)
    write_reel(folder / "films/backward.mp4", [3, 1], seconds=2)
    write_sound(folder / "films/whistle.wav", 0.3 * tone(660, 2))
    save(folder / "films/still.jpg", blotches(1))
    with Library(folder / "library") as library:
        library.add(folder / "films")
        library.descriptors.enable("sound", "motion")
        yield library


@pytest.fixture(scope="session")
def shots(films):
    return films.search(where="name:forward", sort="shot")


@pytest.fixture(scope="session")
def http(films):
    return api_of(films)
