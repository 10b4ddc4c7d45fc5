import pytest

from findsight import Library
from tests.support import ids_by_name, save, write_xmp


@pytest.fixture
def ids(library, photos, without_models):
    """Of a.jpg, whose file has a title, and of b.jpg and private/c.jpg."""
    for seed, name in enumerate(["a.jpg", "b.jpg", "private/c.jpg"]):
        save(photos / name, seed)
    write_xmp(photos / "a.xmp", "From the file")
    library.add(photos)
    return [id for _, id in sorted(ids_by_name(library).items())]


@pytest.fixture
def elsewhere(tmp_path):
    with Library(tmp_path / "elsewhere") as opened:
        yield opened
