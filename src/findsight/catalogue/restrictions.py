"""Keeping a restriction on what it was meant for, however that moves.

Triggers in `schema.sql` see to it that whatever leaves a restricted collection stays restricted. A
folder has no identity but its path, so it is followed here.
"""

import os
import sqlite3

from findsight.core.paths import digest_of
from findsight.store.database import scalar

_COVERING = """
    WITH RECURSIVE line (node) AS (
        SELECT :node UNION SELECT target FROM links WHERE source = :node AND type = 'member'
        UNION SELECT parent FROM line JOIN nodes ON id = node
        UNION SELECT unit FROM line JOIN nodes ON id = node
    )
    SELECT 1 FROM line CROSS JOIN restricted USING (node)
"""


def is_restricted(db: sqlite3.Connection, node: int) -> bool:
    return bool(scalar(db, _COVERING, {"node": node}))


def cover(db: sqlite3.Connection, collection: int, node: int, folder: str | None) -> None:
    """Put `node` under the restriction of `collection`. `folder` is its path, if it is one."""
    db.execute("INSERT OR IGNORE INTO restricted VALUES (?, ?)", [node, collection])
    if folder is not None:
        mark = [collection, digest_of(folder), _inode(folder)]
        db.execute("REPLACE INTO restricted_folders VALUES (?, ?, ?)", mark)


def follow_folder(db: sqlite3.Connection, node: int, path: str) -> None:
    """Restrict a new folder that is a restricted one under another name, or has its path."""
    if scalar(db, "SELECT 1 FROM restricted_folders"):
        known = (
            "SELECT DISTINCT collection FROM restricted_folders WHERE path_hash = ? OR inode = ?"
        )
        for (collection,) in db.execute(known, [digest_of(path), _inode(path)]).fetchall():
            cover(db, collection, node, path)


def _inode(path: str) -> str | None:
    try:
        stat = os.stat(path)
    except OSError:
        return None
    return f"{stat.st_dev}:{stat.st_ino}" if stat.st_ino else None
