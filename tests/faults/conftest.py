import pytest

from tests.support import with_only


@pytest.fixture
def library(library):
    return with_only(library, "fingerprint")
