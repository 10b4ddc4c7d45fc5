import os

import pytest
from hypothesis import settings

from findsight import Library
from findsight.descriptors import registry
from findsight.encoders import models
from findsight.ingest.worker import _LOW_PRIORITY
from tests.support import MODELLED, save, shape

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Background indexing has low priority, and the tests that run beside it would starve it."""
    if hasattr(config, "workerinput") and hasattr(os, "nice"):
        os.nice(max(0, _LOW_PRIORITY - 1 - os.nice(0)))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two lanes of about equal length, so that tests run in the same order every time."""
    fronts = "web", "cli", "server", "search", "tasks"
    items.sort(key=_needs_browser)  # last, since Playwright keeps this thread's event loop
    for item in items:
        is_front = item.nodeid.split("/")[1] in fronts
        item.add_marker(pytest.mark.xdist_group("fronts" if is_front else "core"))
        # A starved browser can lose a race with the test. The summary lists each second try.
        if _needs_browser(item):
            item.add_marker(pytest.mark.flaky(reruns=1))


def _needs_browser(item):
    return item.nodeid.startswith("tests/web/")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has all that the tests need, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_library(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDSIGHT_LIBRARY", str(tmp_path_factory.mktemp("default")))
        patch.setenv("FINDSIGHT_WHISPER", "tiny")
        yield


@pytest.fixture(autouse=True, scope="session")
def _models_loaded_once():
    """Libraries share the default models, since loading them takes longer than most tests do.

    A library with a folder of models, another process and tests/encoders load their own.
    """

    def shared(kind):
        default = kind()
        default.close = lambda: None
        return lambda folder, **options: kind(folder, **options) if folder else default

    with pytest.MonkeyPatch.context() as patch:
        for name in ("Siglip", "Dinov2"):
            patch.setattr(models, name, shared(getattr(models, name)))
        yield


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path.resolve() / "photos"
    folder.mkdir()
    return folder


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def without_models(library):
    """For tests that index and never search by sight, which saves most of their time."""
    library.descriptors.disable(*MODELLED, wait=False)


@pytest.fixture
def own_descriptors():
    """Forgets the descriptors that a test defines."""
    yield
    registry._plugins.cache_clear()


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """A small catalogued library that tests only read. Names say nothing of what is shown."""
    folder = tmp_path_factory.mktemp("shapes").resolve()
    catalogue = {
        "2019/a1.jpg": (
            shape("red", "circle"),
            "2019:05:21 10:45:52",
            {"tag": ["work", "Łódź"], "rating": 5, "title": "Old harbour at dusk"},
        ),
        "2019/a2.jpg": (
            shape("blue", "square"),
            "2019:12:31 23:59:59",
            {"tag": ["fireworks"], "rating": 2, "title": "Harbour", "identifier": "MS-0042/7"},
        ),
        "2021 trip/b1.png": (
            shape("green", "triangle", (640, 480)),
            None,
            {"date": "2021-03", "caption": "東京タワー from Königstraße", "mine": "Anaconda Mine"},
        ),
        "2021 trip/DSC0042.jpg": (
            shape("yellow", "circle"),
            None,
            {"date": "1890s", "tag": "Work"},
        ),
        "c1.jpg": (shape("red", "square"), None, {}),
    }
    for name, (image, date, _) in catalogue.items():
        save(folder / "pictures" / name, image, date=date)
    with Library(folder / "library") as library:
        library.add(folder / "pictures")
        for hit in library.search():
            library.edit(hit.id, catalogue[hit.path.relative_to(folder / "pictures").as_posix()][2])
        yield library
