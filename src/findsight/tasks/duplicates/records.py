"""What searches for copies have found. All of it is derived, and goes with its pictures."""

import hashlib
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids, parse_ids
from findsight.store.database import get_setting, set_setting

VERSION = 1  # of the method; raise it, and all is compared again


class Member(NamedTuple):
    picture: int
    hub: int
    pose: NDArray[Any]  # to the hub
    content: float  # the share of it that is no border
    retoned: bool  # against the hub


def prepare(db: sqlite3.Connection) -> None:
    """Forget what another version of the method has found."""
    if not _is_prepared(db):
        db.execute("DELETE FROM verdicts")
        db.execute("DELETE FROM copies")
        set_setting(db, "copies", {"version": VERSION, "of": None})


def is_current(db: sqlite3.Connection, pictures: Ids) -> bool:
    """Whether the last search was among just these pictures."""
    return len(pictures) < 2 or get_setting(db, "copies") == _stamp(pictures)


def save_verdicts(db: sqlite3.Connection, rows: Iterable[tuple[int, int, bytes | None]]) -> None:
    db.executemany(
        "REPLACE INTO verdicts SELECT a.id, b.id, ?3 FROM pictures a, pictures b"
        " WHERE a.id = ?1 AND b.id = ?2",  # either may have been removed meanwhile
        rows,
    )


def save_copies(db: sqlite3.Connection, pictures: Ids, members: Iterable[Member]) -> None:
    rows = ((p, hub, pose.astype("<f8").tobytes(), *rest) for p, hub, pose, *rest in members)
    db.execute("DELETE FROM copies")
    db.executemany("INSERT INTO copies SELECT id, ?2, ?3, ?4, ?5 FROM pictures WHERE id = ?1", rows)
    set_setting(db, "copies", _stamp(pictures))


def hubs_of(db: sqlite3.Connection, pictures: Ids) -> Ids:
    """For each picture the hub of its family, which is itself where it has no copy."""
    hubs = np.arange(pictures.max(initial=0) + 1)
    if _is_prepared(db):
        query = "SELECT group_concat(picture), group_concat(hub) FROM copies WHERE picture < ?"
        members, theirs = map(parse_ids, db.execute(query, [len(hubs)]).fetchone())
        hubs[members] = theirs
    return hubs[pictures]


def member(db: sqlite3.Connection, picture: int) -> Member:
    query = "SELECT hub, pose, content, retoned FROM copies WHERE picture = ?"
    if _is_prepared(db) and (row := db.execute(query, [picture]).fetchone()):
        hub, pose, content, retoned = row
        return Member(
            picture, hub, np.frombuffer(pose, "<f8").reshape(3, 3), content, bool(retoned)
        )
    return Member(picture, picture, np.eye(3), 1, False)


def _is_prepared(db: sqlite3.Connection) -> bool:
    return bool(get_setting(db, "copies", {}).get("version") == VERSION)


def _stamp(pictures: Ids) -> dict[str, Any]:
    return {"version": VERSION, "of": hashlib.sha256(pictures.tobytes()).hexdigest()}
