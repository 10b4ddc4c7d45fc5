"""`library.access`: what is restricted, and what guests see."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from findsight.catalogue.filters import field_names, not_among
from findsight.catalogue.restrictions import cover
from findsight.catalogue.scopes import note_change_of_access
from findsight.catalogue.view import View
from findsight.core.accounts import Collection, Restriction, Rules
from findsight.core.errors import InputError, LimitError, NotFoundError
from findsight.core.fields import canonical
from findsight.core.text import readable
from findsight.store.database import get_setting, scalar, set_setting
from findsight.store.guests import ALWAYS_PUBLIC
from findsight.tasks.accounts.accounts import AnyAccount, find_account
from findsight.tasks.accounts.collections import (
    AnyCollection,
    collection_of,
    collections_named,
    find_collection,
)
from findsight.tasks.workspace import Workspace

MAX_WATERMARK_CHARACTERS = 80

_OFFERED = 12  # of each kind
_ADMITTED = "SELECT name FROM admitted JOIN accounts ON id = account WHERE collection = ?"
# What a restriction covers only because it once lay in the collection.
_MOVED_OUT = """
    WITH RECURSIVE inside (node) AS (
        SELECT :id
        UNION SELECT node FROM restricted JOIN folders USING (node) WHERE collection = :id
        UNION SELECT source FROM links WHERE target = :id AND type = 'member'
        UNION SELECT id FROM inside JOIN nodes ON parent = node
        UNION SELECT id FROM inside JOIN nodes ON above = node
    )
    SELECT count(*) FROM restricted CROSS JOIN nodes ON id = node
    WHERE collection = :id AND node != :id AND node NOT IN inside
"""


class Access:
    """A collection is a folder, a unit or an album, with all below it. One item will do, too.

    Each verb returns the rules as they then are. They apply at once, in every process.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._catalogue = workspace.catalogue
        self._database = workspace.store.catalogue

    def rules(self) -> Rules:
        """What is restricted, and what guests see."""
        with self._catalogue.view() as view:
            public = {name for (name,) in view.db.execute("SELECT name FROM published_fields")}
            hidden = [n for n in field_names(view) if n not in public and n not in ALWAYS_PUBLIC]
            return Rules(
                restricted=[_restriction(view, id) for id in _restricted(view.db)],
                published=[collection_of(view, id) for id in _published(view.db)],
                fields=sorted(public),
                unpublished_fields=hidden,
                watermark=get_setting(view.db, "watermark"),
            )

    def collections(self, name: str = "") -> list[Collection]:
        """Find some albums, units and folders whose names hold `name`, to choose from."""
        with self._catalogue.view() as view:
            return collections_named(view, name, _OFFERED)

    def restrict(self, collection: AnyCollection, to: Iterable[AnyAccount] | str = ()) -> Rules:
        """Keep a collection from all but archivists and the accounts `to`, even if published.

        Whatever leaves it stays restricted. Calling this again replaces the accounts.
        """
        found = self._find(collection, following=True)
        with self._changing() as db:
            accounts = {find_account(db, one).id for one in ([to] if isinstance(to, str) else to)}
            db.execute("INSERT OR IGNORE INTO restrictions VALUES (?)", [found.id])
            cover(db, found.id, found.id, found.path)
            db.execute("DELETE FROM admitted WHERE collection = ?", [found.id])
            db.executemany("INSERT INTO admitted VALUES (?, ?)", [(found.id, a) for a in accounts])
        return self.rules()

    def unrestrict(self, collection: AnyCollection) -> Rules:
        """Lift a collection's restriction, also from what has moved out of it."""
        found = self._find(collection, following=True)
        with self._changing() as db:
            _require_restricted(db, found)
            db.execute("DELETE FROM restrictions WHERE collection = ?", [found.id])
        return self.rules()

    def release(self, collection: AnyCollection) -> Rules:
        """Lift a restriction from the items that have moved out of its collection."""
        found = self._find(collection, following=True)
        with self._changing() as db:
            _require_restricted(db, found)
            db.execute(
                "DELETE FROM restricted WHERE collection = ?1 AND node != ?1"
                " AND node NOT IN (SELECT node FROM folders)",
                [found.id],
            )
        return self.rules()

    def publish(self, collection: AnyCollection) -> Rules:
        """Show guests what is in a collection, now and later, unless that is restricted."""
        found = self._find(collection)
        path = os.fsencode(found.path or "")
        start = len(path) - len(os.path.basename(path)) + 1 if path else None
        with self._changing() as db:
            row = "SELECT id, ? FROM nodes WHERE id = ?"
            db.execute(f"REPLACE INTO published {row}", [start, found.id])
        return self.rules()

    def unpublish(self, collection: AnyCollection) -> Rules:
        """Stop showing a collection to guests."""
        found = self._find(collection)
        with self._changing() as db:
            if not db.execute("DELETE FROM published WHERE node = ?", [found.id]).rowcount:
                raise NotFoundError(f"{found.name} is not itself published")
        return self.rules()

    def publish_fields(self, names: Iterable[str] | str) -> Rules:
        """Make these the only fields that guests can see, search, sort by and count."""
        wanted = {canonical(name) for name in ([names] if isinstance(names, str) else names)}
        rules = self.rules()
        known = [*rules.fields, *rules.unpublished_fields, *ALWAYS_PUBLIC]
        for unknown in sorted(wanted.difference(known)):
            raise InputError(not_among(unknown, known, "field"))
        with self._changing() as db:
            db.execute("DELETE FROM published_fields")
            listed = json.dumps(list(wanted.difference(ALWAYS_PUBLIC)))
            db.execute("INSERT INTO published_fields SELECT value FROM json_each(?)", [listed])
        return self.rules()

    def watermark(self, text: str | None) -> Rules:
        """Write `text` across the previews that guests get. None or "" stops that."""
        text = " ".join(readable(text or "").replace("\0", "").split())
        if len(text) > MAX_WATERMARK_CHARACTERS:
            raise LimitError(f"a watermark can have at most {MAX_WATERMARK_CHARACTERS} characters")
        with self._changing() as db:
            set_setting(db, "watermark", text or None)
        return self.rules()

    def _find(self, collection: AnyCollection, *, following: bool = False) -> Collection:
        """When `following`, a renamed folder stands for the one that was restricted."""
        with self._catalogue.view() as view:
            found = find_collection(view, collection, _restricted(view.db) + _published(view.db))
            if following and found.path and found.id not in _restricted(view.db):
                query = "SELECT collection FROM restricted WHERE node = ?"
                for (earlier,) in view.db.execute(query, [found.id]):
                    if not view.sees(earlier):
                        return collection_of(view, earlier)
            return found

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._database.write() as db:
            yield db
            note_change_of_access(db)


def _restricted(db: sqlite3.Connection) -> list[int]:
    return [id for (id,) in db.execute("SELECT collection FROM restrictions")]


def _published(db: sqlite3.Connection) -> list[int]:
    return [id for (id,) in db.execute("SELECT node FROM published")]


def _require_restricted(db: sqlite3.Connection, collection: Collection) -> None:
    if collection.id not in _restricted(db):
        raise NotFoundError(f"{collection.name} is not itself restricted")


def _restriction(view: View, id: int) -> Restriction:
    # A folder that was renamed goes by its latest name.
    latest = "SELECT max(node) FROM restricted JOIN folders USING (node) WHERE collection = ?"
    current = collection_of(view, id if view.sees(id) else scalar(view.db, latest, [id]) or id)
    accounts = sorted(name for (name,) in view.db.execute(_ADMITTED, [id]))
    moved_out = scalar(view.db, _MOVED_OUT, {"id": id})
    return Restriction(id, current.kind, current.name, current.path, accounts, moved_out)
