import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from findsight import Library
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from tests.support import save

CLIENTS = 20
DAY = "2019:05:21 10:00:00"


@pytest.mark.usefixtures("without_models")
def test_twenty_clients_get_whole_answers_while_pictures_arrive(library, photos):
    library.add(save(photos / "0/first.jpg", 0, date=DAY).parents[1])
    [first] = library.search()
    app = create_app(Served(library, library.watch(), Uploads()))
    requests = [
        ("POST", "search", {"query": {"type": "colour", "palette": "red"}}),
        ("POST", "search", {"where": "format:jpeg has:date", "facets": ["format", "date"]}),
        ("POST", "tree", {}),
        ("POST", "dates", {}),
        ("GET", "status", None),
        ("GET", f"items/{first.id}/preview", None),
    ]

    def ask(number, together):
        method, path, body = requests[number % len(requests)]
        together.wait()
        return http.request(method, f"/api/{path}", json=body).raise_for_status()

    with (
        TestClient(app, "http://localhost") as http,
        Library(library.path) as writer,
        ThreadPoolExecutor(CLIENTS + 1) as pool,
    ):
        for batch in range(1, 4):
            for number in range(3):
                save(photos / f"{batch}/{number}.jpg", 3 * batch + number, date=DAY)
            adding = pool.submit(writer.add, photos)
            for _ in range(3):
                list(pool.map(ask, range(CLIENTS), [threading.Barrier(CLIENTS)] * CLIENTS))
            assert adding.result().added == 3
        found = http.post("/api/search", json=requests[1][2]).json()
    assert found["total"] == found["facets"]["format"][0]["count"] == 10
