"""The nodes of a file: where it is, its pages, and whether it is among the results."""

import os
import sqlite3
from collections import defaultdict

from findsight.catalogue.nodes import create_node, show_file
from findsight.catalogue.values import Source, set_fields
from findsight.core.fields import Fields
from findsight.core.text import readable
from findsight.ingest.entries import Entry, State
from findsight.ingest.identity import File

_DEVELOPED = ("jpeg", "heic")  # what a camera writes beside a RAW file


def place_file(
    db: sqlite3.Connection, earlier: File | None, entry: Entry, content: int, identity: str
) -> int:
    """Put the item `earlier`, or a new one, at the path of `entry`, and return its node."""
    node = earlier.node if earlier else create_node(db, "picture", entry.folder)
    if earlier and earlier.path != entry.path:
        mark_gone(db, node)
        # Should the old path come back, as with a drive, it has to be seen as new.
        db.execute("UPDATE folders SET signature = NULL WHERE node = ?", [earlier.folder])
        if earlier.present:
            db.execute(
                "DELETE FROM entries WHERE folder = ? AND name = ? AND state = ?",
                [earlier.folder, os.fsencode(earlier.path.name), State.READ],
            )
    stem = readable(entry.path.stem).casefold()
    db.execute(
        "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, 1)",
        [node, entry.folder, os.fsencode(entry.path.name), stem, content, identity],
    )
    _set_pictures(db, node, entry.folder, content)
    _show_captures(db, node)
    return node


def set_file_fields(db: sqlite3.Connection, node: int, fields: Fields) -> bool:
    """Returns whether they differ from what the file said before."""
    before: Fields = defaultdict(list)
    for name, value in db.execute(
        "SELECT name, value FROM fields WHERE node = ? AND source = ? ORDER BY id",
        [node, Source.FILE],
    ):
        before[name].append(value)
    if before != fields:
        set_fields(db, node, Source.FILE, fields, drop_others=True)
    return before != fields


def mark_gone(db: sqlite3.Connection, node: int) -> None:
    """The item leaves the results. All else stays, in case the file turns up again."""
    db.execute("UPDATE files SET present = 0 WHERE node = ?", [node])
    _show_captures(db, node)


def drop_pictures(db: sqlite3.Connection, node: int) -> None:
    db.execute("UPDATE nodes SET picture = NULL WHERE id = :id OR parent = :id", {"id": node})
    _show_captures(db, node)


def _set_pictures(db: sqlite3.Connection, node: int, folder: int, content: int) -> None:
    pictures = db.execute(
        "SELECT id, width, height FROM pictures WHERE content = ? ORDER BY position", [content]
    ).fetchall()
    pages = pictures if len(pictures) > 1 else []
    db.execute(
        "UPDATE nodes SET kind = ?, parent = ?, picture = ? WHERE id = ?",
        ["document" if pages else "picture", folder, pictures[0][0], node],
    )
    # Pages past the new end keep their nodes, and with them whatever people wrote.
    db.execute("UPDATE nodes SET picture = NULL WHERE parent = ?", [node])
    existing = dict(db.execute("SELECT position, id FROM nodes WHERE parent = ?", [node]))
    for position, (picture, width, height) in enumerate(pages):
        page = existing.get(position) or create_node(db, "page", node, position)
        db.execute("UPDATE nodes SET picture = ? WHERE id = ?", [picture, page])
        set_file_fields(db, page, {"page": [position + 1], "width": [width], "height": [height]})


def _show_captures(db: sqlite3.Connection, node: int) -> None:
    """Show the present files that share a stem with `node`, but a RAW file and its JPEG as one."""
    namesakes = db.execute(
        """
        SELECT files.node, files.present AND picture NOT NULL,
               json_extract(fields, '$.format[0]'), substr(json_extract(fields, '$.date[0]'), 1, 16)
        FROM files AS own JOIN files USING (folder, stem)
        JOIN nodes ON nodes.id = files.node JOIN contents ON contents.id = files.content
        WHERE own.node = ? ORDER BY files.node
        """,
        [node],
    ).fetchall()
    for file, is_usable, kind, minute in namesakes:
        developed = [
            other
            for other, other_is_usable, other_kind, other_minute in namesakes
            if is_usable and other_is_usable and kind == "raw" and other_kind in _DEVELOPED
            if minute == other_minute or None in (minute, other_minute)
        ]
        db.execute("DELETE FROM links WHERE source = ? AND type = 'manifestation'", [file])
        if developed:
            db.execute(
                "INSERT INTO links VALUES (?, 'manifestation', ?, NULL)", [file, developed[0]]
            )
        show_file(db, file, is_usable and not developed)
