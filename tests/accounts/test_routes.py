"""Every route of the OpenAPI description, with every role."""

import re

import pytest

from findsight.server.app import create_app
from tests.accounts.calls import ANYBODY, ARCHIVIST, EDITOR, SIGNED_IN, calls
from tests.accounts.planting import PRIVATE, SECRET, Targets, client_of, unit_with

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


def walk(http, routes, targets, token=None):
    known = calls(targets)
    for name, method, path in routes:
        call, in_path = known[name], re.findall("{(.*?)}", path)
        http.cookies.clear()
        reply = http.request(
            method,
            path.format(**call.parameters),
            params={n: v for n, v in call.parameters.items() if n not in ("id", *in_path)},
            headers={"Authorization": f"Bearer {token}"} if token else {},
            **{"content" if isinstance(call.body, bytes) else "json": call.body},
        )
        yield name, call, reply


def open_targets(archive, label):
    """Fresh ones, since a walk renames and deletes them."""
    library, item = archive.library, archive.item
    targets = Targets(
        item=item,
        folder=library.browse.place(item)[-1].id,
        unit=unit_with(library, f"Series {label}", item),
        album=library.albums.create(f"Album {label}", [item, *archive.hidden]).id,
        search=library.searches.save(f"Search {label}", where="has:title").id,
        comment=library.comments.add(item, PRIVATE).id,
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
    rank = VIEWERS[viewer]
    token = viewer and archive.library.accounts.create_token(viewer, "walk").secret
    unknown = [SECRET] * (rank < ARCHIVIST) + [PRIVATE] * (rank < EDITOR)
    before, faults, telling = restricted_state(archive), [], set()

    def note(name, call, reply, is_right):
        is_refused = reply.status_code == (403 if viewer else 401)
        if not (is_right if rank >= call.least else is_refused):
            faults.append((name, reply.status_code, reply.text[:200]))
        faults.extend((name, word) for word in unknown if holds(reply, word))
        telling.update([name] * holds(reply, SECRET))

    for name, call, reply in walk(http, routes, open_targets(archive, rank), token):
        note(name, call, reply, reply.status_code < 400 or reply.status_code == call.status)
    if rank < ARCHIVIST:
        missing = walk(http, routes, Targets(*[888_888] * len(Targets._fields)), token)
        for name, call, reply in walk(http, routes, archive.secrets, token):
            # What is restricted is answered like what does not exist.
            note(name, call, reply, reply.status_code == next(missing)[2].status_code)
    else:
        assert {"search", "tree", "fields", "albums", "duplicates", "export", "geotag"} <= telling
    assert faults == []
    assert restricted_state(archive) == before


def test_without_accounts_no_route_asks_who_is_there(library, routes):
    replies = walk(client_of(library), routes, Targets(*[1] * len(Targets._fields)))
    assert [name for name, _, reply in replies if reply.status_code in (401, 403)] == []
