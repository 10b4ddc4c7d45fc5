"""Keeping a restriction on what it was meant for, however that moves.

Triggers in `schema.sql` see to it that whatever leaves a restricted collection stays restricted. A
folder has no identity but its path, so it is followed here. Nor has a file whose node is deleted,
and so its path waits among those of the folders.
"""

import os
import sqlite3

from findsight.core.paths import IN_SUBTREE, digest_of, lineage, subtree
from findsight.store.database import scalar

_COVERING = """
    WITH RECURSIVE line (node) AS (
        SELECT :node UNION SELECT target FROM links WHERE source = :node AND type = 'member'
        UNION SELECT parent FROM line JOIN nodes ON id = node
        UNION SELECT unit FROM line JOIN nodes ON id = node
    )
    SELECT collection FROM line CROSS JOIN restricted USING (node)
"""
_COVERED = """
    WITH RECURSIVE inside (node) AS (
        SELECT node FROM restricted WHERE collection = :id
        UNION SELECT source FROM links WHERE target = :id AND type = 'member'
        UNION SELECT id FROM inside JOIN nodes ON parent = node
        UNION SELECT id FROM inside JOIN nodes ON above = node
    )
    SELECT node FROM inside
"""
_COVER_INNER_ROOTS = f"""
    INSERT OR IGNORE INTO restricted SELECT node, :collection FROM folders CROSS JOIN nodes
    ON id = node WHERE {IN_SUBTREE} AND parent IS NULL
"""
_PLACE = "SELECT folder, path, name FROM files JOIN folders ON folders.node = folder"


def restrictions_on(db: sqlite3.Connection, node: int) -> set[int]:
    """The restricted collections that `node` lies in, or once lay in."""
    return {collection for (collection,) in db.execute(_COVERING, {"node": node})}


def covered_by(db: sqlite3.Connection, collection: int) -> set[int]:
    return {node for (node,) in db.execute(_COVERED, {"id": collection})}


def cover(db: sqlite3.Connection, collection: int, node: int, folder: str | None) -> None:
    """Put `node` under the restriction of `collection`. `folder` is its path, if it is one."""
    db.execute("INSERT OR IGNORE INTO restricted VALUES (?, ?)", [node, collection])
    if folder is not None:
        mark = [collection, digest_of(folder), _inode(folder)]
        db.execute("REPLACE INTO restricted_folders VALUES (?, ?, ?)", mark)
        db.execute(_COVER_INNER_ROOTS, subtree(folder) | {"collection": collection})


def follow_folder(db: sqlite3.Connection, node: int, path: str) -> None:
    """Restrict a new folder that is a restricted one under another name, or has its path.

    One that lies in such a folder may have been added by itself, and then has no parent.
    """
    if scalar(db, "SELECT 1 FROM restricted_folders"):
        known = (
            "SELECT DISTINCT collection FROM restricted_folders WHERE path_hash = ? OR inode = ?"
        )
        for (collection,) in db.execute(known, [digest_of(path), _inode(path)]).fetchall():
            cover(db, collection, node, path)
        if not scalar(db, "SELECT parent FROM nodes WHERE id = ?", [node]):
            for above in lineage(path)[1:]:
                for (collection,) in db.execute(known, [digest_of(above), None]).fetchall():
                    cover(db, collection, node, None)


def remember_file(db: sqlite3.Connection, file: int, *, source: sqlite3.Connection) -> None:
    """Before `db` loses a `file` of the catalogue `source`, note how it is restricted there."""
    if not scalar(source, "SELECT 1 FROM restrictions"):
        return
    folder, *steps = source.execute(f"{_PLACE} WHERE files.node = ?", [file]).fetchone()
    parts = source.execute("SELECT id FROM nodes WHERE id = ?1 OR parent = ?1", [file]).fetchall()
    own = {collection for (part,) in parts for collection in restrictions_on(source, part)}
    path_hash = digest_of(os.fsdecode(os.path.join(*steps)))
    db.executemany(
        "INSERT OR IGNORE INTO restricted_folders VALUES (?, ?, NULL)",
        [(collection, path_hash) for collection in own - restrictions_on(source, folder)],
    )


def follow_file(db: sqlite3.Connection, node: int, path: str) -> None:
    """Restrict a new file that has the path of one that was remembered."""
    if scalar(db, "SELECT 1 FROM restricted_folders"):
        remembered = """
            DELETE FROM restricted_folders WHERE collection IN restrictions AND path_hash = ?
            RETURNING collection
        """
        for (collection,) in db.execute(remembered, [digest_of(path)]).fetchall():
            cover(db, collection, node, None)


def _inode(path: str) -> str | None:
    try:
        stat = os.stat(path)
    except OSError:
        return None
    return f"{stat.st_dev}:{stat.st_ino}" if stat.st_ino else None
