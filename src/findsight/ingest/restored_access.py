"""A restore takes the catalogue back in time, but not who may see it."""

import json
import sqlite3

from findsight.catalogue.restrictions import covered_by, remember_file
from findsight.store.database import get_setting, scalar, set_setting

_COVER_THE_TOPMOST = """
    INSERT INTO restricted SELECT nodes.id, :collection FROM json_each(:nodes)
    CROSS JOIN nodes ON nodes.id = value
    WHERE ifnull(nodes.parent, 0) NOT IN (SELECT value FROM json_each(:nodes))
"""


def keep_access(db: sqlite3.Connection, live: sqlite3.Connection) -> None:
    """`db` is the backup. A library without accounts, such as a new one, takes those in it."""
    if scalar(live, "SELECT 1 FROM accounts"):
        _keep_accounts(db, live)
        _keep_unpublished(db, live)
    if scalar(live, "SELECT 1 FROM restrictions"):
        _keep_restrictions(db, live)


def _keep_accounts(db: sqlite3.Connection, live: sqlite3.Connection) -> None:
    query = "SELECT collection, key FROM admitted JOIN accounts ON id = account"
    admitted = db.execute(query).fetchall()
    db.execute("DELETE FROM accounts")  # with their credentials and admissions
    _copy(db, live, "accounts", "credentials")
    db.executemany("INSERT INTO admitted SELECT ?, id FROM accounts WHERE key = ?", admitted)


def _keep_unpublished(db: sqlite3.Connection, live: sqlite3.Connection) -> None:
    """What was published only later may have been a draft then, so it takes both to agree."""
    for table, key in (("published", "node"), ("shares", "key")):
        query = f"SELECT {key} FROM {table}"
        withdrawn = set(db.execute(query)).difference(live.execute(query))
        db.executemany(f"DELETE FROM {table} WHERE {key} = ?", withdrawn)
    sizes = live.execute("SELECT is_full, key FROM shares")
    db.executemany("UPDATE shares SET is_full = ? WHERE key = ?", sizes)
    db.execute("DELETE FROM published_fields")
    _copy(db, live, "published_fields")
    set_setting(db, "watermark", get_setting(live, "watermark"))


def _keep_restrictions(db: sqlite3.Connection, live: sqlite3.Connection) -> None:
    """What has come into a restricted collection since the backup counts as having moved out."""
    collections = live.execute("SELECT collection FROM restrictions").fetchall()
    db.executemany("DELETE FROM admitted WHERE collection = ?", collections)
    _copy(db, live, "restrictions", "admitted", "restricted", "restricted_folders")
    for (collection,) in collections:
        exposed = json.dumps(list(covered_by(live, collection) - covered_by(db, collection)))
        db.execute(_COVER_THE_TOPMOST, {"collection": collection, "nodes": exposed})
    files = "SELECT node FROM files"
    for (file,) in set(live.execute(files)).difference(db.execute(files)):
        remember_file(db, file, source=live)


def _copy(db: sqlite3.Connection, live: sqlite3.Connection, *tables: str) -> None:
    for table in tables:
        rows = live.execute(f"SELECT * FROM {table}")
        slots = ", ".join("?" * len(rows.description))
        db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", rows)
