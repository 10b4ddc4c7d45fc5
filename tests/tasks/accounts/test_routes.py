"""Every route of the OpenAPI description, with every role."""

import re

import pytest

from findsight.server.app import create_app
from tests.fronts import client_of
from tests.tasks.accounts.calls import ANYBODY, ARCHIVIST, EDITOR, SIGNED_IN, calls
from tests.tasks.accounts.planting import PRIVATE, SECRET, Targets, unit_with

VIEWERS = {None: ANYBODY, "Gil": SIGNED_IN, "Eve": EDITOR, "Ada": ARCHIVIST}


@pytest.fixture(scope="module")
def routes():
    """What deletes comes last, so that the others find their targets."""
    listed = [
        (operation["operationId"], method.upper(), path)
        for path, methods in create_app().openapi()["paths"].items()
        for method, operation in methods.items()
    ]
    return sorted(listed, key=lambda route: route[1] == "DELETE")


@pytest.fixture(scope="module")
def http(archive):
    with client_of(archive.library, follow_redirects=False) as client:
        yield client


def requests(routes, targets):
    """By the route's name."""
    known, made = calls(targets), {}
    for name, method, path in routes:
        _, body, parameters, _ = known[name]
        in_path = re.findall("{(.*?)}", path)
        made[name] = {
            "method": method,
            "url": path.format_map({"id": targets.item} | parameters),
            "params": {key: value for key, value in parameters.items() if key not in in_path},
            "content" if isinstance(body, bytes) else "json": body,
        }
    return made


def open_targets(archive, label, author):
    """Fresh ones, since a walk renames and deletes them."""
    library, item = archive.library, archive.item
    targets = Targets(
        item=item,
        folder=library.browse.place(item)[-1].id,
        unit=unit_with(library, f"Series {label}", item),
        album=library.albums.create(f"Album {label}", [item, *archive.hidden]).id,
        search=library.searches.save(f"Search {label}", where="has:title").id,
        comment=library.seen_by(author).comments.add(item, PRIVATE).id,
        change=library.edit_many([item], set={"credit": f"By {label}"}).change,
    )
    for collection in (targets.unit, targets.album):
        library.access.publish(collection)
    return targets


def holds(reply, word):
    return word.encode() in (reply.content + str(reply.headers).encode()).lower()


def restricted_state(archive):
    library, secrets = archive.library, archive.secrets
    return (
        [item.fields for item in library.items([*archive.hidden, secrets.unit])],
        library.albums.get(secrets.album),
        library.searches.get(secrets.search),
        library.comments.list(secrets.item),
        library.access.rules().restricted,
    )


def test_every_route_is_known_to_the_walk(routes):
    """A new route needs a line in calls.py."""
    assert sorted(name for name, _, _ in routes) == sorted(calls(Targets(*Targets._fields)))


@pytest.mark.parametrize("viewer", VIEWERS)
def test_each_role_gets_its_routes_and_no_secret(archive, http, routes, viewer):
    rank, library = VIEWERS[viewer], archive.library
    token = viewer and library.accounts.create_token(viewer, "walk").secret
    unknown = [SECRET] * (rank < ARCHIVIST) + [PRIVATE] * (rank < EDITOR)
    before, faults, telling = restricted_state(archive), [], set()

    def status_of(name, request):
        http.cookies.clear()
        reply = http.request(
            **request, headers={"Authorization": f"Bearer {token}"} if token else {}
        )
        faults.extend(f"{name} tells {word}" for word in unknown if holds(reply, word))
        telling.update([name] * holds(reply, SECRET))
        return reply.status_code

    targets = open_targets(archive, rank, viewer if rank >= EDITOR else "Eve")
    known = calls(targets)
    for name, request in requests(routes, targets).items():
        allowed = (200, 202, 204, 303, known[name].status)
        expected = allowed if rank >= known[name].least else [403 if viewer else 401]
        if (status := status_of(name, request)) not in expected:
            faults.append(f"{name} replies {status}")

    # What is restricted must be answered just like what has been deleted.
    gone = library.albums.create("Gone").id
    library.albums.delete(gone)
    missing = requests(routes, Targets(gone, gone, gone, gone, 999_999, 999_999, 999_999))
    for name, request in requests(routes, archive.secrets).items():
        is_telling = ARCHIVIST > rank >= known[name].least and request != missing[name]
        if is_telling and status_of(name, request) != status_of(name, missing[name]):
            faults.append(f"{name} tells that something is restricted")

    assert not faults, "\n".join(faults)
    if rank < ARCHIVIST:
        assert restricted_state(archive) == before
    else:  # so the word was there to be found
        assert {"search", "tree", "fields", "albums", "duplicates", "export", "geotag"} <= telling


@pytest.mark.parametrize("viewer", [None, "Eve"])
def test_no_body_is_read_from_someone_who_lacks_the_role(archive, http, routes, viewer):
    def body(name):
        read.append(name)
        yield b"{"

    token = viewer and archive.library.accounts.create_token(viewer, "bodies").secret
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    known, read, statuses = calls(archive.secrets), [], set()
    http.cookies.clear()
    for name, request in requests(routes, archive.secrets).items():
        if known[name].least > max(VIEWERS[viewer], SIGNED_IN):
            request |= {"json": None, "content": body(name)}
            statuses.add(http.request(**request, headers=headers).status_code)
    assert (read, statuses) == ([], {403 if viewer else 401})


def test_without_accounts_no_route_asks_who_is_there(library, routes):
    with client_of(library) as http:
        for name, request in requests(routes, Targets(*[1] * len(Targets._fields))).items():
            assert http.request(**request).status_code not in (401, 403), name
