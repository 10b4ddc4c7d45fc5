import base64
import io
import os
import sys
from contextlib import contextmanager

import httpx2
import pytest
from PIL import Image

from tests.fronts import Server, printed
from tests.support import eventually, findsight, findsight_json, outline, save, shape


@contextmanager
def serving(library, *folders):
    with (
        Server(library, *folders) as server,
        httpx2.Client(base_url=server.url, timeout=180, trust_env=False) as client,
    ):
        client.process = server.process
        yield client


@pytest.fixture(scope="module")
def http(shapes):
    with serving(shapes.path) as client:
        yield client


def first_name(reply):
    return reply.json()["hits"][0]["fields"]["name"]


def text(words, weight=1):
    return {"type": "text", "text": words, "weight": weight}


def test_http_and_the_command_give_the_same_json(http, shapes):
    reply = http.get("/api/search", params={"text": "a red circle", "where": "has:date", "k": 3})
    assert first_name(reply) == "a1.jpg"
    arguments = "a red circle", "--where", "has:date", "-k", 3, "--json"
    assert reply.json() == printed(shapes, "search", *arguments)


def test_a_query_tree_is_searched(http):
    query = {"type": "sum", "parts": [text("something red"), text("a square", -1)]}
    assert first_name(http.post("/api/search", json={"query": query})) == "a1.jpg"
    query = {"type": "all", "parts": [text("something red"), text("a square")]}
    assert first_name(http.post("/api/search", json={"query": query})) == "c1.jpg"


def test_an_uploaded_picture_finds_itself(http, shapes):
    [own] = shapes.search(where="name:a2")
    upload = http.post("/api/uploads", content=own.path.read_bytes()).json()["id"]
    reply = http.post("/api/search", json={"query": {"type": "upload", "id": upload}})
    assert reply.json() == http.get("/api/search", params={"like": own.id}).json()


def test_drawings_and_colours_are_searched_traced_and_explained(http, shapes):
    [own] = shapes.search(where="name:b1")
    outline("triangle").save(lines := io.BytesIO(), "PNG")
    for query in (
        {"type": "sketch", "image": base64.b64encode(lines.getvalue()).decode(), "mirror": True},
        {
            "type": "sketch",
            "upload": http.post("/api/uploads", content=lines.getvalue()).json()["id"],
        },
        {"type": "sketch", **http.get("/api/trace", params={"item": own.id}).json()},
        {"type": "colour", "palette": {"green": 0.1}},
        {"type": "paint", "image": base64.b64encode(own.path.read_bytes()).decode()},
    ):
        assert first_name(http.post("/api/search", json={"query": query})) == "b1.png"
    reasons = http.post(f"/api/items/{own.id}/explain", json={"query": query}).json()
    layers = [layer for reason in reasons for layer in reason["layers"].values()]
    assert base64.b64decode(layers[0]).startswith(b"\x89PNG")


def test_an_item_is_served_as_preview_picture_and_original(http, shapes):
    [own] = shapes.search(where="name:b1")
    assert http.get(f"/api/items/{own.id}/preview").content == shapes.preview(own.id)
    picture = http.get(f"/api/items/{own.id}/picture", params={"size": 100})
    assert Image.open(io.BytesIO(picture.content)).size == (100, 75)
    assert http.get(f"/api/items/{own.id}/original").content == own.path.read_bytes()


def nested(depth):
    return (
        {"type": ["any", "all"][depth % 2], "parts": [text("a"), nested(depth - 1)]}
        if depth
        else text("a")
    )


@pytest.mark.parametrize(
    ("method", "path", "options", "status", "cause"),
    [
        ("GET", "/api/search?where=titel:x", {}, 400, "did you mean title?"),
        ("GET", "/api/search?k=many", {}, 422, "query.k"),
        ("GET", f"/api/items/{10**30}", {}, 404, "no item"),
        ("GET", "/api/items/1/original", {}, 404, "not on this computer"),  # a folder
        ("GET", "/api/items/2/picture?size=99999", {}, 400, "size"),
        ("GET", "/%2e%2e/app.py", {}, 404, "Not Found"),
        ("GET", "/api/uploads/old", {}, 404, "send it again"),
        ("POST", "/api/search", {"json": {"wehre": "a"}}, 422, "wehre"),
        ("POST", "/api/search", {"json": {"query": {"type": "path"}}}, 422, "query"),
        ("POST", "/api/search", {"json": {"query": nested(20)}}, 400, "nested at most"),
        ("POST", "/api/search", {"json": {"query": "a" * 4_000_001}}, 413, "at most 4 MB"),
        ("POST", "/api/uploads", {"content": b"no picture"}, 400, "picture"),
        ("POST", "/api/add", {"json": {"paths": ["no\0where"]}}, 400, "not a path"),
        ("POST", "/api/add", {"json": {"exclude": ["~\0"]}}, 400, "not a path"),
    ],
)
def test_bad_input_gets_a_4xx_that_names_the_cause(http, method, path, options, status, cause):
    reply = http.request(method, path, **options)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "photos.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://photos.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(http, headers):
    assert http.get("/api/status", headers=headers).status_code == 403
    own = {"Origin": str(http.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert http.get("/api/status", headers=own).status_code == 200


def test_the_server_listens_on_loopback_only(http):
    processes = [http.process, *http.process.children()]  # on Windows it starts through a launcher
    listening = [c for p in processes for c in p.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_a_port_that_is_taken_is_named(http, tmp_path):
    done = findsight("serve", "--port", http.base_url.port, "--library", tmp_path, check=False)
    assert f"port {http.base_url.port} is taken" in done.stderr


def test_a_served_library_is_filled_and_managed_over_http(tmp_path, photos):
    name = os.fsdecode(b'caf\xe9 "1"\n#%.jpg') if sys.platform == "linux" else "café '1' #%.jpg"
    path = save(photos / name, shape())
    other = save(photos.with_name("other") / "b.jpg", 1).parent
    with serving(tmp_path / "library", photos) as http:
        eventually(lambda: not http.get("/api/status").json()["busy"])
        [hit] = http.get("/api/search", params={"text": "a red circle"}).json()["hits"]
        assert hit["path"] == str(path)
        assert http.get(f"/api/items/{hit['id']}/original").content == path.read_bytes()
        edited = http.patch(f"/api/items/{hit['id']}", json={"fields": {"tag": ["a"]}})
        assert edited.json()["fields"]["tag"] == ["a"]
        assert http.put("/api/indexing", json={"paused": True}).json()["paused"]
        assert http.post("/api/add", json={"paths": [str(other)]}).json()["added"] == 1
        assert http.post("/api/check").json() == {"repaired": [], "problems": []}
        assert http.post("/api/remove", json={"paths": [str(photos)]}).json()["edited"] == 1
        assert http.post("/api/prune").json()["removed"] == 1
        assert http.get("/api/status").json()["items"] == 1


def test_indexing_ends_with_a_killed_server(tmp_path, photos):
    for seed in range(500):
        save(photos / f"{seed}.jpg", seed)
    with serving(tmp_path / "library", photos) as http:
        eventually(lambda: http.get("/api/status").json()["progress"])
        workers = http.process.children(recursive=True)
        http.process.kill()
        http.process.wait()
    eventually(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    status = findsight_json("status", "--library", tmp_path / "library")
    assert status["undescribed"] + status["unread"] > 0
