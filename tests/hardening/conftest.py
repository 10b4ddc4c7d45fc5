import shutil

import pytest

from findsight import Library
from tests.support import MODELLED, save

PICTURES = ("a.jpg", "b.jpg", "box/c.jpg")


@pytest.fixture(scope="package")
def _indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexed").resolve()
    for seed, name in enumerate(PICTURES):
        save(folder / "scans" / name, seed, date=f"2020:01:01 10:0{seed}:00")
    with Library(folder / "library") as library:
        library.descriptors.disable(*MODELLED, wait=False)
        library.add(folder / "scans")
    return folder / "library"


@pytest.fixture
def scans(_indexed, tmp_path):
    """A library of three pictures, which is copied so that it is indexed only once."""
    with Library(shutil.copytree(_indexed, tmp_path / "scans")) as library:
        yield library
