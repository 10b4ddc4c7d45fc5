"""Erasing items, and everything that was derived from them."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from findsight.catalogue.guesses import withdraw_guesses_from
from findsight.catalogue.history.erasing import drop_emptied_changes, erase_history_of
from findsight.catalogue.nodes import delete_file
from findsight.catalogue.restrictions import remember_file
from findsight.catalogue.values import Source, is_edited
from findsight.core.errors import InputError, NotFoundError
from findsight.core.paths import IN_SUBTREE, PathLike, subtree
from findsight.core.reports import RemoveReport
from findsight.ingest.entries import count_unread
from findsight.ingest.files import drop_pictures, follow_copy, mark_gone
from findsight.ingest.garbage import collect_garbage, delete_unshown, drop_deleted_words
from findsight.ingest.saved_examples import erase_saved_examples, looks_leaving
from findsight.ingest.scope import leave_out, locate
from findsight.store.database import get_setting, scalar, set_setting
from findsight.store.folder import Store, open_catalogue
from findsight.store.migrations import migrate

_WITH_PAGES = "(SELECT id FROM nodes WHERE id = :node OR parent = :node)"


class _Erasure(NamedTuple):
    """What the snapshots still have to lose. The setting "erasure" holds it until they have."""

    paths: Sequence[str] = ()
    nodes: Sequence[int] = ()
    looks: Sequence[str] = ()  # in hexadecimal
    pruned: Sequence[int] = ()


def remove(store: Store, paths: Sequence[PathLike]) -> RemoveReport:
    """What people wrote is not derived, so it stays, out of the results, until a prune."""
    with store.job_lock.hold():
        finish_erasure(store)
        with store.catalogue.write() as db:
            located = [locate(db, path) for path in paths]
            nodes = sorted({node for path in located for node in _forget_path(db, path)})
            looks = looks_leaving(db, nodes)
            edited = _erase(db, nodes, looks)
            set_setting(db, "erasure", _Erasure(located, nodes, [look.hex() for look in looks]))
        finish_erasure(store)
    return RemoveReport(len(nodes), edited)


def prune(store: Store) -> RemoveReport:
    """The snapshot before it keeps what has gone, but nothing that was removed on purpose."""
    with store.job_lock.hold():
        finish_erasure(store)
        with store.catalogue.read() as db:
            is_needed = bool(_gone(db))
        if is_needed:
            store.snapshots.take("prune")
        with store.catalogue.write() as db:
            gone = [node for node in _gone(db) if not follow_copy(db, node)]
            if gone and (unread := count_unread(db)):
                raise InputError(
                    f"{unread:,} files are not yet read, and may be the missing ones under other "
                    "names; let `findsight add` finish first"
                )
            edited = sum(is_edited(db, node) for node in gone)
            set_setting(db, "erasure", _Erasure(pruned=_removed(db, gone)))
            _delete(db, gone)
        finish_erasure(store)
    return RemoveReport(len(gone), edited)


def finish_erasure(store: Store) -> None:
    """All that follows the commit of a remove or a prune. After a kill, the next job does it."""
    with store.catalogue.read() as db:
        if (noted := get_setting(db, "erasure")) is None:
            return
    collect_garbage(store, thoroughly=True)
    if any(noted):
        store.snapshots.amend(lambda path: _amend(path, _Erasure(*noted)))
    with store.catalogue.write() as db:
        set_setting(db, "erasure", None)
    store.catalogue.flush_log()


def _amend(path: Path, erasure: _Erasure) -> None:
    with closing(open_catalogue(path)) as snapshot:
        migrate(snapshot)
        with snapshot.write() as db:
            earlier = _forget_earlier(db, erasure.paths, erasure.nodes)
            _erase(db, earlier, set(map(bytes.fromhex, erasure.looks)))
            _delete(db, _removed(db, erasure.pruned))
            set_setting(db, "erasure", None)  # one that was taken meanwhile names the paths
            delete_unshown(db)
            drop_deleted_words(db)


def _forget_earlier(
    db: sqlite3.Connection, paths: Sequence[str], nodes: Sequence[int]
) -> list[int]:
    """The same in a snapshot, where the files may have lain elsewhere, or not yet have come."""
    found = set()
    for path in paths:
        with suppress(NotFoundError):
            found.update(_forget_path(db, path))
    for node in nodes:
        if place := db.execute("SELECT folder, name FROM files WHERE node = ?", [node]).fetchone():
            db.execute("DELETE FROM entries WHERE folder = ? AND name = ?", place)
            db.execute("UPDATE folders SET signature = NULL WHERE node = ?", place[:1])
            found.add(node)
    return sorted(found)


def _erase(db: sqlite3.Connection, nodes: list[int], looks: set[bytes]) -> int:
    """Returns how many had to stay."""
    withdraw_guesses_from(db, nodes)
    erase_saved_examples(db, looks)
    for twin in [twin for node in nodes for twin in _gone(db, like=node)]:
        drop_pictures(db, twin)  # or it would keep the previews that the two shared
    edited = sum(_erase_derived(db, node) for node in nodes)
    _delete_empty_folders(db)
    drop_emptied_changes(db)
    return edited


def _delete(db: sqlite3.Connection, gone: list[int]) -> None:
    withdraw_guesses_from(db, gone)
    for node in gone:
        erase_history_of(db, node)
        delete_file(db, node)
    _delete_empty_folders(db)
    drop_emptied_changes(db)


def _removed(db: sqlite3.Connection, nodes: Sequence[int]) -> list[int]:
    """The files among `nodes` of which only people's work is left."""
    query = """
        SELECT 1 FROM files WHERE node = :node AND NOT present
        AND NOT EXISTS (SELECT 1 FROM fields WHERE node = :node AND source = :file)
    """
    return [node for node in nodes if scalar(db, query, {"node": node, "file": Source.FILE})]


def _forget_path(db: sqlite3.Connection, path: str) -> list[int]:
    """Take `path` out of the scope and the listings, and return the files that lay there."""
    parent, name = map(os.fsencode, os.path.split(path))
    place = subtree(path) | {"parent": parent, "name": name}
    folders = f"SELECT node FROM folders WHERE {IN_SUBTREE}"
    there = (
        f"folder IN ({folders})"
        " OR (folder = (SELECT node FROM folders WHERE path = :parent) AND name = :name)"
    )
    nodes = [node for (node,) in db.execute(f"SELECT node FROM files WHERE {there}", place)]
    db.execute(f"DELETE FROM entries WHERE {there}", place)
    hidden = db.execute(f"UPDATE nodes SET shown = 0 WHERE id IN ({folders})", place).rowcount
    db.execute(
        f"UPDATE folders SET signature = NULL, problem = NULL WHERE {IN_SUBTREE} OR path = :parent",
        place,
    )
    if not (leave_out(db, path) or nodes or hidden):
        raise NotFoundError(f"{path} is not in the library")
    return nodes


def _erase_derived(db: sqlite3.Connection, node: int) -> bool:
    """Returns whether the node had to stay for the sake of someone's edits."""
    mark_gone(db, node)
    erase_history_of(db, node)
    if not is_edited(db, node):
        remember_file(db, node, source=db)
        delete_file(db, node)
        return False
    drop_pictures(db, node)
    key = {"node": node, "file": Source.FILE}
    db.execute(f"DELETE FROM fields WHERE node IN {_WITH_PAGES} AND source <= :file", key)
    return True


def _gone(db: sqlite3.Connection, like: int | None = None) -> list[int]:
    """The files that have gone: all, or those with the same content as the file `like`."""
    query = "SELECT node FROM files WHERE NOT present"
    if like:
        query += f" AND present = 0 AND content = (SELECT content FROM files WHERE node = {like:d})"
    return [node for (node,) in db.execute(query)]


def _delete_empty_folders(db: sqlite3.Connection) -> None:
    while db.execute(
        "DELETE FROM nodes WHERE id IN (SELECT node FROM folders) AND NOT shown"
        " AND NOT EXISTS (SELECT 1 FROM nodes AS child WHERE child.parent = nodes.id)"
    ).rowcount:
        pass
