"""Whatever an archivist sends, the server answers with a result or a refusal, never with 500."""

import json
import os
import random
import shutil
import sys
import warnings
from itertools import count
from types import SimpleNamespace
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from findsight import Library
from findsight.core.errors import ModelError
from findsight.core.paths import is_within
from findsight.encoders import checkpoint
from findsight.search.terse import Terse
from tests.fronts import client_of
from tests.hardening.awkward import Variations
from tests.hardening.effort import EFFORT, Faults
from tests.reels import write_reel
from tests.support import ids_by_name, save
from tests.tasks.accounts.calls import calls
from tests.tasks.accounts.planting import Targets, unit_with

_OF_RECORDINGS = "shots transcript playback media segment frame filmstrip clip"


class Api:
    """An application of its own, whose requests cannot name a path outside `root`."""

    def __init__(self, library, root, http):
        self.library, self.root, self.http = library, root, http
        self.description = http.app.openapi()
        self.faults, self._numbers = Faults(), count()
        self.routes = [
            (method.upper(), path, operation)
            for path, methods in self.description["paths"].items()
            for method, operation in methods.items()
        ]
        self._sign_in()

    def send(self, method, path, parameters, body):
        """`parameters` are those of the path and of the query."""
        if isinstance(body, dict) and "paths" in body:
            body = body | {"paths": self._confined(body["paths"])}
        url = path.format_map({name: _quoted(value) for name, value in parameters.items()})
        query = "&".join(
            f"{_quoted(name)}={_quoted(value)}"
            for name, values in parameters.items()
            for value in (values if isinstance(values, list) else [values])
            if value is not None and f"{{{name}}}" not in path
        )
        is_file = isinstance(body, bytes)
        with self.faults.noting((method, url[:80], query[:80], body)):
            reply = self.http.request(
                method,
                f"{url}?{query}",
                content=body if is_file or body is None else json.dumps(body),
                headers={"Content-Type": f"application/{'octet-stream' if is_file else 'json'}"},
            )
            assert reply.status_code < 500, reply.text
            if reply.content and reply.headers.get("content-type") == "application/json":
                content = json.loads(reply.text, parse_constant=_refuse)
                assert reply.status_code < 400 or "\n" not in content["error"], f"lines: {path}"
                assert reply.status_code < 400 or len(content["error"]) < 2000, f"long: {path}"
            if reply.status_code == 401 and "token" in reply.text:  # a request has revoked it
                self._sign_in()

    def _confined(self, paths):
        if not isinstance(paths, list):
            return None
        inside = (str(path).replace("..", "_") for path in paths)
        return [f"{self.root}/{path}" for path in inside]

    def _sign_in(self):
        accounts = self.library.accounts
        name = next(account.name for account in accounts.list() if account.role == "archivist")
        token = accounts.create_token(name, f"Token {next(self._numbers)}")
        self.http.headers["Authorization"] = f"Bearer {token.secret}"


def _quoted(value):
    return quote(str(value), safe="", errors="surrogatepass").replace(".", "%2E")


def _refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api").resolve()
    for number, name in enumerate(["a.jpg", "box/b.jpg", "box/c.jpg"]):
        save(folder / "scans" / name, number // 2, date=f"2020:01:01 00:00:0{number}")
    write_reel(folder / "scans/reel.mp4", [3], sound=True)
    with Library(folder / "library") as library:
        if EFFORT == 1:
            library.descriptors.disable("layout", "instance", "patches", wait=False)
        library.add(folder / "scans")
        ids = ids_by_name(library)
        item = ids["a.jpg"]
        library.accounts.add("Ada", None, role="archivist")
        for id in ids.values():
            library.edit(id, {"title": "AB"[id % 2], "tag": "boats", "transcription": "navy blue"})
        targets = Targets(
            item=item,
            folder=library.browse.place(ids["b.jpg"])[-1].id,
            unit=unit_with(library, "Papers", item),
            album=library.albums.create("Best", list(ids.values())).id,
            search=library.searches.save("Titled", where="has:title").id,
            comment=library.seen_by("Ada").comments.add(item, "Seen").id,
            change=library.edit_many([item], set={"credit": "Ada"}).change,
        )
        term = library.vocabulary.add("Boats").id
    known = calls(targets)
    for names, id in [(_OF_RECORDINGS, ids["reel.mp4"]), ("term edit_term remove_term", term)]:
        known |= {n: known[n]._replace(parameters=known[n].parameters | {"id": id})
                  for n in names.split()}  # fmt: skip
    return SimpleNamespace(folder=folder, targets=targets, calls=known)


@pytest.fixture
def api(planted, tmp_path, monkeypatch):
    root = planted.folder / "scans"

    def confined(verb):
        def inside_only(library, *paths, **options):
            assert all(is_within(os.path.normpath(path), str(root)) for path in paths), "outside"
            return verb(library, *paths, **options)

        return inside_only

    def download_nothing(*_):
        raise ModelError("these tests download no model")

    for verb in ("add", "include", "remove"):
        monkeypatch.setattr(Library, verb, confined(getattr(Library, verb)))
    monkeypatch.setattr(checkpoint, "_download", download_nothing)
    with (
        Library(shutil.copytree(planted.folder / "library", tmp_path / "library")) as library,
        client_of(library, follow_redirects=False) as http,
    ):
        yield Api(library, root, http)


def _last(route):
    """What takes things away comes last, so that the others find their targets."""
    method, path, _ = route
    return path == "/api/remove", method == "DELETE"


def test_an_awkward_value_in_any_place_of_a_valid_request_is_no_server_error(api, planted):
    variations = Variations(api.description, planted.targets.item)
    chance = random.Random(EFFORT)
    for method, path, operation in sorted(api.routes, key=_last):
        _, body, parameters, _ = planted.calls[operation["operationId"]]
        parameters = ({"id": planted.targets.item} if "{id}" in path else {}) | parameters
        requests = [
            (parameters | {parameter["name"]: value}, body)
            for parameter in operation.get("parameters", [])
            for value in variations.of(parameter["schema"])
        ]
        if content := operation.get("requestBody", {}).get("content", {}).get("application/json"):
            bodies = variations.of(content["schema"], body, is_top=True)
            requests += [(parameters, varied) for varied in bodies]
        for request in requests:
            if chance.random() < EFFORT / 20:
                api.send(method, path, *request)
    api.faults.assert_none()


def test_every_body_stops_at_its_first_wrong_element():
    """A complaint about each would take hundreds of times the request's size in memory."""
    bodies = [
        kind
        for name, module in list(sys.modules.items())
        if name.startswith("findsight.server")
        for title, kind in vars(module).items()
        if title.endswith("Body") and isinstance(kind, type) and "findsight" in kind.__module__
    ]
    assert len(bodies) > 50
    assert [kind for kind in bodies if not issubclass(kind, Terse)] == []


def test_requests_that_schemathesis_generates_are_no_server_error(api, planted):
    schema = schemathesis.openapi.from_dict(api.description)
    chance = random.Random(EFFORT)
    for method, path, operation in sorted(api.routes, key=_last):
        if chance.random() < EFFORT / 4:
            real = planted.calls[operation["operationId"]].parameters
            _try_generated(api, schema[path][method], {"id": planted.targets.item} | real)
    api.faults.assert_none()


def _try_generated(api, operation, real):
    """A generated id nearly always names nothing, so most requests get the real ones."""

    @seed(EFFORT)
    @settings(
        max_examples=2 + EFFORT // 2,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(), st.integers(0, 3))
    def send(case, keeps_generated):
        in_path = dict(case.path_parameters or {})
        if keeps_generated < 3:
            in_path |= {name: real[name] for name in in_path if name in real}
        body = getattr(case.body, "data", case.body)
        body = body if isinstance(body, dict | list | bytes) else None
        api.send(case.method, case.path, dict(case.query or {}) | in_path, body)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="hypothesis|schemathesis")
        send()
