import pytest

from tests.faults.stories import with_descriptors


@pytest.fixture
def library(tmp_path):
    with with_descriptors(tmp_path / "library", "fingerprint") as opened:
        yield opened
