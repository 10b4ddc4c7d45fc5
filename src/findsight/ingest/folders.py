"""Entering the findings of a walk in the catalogue."""

import json
import os
import sqlite3
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from findsight.catalogue.nodes import create_node
from findsight.catalogue.restrictions import follow_folder
from findsight.ingest.entries import State
from findsight.ingest.files import mark_gone
from findsight.ingest.listing import is_vacant
from findsight.ingest.scope import forget_removed
from findsight.ingest.walk import Finding, Listed, Offline, Place, Vanished
from findsight.media.formats import MEDIA_SUFFIXES, suffix_of
from findsight.media.sidecars import is_sidecar, match_sidecars
from findsight.store.database import scalar

_FOLDERS_FROM = """
    WITH RECURSIVE tree (node) AS (
        SELECT ? UNION ALL
        SELECT id FROM nodes JOIN tree ON parent = tree.node WHERE kind = 'folder'
    )
    SELECT node FROM tree
"""


class _Seen(NamedTuple):
    name: str
    stamp: str
    sidecars: list[str]
    state: State | None = None  # None: it has to be read
    reason: str | None = None


def record(db: sqlite3.Connection, finding: Finding) -> list[int]:
    """Returns the nodes of the files that have gone."""
    match finding:
        case Listed():
            return _record_listing(db, finding)
        case Offline(place, problem):
            folder = _folder_node(db, place)
            db.execute(
                "UPDATE folders SET offline = 1, signature = NULL, problem = iif(node = ?, ?, NULL)"
                f" WHERE node IN ({_FOLDERS_FROM})",
                [folder, problem, folder],
            )
            return []
        case Vanished(path):
            gone = []
            for (folder,) in db.execute(_FOLDERS_FROM, [_find(db, path)]).fetchall():
                db.execute("UPDATE nodes SET shown = 0 WHERE id = ?", [folder])
                db.execute("DELETE FROM entries WHERE folder = ?", [folder])
                _set_listed(db, folder, None, None)
                gone += _keep_only(db, folder, set())
            return gone


def _record_listing(db: sqlite3.Connection, listed: Listed) -> list[int]:
    folder = _folder_node(db, listed.place)
    _set_listed(db, folder, listed.listing.signature, listed.place.joint)
    stamps = dict(db.execute("SELECT name, stamp FROM entries WHERE folder = ?", [folder]))
    listing = listed.listing
    forget_removed(db, listed.place.path, chain(listing.files, listing.folders, listing.broken))
    present = set()
    for seen in _entries_of(listed):
        name = os.fsencode(seen.name)
        before = stamps.pop(name, None)
        if not _is_deleted(listed, seen.name):
            present.add(name)
        if before == seen.stamp:
            continue
        identity = listed.identities[seen.name]
        state = seen.state or (State.NEW if before is None else State.CHANGED)
        db.execute(
            "REPLACE INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [folder, name, seen.stamp, identity, json.dumps(seen.sidecars), state, seen.reason],
        )
    db.executemany(
        "DELETE FROM entries WHERE folder = ? AND name = ?", [(folder, n) for n in stamps]
    )
    return _keep_only(db, folder, present)


def _is_deleted(listed: Listed, name: str) -> bool:
    """Whether `name` is a link to a file that has gone from a drive that is there."""
    if not isinstance(listed.listing.broken.get(name), FileNotFoundError):
        return False
    return not is_vacant(os.path.dirname(os.path.realpath(os.path.join(listed.place.path, name))))


def _entries_of(listed: Listed) -> Iterator[_Seen]:
    files, broken = listed.listing.files, listed.listing.broken
    sidecars = match_sidecars(files)
    for name in listed.identities:
        if error := broken.get(name):
            dangles = name in listed.listing.links and isinstance(error, FileNotFoundError)
            reason = "the link leads nowhere" if dangles else f"{error.strerror}".lower()
            yield _Seen(name, reason, [], State.SKIPPED, reason)
        elif is_sidecar(name):
            continue
        elif any(files[part][3] for part in (name, *sidecars.get(name, []))):
            state = State.SKIPPED if suffix_of(name) in MEDIA_SUFFIXES else State.IGNORED
            reason = "it or its sidecar is only in the cloud; download it to have it read"
            yield _Seen(name, "cloud", [], state, reason)
        else:
            own = sidecars.get(name, [])
            yield _Seen(name, ascii([files[name], *((s, files[s]) for s in own)]), own)


def _keep_only(db: sqlite3.Connection, folder: int, names: set[bytes]) -> list[int]:
    files = db.execute("SELECT node, name FROM files WHERE folder = ? AND present", [folder])
    gone = [node for node, name in files if name not in names]
    for node in gone:
        mark_gone(db, node)
    return gone


def _folder_node(db: sqlite3.Connection, place: Place) -> int:
    parent = _find(db, place.parent) if place.parent else None
    folder = _find(db, place.path)
    if folder is None:
        folder = create_node(db, "folder", parent)
        db.execute(
            "INSERT INTO folders (node, path) VALUES (?, ?)", [folder, os.fsencode(place.path)]
        )
        follow_folder(db, folder, place.path)
    db.execute(
        "UPDATE nodes SET parent = :parent, shown = 1"
        " WHERE id = :folder AND (parent IS NOT :parent OR NOT shown)",
        {"parent": parent, "folder": folder},
    )
    return folder


def _set_listed(
    db: sqlite3.Connection, folder: int, signature: bytes | None, joint: str | None
) -> None:
    db.execute(
        "UPDATE folders SET signature = ?, joint = ?, offline = 0, problem = NULL WHERE node = ?",
        [signature, joint, folder],
    )


def _find(db: sqlite3.Connection, path: str) -> int | None:
    node: int | None = scalar(db, "SELECT node FROM folders WHERE path = ?", [os.fsencode(path)])
    return node
