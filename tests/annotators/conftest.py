import pytest

from tests.annotators.documents import without_descriptors


@pytest.fixture
def library(tmp_path):
    with without_descriptors(tmp_path / "library") as opened:
        yield opened
