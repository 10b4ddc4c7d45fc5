import shutil

import pytest

from findsight import Library
from tests.media.samples import dng
from tests.support import MODELLED, blotches, save, shape


@pytest.fixture(scope="package")
def _indexed(tmp_path_factory):
    """Indexed once, without the models. Each test gets the same files and library afresh."""
    folder = tmp_path_factory.mktemp("describing").resolve() / "now"
    save(folder / "scans/shaft 9.jpg", 1, date="2019:05:21 10:00:00")
    save(folder / "scans/shaft 10.jpg", 2, date="1893:07:01 12:00:00")
    save(folder / "scans/town.png", 3)
    save(folder / "scans/ledger.tif", 4, save_all=True, append_images=[blotches(5)])
    save(folder / "masters/town.png", 6)
    save(folder / "camera/a.jpg", 7)
    (folder / "camera/a.dng").write_bytes(dng(shape()))
    with Library(folder / "library") as library:
        library.descriptors.disable(*MODELLED, wait=False)
        library.add(*(folder / name for name in ("scans", "masters", "camera")))
    return folder, shutil.copytree(folder, folder.with_name("pristine"))


@pytest.fixture
def folder(_indexed):
    now, pristine = _indexed
    shutil.rmtree(now)
    return shutil.copytree(pristine, now)


@pytest.fixture
def library(folder):
    with Library(folder / "library") as opened:
        yield opened


@pytest.fixture
def fonds(library):
    """Watkins > (Mines > Shaft, Towns). Only the town is not filed."""
    units = library.units
    top = units.create("Watkins", "fonds", fields={"date": "1890s", "creator": "Carleton"})
    units.create("Mines", "series", parent=top, fields={"place": "Butte", "identifier": "007"})
    units.create("Towns", "series", parent=top)
    units.create("Shaft", "item", parent="Mines", fields={"date": "1891"})
    units.file("shaft 9.jpg", "Shaft")
    units.file(["shaft 10.jpg", "ledger.tif#page=2"], "Mines")
    return top
