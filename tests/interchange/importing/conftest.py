import shutil

import pytest

from findsight import Library
from tests.support import MODELLED, save

_SCANS = ["box1/a.jpg", "box1/Caf\u00e9.jpg", "box1/0042.jpg", "box1/twin.jpg", "box2/twin.jpg"]


@pytest.fixture(scope="session")
def _scanned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scans").resolve()
    for seed, name in enumerate(_SCANS):
        save(folder / "scans" / name, seed, date="2011:03:01 10:00:00")
    with Library(folder / "library") as library:
        library.descriptors.disable(*MODELLED, wait=False)
        library.add(folder / "scans")
    return folder / "library"


@pytest.fixture
def archive(_scanned, tmp_path):
    """A library of five scans, which is copied so that it is indexed only once."""
    with Library(shutil.copytree(_scanned, tmp_path / "archive")) as library:
        yield library


@pytest.fixture
def table(tmp_path):
    def write(*rows, name="catalogue.csv"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(rows), encoding="utf-8")
        return path

    return write
