"""The nodes of a file: where it is, its pages, and whether it is among the results."""

import os
import sqlite3
from collections import defaultdict
from itertools import permutations

from findsight.catalogue.nodes import create_node, delete_file, show_file
from findsight.catalogue.values import Source, is_edited, set_fields
from findsight.core.fields import Fields
from findsight.core.paths import digest_of
from findsight.core.text import readable
from findsight.ingest.entries import Entry, State
from findsight.ingest.identity import File, file_of, successor_of

_DEVELOPED = ("jpeg", "heic")  # what a camera writes beside a RAW file


def place_file(
    db: sqlite3.Connection, earlier: File | None, entry: Entry, content: int, identity: str
) -> int:
    """Put the item `earlier`, or a new one, at the path of `entry`, and return its node."""
    node = earlier.node if earlier else create_node(db, "picture", entry.folder)
    home = None
    if earlier and earlier.path != entry.path:
        mark_gone(db, node)
        if earlier.present:
            _vacate(db, earlier)
            home = None if earlier.path.exists() else digest_of(earlier.path)
    stem = readable(entry.path.stem).casefold()
    db.execute(
        "INSERT INTO files VALUES (:node, :folder, :name, :stem, :content, :identity, 1, :home)"
        " ON CONFLICT (node) DO UPDATE SET (folder, name, stem, content, identity, present, home)"
        " = (:folder, :name, :stem, :content, :identity, 1, ifnull(:home, nullif(home, :here)))",
        {
            "node": node,
            "folder": entry.folder,
            "name": os.fsencode(entry.path.name),
            "stem": stem,
            "content": content,
            "identity": identity,
            "home": home,
            "here": digest_of(entry.path),
        },
    )
    _set_pictures(db, node, entry.folder, content)
    _show_captures(db, node)
    return node


def set_file_fields(db: sqlite3.Connection, node: int, fields: Fields) -> bool:
    """Returns whether they differ from what the file said before."""
    before = _file_fields(db, node)
    if before != fields:
        set_fields(db, node, Source.FILE, fields, drop_others=True)
    return before != fields


def follow_copy(db: sqlite3.Connection, node: int) -> bool:
    """Move the gone item `node` to a copy that was indexed before the original was deleted."""
    gone = file_of(db, node)
    if (copy := successor_of(db, gone)) is None:
        return False
    fields = _file_fields(db, copy.node)
    delete_file(db, copy.node)
    place_file(db, gone, Entry(0, copy.folder, copy.path, []), copy.content, copy.identity)
    set_file_fields(db, node, fields)
    return True


def mark_gone(db: sqlite3.Connection, node: int) -> None:
    """The item leaves the results. All else stays, in case the file turns up again."""
    db.execute("UPDATE files SET present = 0 WHERE node = ?", [node])
    _show_captures(db, node)


def drop_pictures(db: sqlite3.Connection, node: int) -> None:
    db.execute("UPDATE nodes SET picture = NULL WHERE id = :id OR parent = :id", {"id": node})
    _show_captures(db, node)


def _vacate(db: sqlite3.Connection, file: File) -> None:
    """Whatever is at the old path of `file`, now or when its drive returns, is another item."""
    db.execute("UPDATE folders SET signature = NULL WHERE node = ?", [file.folder])
    action = (
        f"UPDATE entries SET state = '{State.NEW}'" if file.path.exists() else "DELETE FROM entries"
    )
    db.execute(
        f"{action} WHERE folder = ? AND name = ? AND state = ?",
        [file.folder, os.fsencode(file.path.name), State.READ],
    )


def _file_fields(db: sqlite3.Connection, node: int) -> Fields:
    fields: Fields = defaultdict(list)
    for name, value in db.execute(
        "SELECT name, value FROM fields WHERE node = ? AND source = ? ORDER BY id",
        [node, Source.FILE],
    ):
        fields[name].append(value)
    return fields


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
    usable = [(file, kind, minute) for file, is_usable, kind, minute in namesakes if is_usable]
    behind = {}  # the file that each hidden one is a manifestation of
    for (raw, kind, minute), (jpeg, jpeg_kind, jpeg_minute) in permutations(usable, 2):
        is_one_capture = minute == jpeg_minute or None in (minute, jpeg_minute)
        if kind == "raw" and jpeg_kind in _DEVELOPED and is_one_capture and raw not in behind:
            # What someone has written about is never hidden.
            if not is_edited(db, raw):
                behind[raw] = jpeg
            elif not is_edited(db, jpeg):
                behind[jpeg] = raw
    for file, is_usable, _, _ in namesakes:
        db.execute("DELETE FROM links WHERE source = ? AND type = 'manifestation'", [file])
        if file in behind:
            db.execute(
                "INSERT INTO links VALUES (?, 'manifestation', ?, NULL)", [file, behind[file]]
            )
        show_file(db, file, is_usable and file not in behind)
