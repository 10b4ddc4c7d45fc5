"""Erasing items, and everything that was derived from them."""

import os
import sqlite3
from collections.abc import Sequence

from findsight.catalogue.guesses import withdraw_guesses_from
from findsight.catalogue.nodes import delete_file
from findsight.catalogue.values import Source, is_edited
from findsight.core.errors import InputError, NotFoundError
from findsight.core.paths import IN_SUBTREE, PathLike, subtree
from findsight.core.reports import RemoveReport
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.describing import descriptors_of, picture_ids
from findsight.ingest.entries import count_unread
from findsight.ingest.files import drop_pictures, follow_copy, mark_gone
from findsight.ingest.scope import leave_out, locate
from findsight.store.folder import Store
from findsight.store.previews import PICTURE_KEYS, PreviewKey

_DEAD_SHARE = 0.25  # of a segment's rows, from which rewriting it is worth while

_WITH_PAGES = "(SELECT id FROM nodes WHERE id = :node OR parent = :node)"
_UNSHOWN = """NOT EXISTS (
    SELECT 1 FROM nodes
    WHERE picture = ifnull((SELECT cover FROM keyframes WHERE picture = pictures.id), pictures.id)
)"""


def remove(store: Store, paths: Sequence[PathLike]) -> RemoveReport:
    """What people wrote is not derived, so it stays, out of the results, until a prune."""
    removed = edited = 0
    with store.job_lock.hold():
        with store.catalogue.write() as db:
            for path in [locate(db, path) for path in paths]:
                nodes = _forget_path(db, path)
                removed += len(nodes)
                withdraw_guesses_from(db, nodes)
                for twin in [twin for node in nodes for twin in _gone(db, like=node)]:
                    drop_pictures(db, twin)  # or it would keep the previews that the two shared
                edited += sum(_erase_derived(db, node) for node in nodes)
            _delete_empty_folders(db)
        collect_garbage(store, thoroughly=True)
    return RemoveReport(removed, edited)


def prune(store: Store) -> RemoveReport:
    with store.job_lock.hold():
        with store.catalogue.write() as db:
            gone = [node for node in _gone(db) if not follow_copy(db, node)]
            if gone and (unread := count_unread(db)):
                raise InputError(
                    f"{unread:,} files are not yet read, and may be the missing ones under other "
                    "names; let `findsight add` finish first"
                )
            edited = sum(is_edited(db, node) for node in gone)
            withdraw_guesses_from(db, gone)
            for node in gone:
                delete_file(db, node)
            _delete_empty_folders(db)
        collect_garbage(store, thoroughly=True)
    return RemoveReport(len(gone), edited)


def collect_garbage(store: Store, *, thoroughly: bool) -> None:
    """Delete the pictures that no item shows. `thoroughly` leaves no byte of them on disk."""
    with store.catalogue.write() as db:
        orphans = list(map(PreviewKey._make, db.execute(f"{PICTURE_KEYS} WHERE {_UNSHOWN}")))
        db.executemany("UPDATE contents SET fields = NULL WHERE hash = ?", {k[:1] for k in orphans})
        db.execute(f"DELETE FROM pictures WHERE {_UNSHOWN}")
        db.execute(
            "DELETE FROM contents WHERE fields IS NULL"
            " AND NOT EXISTS (SELECT 1 FROM files WHERE content = contents.id)"
            " AND NOT EXISTS (SELECT 1 FROM pictures WHERE content = contents.id)"
        )
        if thoroughly:
            db.execute("INSERT INTO words (words) VALUES ('optimize')")  # drops deleted words
            db.execute("INSERT INTO words_of_comments (words_of_comments) VALUES ('optimize')")
            stored = store.previews.keys() | store.keypoints.keys()
            orphans = list(stored.difference(db.execute(PICTURE_KEYS)))
    store.previews.delete(orphans)
    store.keypoints.delete(orphans)
    if orphans or thoroughly:
        store.playback.clear()
    layouts = [descriptor.layout(MODEL_ID) for descriptor in descriptors_of(store)]
    living = picture_ids(store)
    for layout in layouts:
        store.columns.compact(layout, living, tolerated=0 if thoroughly else _DEAD_SHARE)
    store.columns.keep_only(layouts)
    if thoroughly:
        store.catalogue.flush_log()
        store.previews.database.flush_log()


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
    if not is_edited(db, node):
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
