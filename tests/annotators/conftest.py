import pytest

from tests.support import with_only


@pytest.fixture
def library(library):
    """Only words can search it, so it needs no picture model."""
    return with_only(library)
