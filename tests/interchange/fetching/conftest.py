import threading

import pytest

from tests.interchange.fetching.site import Site


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that the fetcher would have made, in seconds."""
    asked = []
    monkeypatch.setattr("findsight.interchange.fetching.fetcher.sleep", asked.append)
    return asked
