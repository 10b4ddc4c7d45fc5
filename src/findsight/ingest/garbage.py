"""Deleting the pictures, previews and rows that no item needs any more."""

import json
import sqlite3
from functools import partial

from findsight.core.threads import map_ahead
from findsight.ingest.describing import layouts_of, picture_ids
from findsight.store.folder import Store
from findsight.store.previews import PICTURE_KEYS, PreviewKey

_DEAD_SHARE = 0.25  # of a segment's rows, from which rewriting it is worth while

_UNSHOWN = """NOT EXISTS (
    SELECT 1 FROM nodes
    WHERE picture = ifnull((SELECT cover FROM keyframes WHERE picture = pictures.id), pictures.id)
)"""


def collect_garbage(store: Store, *, thoroughly: bool) -> None:
    """Delete the pictures that no item shows. `thoroughly` leaves no byte of them on disk."""
    with store.catalogue.write() as db:
        orphans = delete_unshown(db)
        if thoroughly:
            drop_deleted_words(db)
            stored = store.previews.keys() | store.keypoints.keys()
            stored.difference_update(db.execute(PICTURE_KEYS))
            orphans = list(map(PreviewKey._make, stored))
    store.previews.delete(orphans)
    store.keypoints.delete(orphans)
    if orphans or thoroughly:
        store.playback.clear()
    layouts = layouts_of(store)
    living = picture_ids(store)
    tolerated = 0 if thoroughly else _DEAD_SHARE
    # Side by side, so that one column is encoded while another waits for the disk.
    list(map_ahead(partial(store.columns.compact, living=living, tolerated=tolerated), layouts))
    store.columns.keep_only(layouts)
    if thoroughly:
        store.catalogue.flush_log()
        store.previews.database.flush_log()


def delete_unshown(db: sqlite3.Connection) -> list[PreviewKey]:
    # Merging two indexes is several times quicker than asking of each picture who shows it.
    unused = "SELECT id FROM pictures EXCEPT SELECT picture FROM nodes ORDER BY 1"
    listed = [json.dumps([picture for (picture,) in db.execute(unused)])]
    unshown = f"pictures.id IN (SELECT value FROM json_each(?)) AND {_UNSHOWN}"
    orphans = list(map(PreviewKey._make, db.execute(f"{PICTURE_KEYS} WHERE {unshown}", listed)))
    db.executemany("UPDATE contents SET fields = NULL WHERE hash = ?", {k[:1] for k in orphans})
    db.execute(f"DELETE FROM pictures WHERE {unshown}", listed)
    db.execute(
        "DELETE FROM contents WHERE fields IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM files WHERE content = contents.id)"
        " AND NOT EXISTS (SELECT 1 FROM pictures WHERE content = contents.id)"
    )
    return orphans


def drop_deleted_words(db: sqlite3.Connection) -> None:
    for index in ("words", "words_of_comments"):
        db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
