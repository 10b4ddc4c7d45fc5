import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from fastapi.testclient import TestClient

from findsight import Library
from findsight.scoped import ScopedLibrary
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from findsight.tasks.collecting import evaluation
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


def test_one_guests_flood_keeps_neither_the_staff_nor_other_guests_waiting(library, monkeypatch):
    def slow_search(*_, **__):
        begun.append(True)
        assert released.wait(60)
        return []

    def client(address, **options):
        transport = httpx2.ASGITransport(app, client=(address, 1))
        return httpx2.AsyncClient(transport=transport, base_url="http://localhost/api", **options)

    async def ask():
        flooder, guest = client("192.0.2.1"), client("192.0.2.2")
        ada = client("192.0.2.1", headers={"Authorization": f"Bearer {token}"})
        flood = asyncio.gather(*(flooder.get("/search") for _ in range(45)))
        try:
            async with asyncio.timeout(30):
                while len(begun) < 2:
                    await asyncio.sleep(0.01)
                replies = [await other.get("/albums") for other in (ada, guest)]
            assert len(begun) == 2
        finally:
            released.set()
        return replies + await flood

    library.accounts.add("Ada", None, role="archivist")
    token = library.accounts.create_token("Ada", "crowd").secret
    app = create_app(Served(library, library.watch(), Uploads()))
    begun, released = [], threading.Event()
    monkeypatch.setattr(ScopedLibrary, "search", slow_search)
    assert [reply.status_code for reply in asyncio.run(ask())] == [200] * 47


@pytest.mark.usefixtures("without_models")
def test_an_evaluation_ends_when_its_client_has_left(library, photos, monkeypatch):
    def search(*arguments):
        searched.append(True)
        return real_search(*arguments)

    async def receive():
        return messages.pop() if messages else {"type": "http.disconnect"}

    async def send(message):
        statuses.append(message.get("status"))

    library.add(save(photos / "a.jpg", 0).parent)
    red = {"type": "colour", "palette": "red"}
    body = {"topics": dict.fromkeys("123", red), "judgements": dict.fromkeys("123", ("a.jpg",))}
    messages = [{"type": "http.request", "body": json.dumps(body).encode()}]
    scope = {"type": "http", "method": "POST", "path": "/api/evaluate", "query_string": b""}
    scope["headers"] = [(b"host", b"localhost"), (b"content-type", b"application/json")]
    searched, statuses, real_search = [], [], evaluation._search
    monkeypatch.setattr(evaluation, "_search", search)
    asyncio.run(create_app(Served(library, library.watch(), Uploads()))(scope, receive, send))
    assert (len(searched), statuses[0]) == (1, 499)
