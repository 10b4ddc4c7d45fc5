"""Putting a backup in the place of the catalogue, and fitting it to what else the library has."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from findsight.catalogue.nodes import LEAF_KINDS
from findsight.core.paths import PathLike, checked
from findsight.ingest.checking import damage_in, queue_lost_previews
from findsight.ingest.describing import layouts_of
from findsight.ingest.removal import finish_erasure
from findsight.ingest.restored_access import keep_access
from findsight.store.backups import unpacked
from findsight.store.database import DamagedError, get_setting, scalar, set_setting
from findsight.store.folder import Store
from findsight.store.previews import PICTURE_KEYS

_OF_THIS_COMPUTER = ("model_folder", "models", "removals")
_STALE = ("described", "copies", "progress", "notice", "erasure")
_PICTURE_COLUMNS = """
    SELECT name, "from" FROM main.sqlite_schema, pragma_foreign_key_list(name)
    WHERE type = 'table' AND "table" = 'pictures'
    UNION VALUES ('pictures', 'id'), ('keyframes', 'cover')
"""
# Running processes read all nodes again when the count of removals is not the one that they know.
_NEW_ERA = 1 << 32


@dataclass(frozen=True)
class RestoreReport:
    items: int
    unread: int  # files whose previews this library lacks; `add` makes them
    snapshot: str  # of what was replaced


def restore(store: Store, source: PathLike) -> RestoreReport:
    """`source` is a file, or the name of one of the library's snapshots."""
    own = {snapshot.name: snapshot.path for snapshot in store.snapshots.list()}
    path = own.get(str(source)) or Path(checked(source))
    with store.job_lock.hold():
        if not store.has_lost_catalogue():
            with suppress(DamagedError):  # which is what a restore is for
                finish_erasure(store)
        return _replace_catalogue(store, path)


def _replace_catalogue(store: Store, path: Path) -> RestoreReport:
    with unpacked(store, path) as staged:
        is_lost = store.has_lost_catalogue()
        is_sound = damage_in(store.catalogue) is None and not is_lost
        with staged.write() as db:
            if is_sound:
                with store.catalogue.read() as live:
                    _fit_to(db, live)
                    keep_access(db, live)
            set_setting(db, "removals", get_setting(db, "removals") + _NEW_ERA)
            db.execute(f"DELETE FROM settings WHERE name IN {_STALE}")
            items = scalar(db, f"SELECT count(*) FROM nodes WHERE shown AND kind IN {LEAF_KINDS}")
        unread = queue_lost_previews(store, staged)
        snapshot = store.snapshots.take("restore" if is_sound else "damaged")
        try:
            store.catalogue.replace_with(staged)
        except DamagedError:  # so badly that SQLite will not even write over it
            store.catalogue.discard()
            store.catalogue.replace_with(staged)
        if not is_sound:  # the backup's own segments are good wherever their checksums hold
            for layout in layouts_of(store):
                store.columns.drop_damaged(layout)
        store.catalogue.flush_log()
    return RestoreReport(items, unread, snapshot.name)


def _fit_to(db: sqlite3.Connection, live: sqlite3.Connection) -> None:
    """The library keeps its descriptor columns, and never gives out an id a second time."""
    _renumber_pictures(db, live)
    db.execute("DELETE FROM segments")
    db.executemany(
        "INSERT INTO segments VALUES (?, ?, ?, ?, ?)", live.execute("SELECT * FROM segments")
    )
    last_ids = dict(db.execute("SELECT name, seq FROM sqlite_sequence"))
    last_ids["pictures"] = scalar(db, "SELECT ifnull(max(id), 0) FROM pictures")
    for table, last in live.execute("SELECT name, seq FROM sqlite_sequence"):
        last_ids[table] = max(last, last_ids.get(table, 0))
    db.execute("DELETE FROM sqlite_sequence")
    db.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last_ids.items())
    for name in _OF_THIS_COMPUTER:
        set_setting(db, name, get_setting(live, name))


def _renumber_pictures(db: sqlite3.Connection, live: sqlite3.Connection) -> None:
    """Give each picture the id under which the columns know its content, or one they never had."""
    pictures = PICTURE_KEYS.replace("SELECT", "SELECT pictures.id,")
    last = scalar(live, "SELECT seq FROM sqlite_sequence WHERE name = 'pictures'") or 0
    unused = max(last, scalar(db, "SELECT ifnull(max(id), 0) FROM pictures"))
    db.execute("CREATE TEMP TABLE renumbered (was INTEGER PRIMARY KEY, now INTEGER NOT NULL)")
    moves = []
    for old, digest, position in db.execute(pictures):
        known = live.execute(f"{pictures} WHERE hash = ? AND position = ?", [digest, position])
        if row := known.fetchone():
            new = row[0]
        elif old <= last:
            new = unused = unused + 1
        else:
            new = old
        if new != old:
            moves.append((old, new))
    db.executemany("INSERT INTO renumbered VALUES (?, ?)", moves)
    if moves:
        db.execute("PRAGMA defer_foreign_keys = ON")
        db.execute("DELETE FROM verdicts")  # they hold ids in other forms, and are found again
        db.execute("DELETE FROM copies")
        for table, column in db.execute(_PICTURE_COLUMNS).fetchall():
            # By way of negative ids, since two pictures may have to swap.
            db.execute(f"UPDATE {table} SET {column} = -now FROM renumbered WHERE {column} = was")
            db.execute(f"UPDATE {table} SET {column} = -{column} WHERE {column} < 0")
    db.execute("DROP TABLE renumbered")
