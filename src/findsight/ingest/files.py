"""The nodes of a file: where it is, its pages or shots, and whether it is among the results."""

import os
import sqlite3
from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

from findsight.catalogue.history.erasing import erase_history_of
from findsight.catalogue.manifestations import show_work
from findsight.catalogue.nodes import create_node, delete_file, show_file
from findsight.catalogue.restrictions import follow_file
from findsight.catalogue.values import Source, is_edited, set_fields
from findsight.core.dates import parse_date
from findsight.core.fields import Fields
from findsight.core.paths import digest_of
from findsight.core.text import readable
from findsight.ingest.entries import Entry, State
from findsight.ingest.identity import File, file_of, successor_of
from findsight.media.formats import LIVE_SECONDS
from findsight.store.database import scalar

_DEVELOPED = ("jpeg", "heic")  # what a camera writes beside a RAW file
_LIVE_APART = 86_400  # seconds, since only the video's time may be in UTC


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
    follow_file(db, node, str(entry.path))
    show_captures(db, node)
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
    erase_history_of(db, copy.node)
    delete_file(db, copy.node)
    place_file(db, gone, Entry(0, copy.folder, copy.path, []), copy.content, copy.identity)
    set_file_fields(db, node, fields)
    return True


def mark_gone(db: sqlite3.Connection, node: int) -> None:
    """The item leaves the results. All else stays, in case the file turns up again."""
    db.execute("UPDATE files SET present = 0 WHERE node = ?", [node])
    show_captures(db, node)


def drop_pictures(db: sqlite3.Connection, node: int) -> None:
    db.execute("DELETE FROM annotations WHERE file = ?", [node])
    db.execute("UPDATE nodes SET picture = NULL WHERE id = :id OR parent = :id", {"id": node})
    show_captures(db, node)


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
    kind, picture, parts = _make_up(db, content)
    db.execute(
        "UPDATE nodes SET kind = ?, parent = ?, picture = ? WHERE id = ?",
        [kind, folder, picture, node],
    )
    # Parts past the new end keep their nodes, and with them whatever people wrote.
    db.execute("UPDATE nodes SET picture = NULL WHERE parent = ?", [node])
    existing = dict(db.execute("SELECT position, id FROM nodes WHERE parent = ?", [node]))
    kind = "shot" if kind == "video" else "page"
    for position, (picture, width, height) in enumerate(parts):
        part = existing.get(position) or create_node(db, kind, node, position)
        db.execute("UPDATE nodes SET kind = ?, picture = ? WHERE id = ?", [kind, picture, part])
        set_file_fields(db, part, {kind: [position + 1], "width": [width], "height": [height]})


def _make_up(db: sqlite3.Connection, content: int) -> tuple[str, int, list[list[int]]]:
    """The kind of a file, its picture, and the picture, width and height of each of its parts."""
    pictures = db.execute(
        "SELECT id, width, height, end - start FROM pictures LEFT JOIN shots ON cover = id"
        " WHERE content = ? ORDER BY position",
        [content],
    ).fetchall()
    if covers := [row for row in pictures if row[3] is not None]:
        return "video", max(covers, key=lambda row: row[3])[0], [row[:3] for row in covers]
    if len(pictures) > 1:
        return "document", pictures[0][0], [row[:3] for row in pictures]
    lasts = "SELECT json_extract(fields, '$.duration') FROM contents WHERE id = ?"
    return "audio" if scalar(db, lasts, [content]) else "picture", pictures[0][0], []


class _Capture(NamedTuple):
    node: int
    is_usable: bool
    format: str | None
    minute: str | None
    seconds: float | None  # of a video

    def belongs_to(self, still: "_Capture") -> bool:
        """As the RAW file of a JPEG does, or the video of a Live Photo."""
        if still.format not in _DEVELOPED:
            return False
        if self.format == "raw":
            return self.minute == still.minute or None in (self.minute, still.minute)
        if self.format not in ("mov", "mp4") or not 0 < (self.seconds or 0) <= LIVE_SECONDS:
            return False
        own, other = (parse_date(minute or "") for minute in (self.minute, still.minute))
        return not (own and other) or abs(own.start - other.start) <= _LIVE_APART


def show_captures(db: sqlite3.Connection, node: int) -> None:
    """Show the present files that share a stem with `node`, but those of one capture as one."""
    rows = db.execute(
        """
        SELECT files.node, files.present AND picture NOT NULL,
               json_extract(fields, '$.format[0]'),
               substr(json_extract(fields, '$.date[0]'), 1, 16),
               json_extract(fields, '$.duration[0]')
        FROM files AS own JOIN files USING (folder, stem)
        JOIN nodes ON nodes.id = files.node JOIN contents ON contents.id = files.content
        WHERE own.node = ? ORDER BY files.node
        """,
        [node],
    )
    namesakes = list(map(_Capture._make, rows))
    behind: dict[int, int] = {}  # the file that each hidden one is a manifestation of
    for other, still in permutations([file for file in namesakes if file.is_usable], 2):
        if other.node not in behind and other.belongs_to(still):
            # What someone has written about is never hidden.
            if not is_edited(db, other.node):
                behind[other.node] = behind.get(still.node, still.node)
            elif other.format == "raw" and not is_edited(db, still.node):
                behind[still.node] = other.node
    for file, is_usable, *_ in namesakes:
        db.execute("DELETE FROM links WHERE source = ? AND type = 'manifestation'", [file])
        if file in behind:
            db.execute(
                "INSERT INTO links VALUES (?, 'manifestation', ?, NULL)", [file, behind[file]]
            )
        show_file(db, file, is_usable and file not in behind)
    for file, *_ in namesakes:
        show_work(db, file)
