"""`library.shares`: links with which IIIF viewers on other sites open one collection.

They stay out of the history, so that no undo brings a revoked link back.
"""

from __future__ import annotations

import builtins
import secrets
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace

from findsight.catalogue.albums import album_names
from findsight.catalogue.namesakes import as_shown
from findsight.catalogue.node_table import NodeTable
from findsight.catalogue.scopes import note_change_of_access
from findsight.catalogue.view import Catalogue, View
from findsight.core.errors import NotFoundError
from findsight.interchange.iiif.serving import Iiif
from findsight.store.database import Database
from findsight.tasks.accounts.collections import AnyCollection, collection_of, find_collection
from findsight.tasks.workspace import Workspace

PUBLIC = "public"  # the key to what is published to guests anyway


@dataclass(frozen=True)
class Share:
    id: int  # of the album, unit, folder or item
    name: str
    path: str  # of its manifest on the server, with the secret key in it
    full: bool  # full size and whole descriptions, or else the previews and fields of guests


class Shares:
    """Whoever has a link sees that collection, less what is restricted."""

    def __init__(self, workspace: Workspace, as_guest: Callable[[int | None], Workspace]) -> None:
        self._workspace = workspace
        self._catalogue = workspace.catalogue
        self._database = workspace.store.catalogue
        self._as_guest = as_guest

    def list(self) -> builtins.list[Share]:
        """All links, with their addresses."""
        with self._catalogue.view() as view:
            return [_share(view, *row) for row in view.db.execute("SELECT * FROM shares")]

    def create(self, collection: AnyCollection, *, full: bool | None = None) -> Share:
        """Make a link, or keep the one there is. A new one is `full` unless there are accounts."""
        id = self._find(collection)
        with self._database.write() as db:
            db.execute(
                "INSERT INTO shares"
                " VALUES (:id, :key, ifnull(:full, NOT EXISTS (SELECT 1 FROM accounts)))"
                " ON CONFLICT (node) DO UPDATE SET is_full = ifnull(:full, is_full)",
                {"id": id, "key": secrets.token_hex(16), "full": full},
            )
            note_change_of_access(db)
        return next(share for share in self.list() if share.id == id)

    def revoke(self, collection: AnyCollection) -> None:
        """Revoke a collection's link, which stops working at once."""
        id = self._find(collection)
        with self._database.write() as db:
            if not db.execute("DELETE FROM shares WHERE node = ?", [id]).rowcount:
                raise NotFoundError(f"#{id} has no share link")

    def open(self, key: str) -> Iiif:
        """What the link with this key shows."""
        if key == PUBLIC:
            return Iiif(self._as_guest(None))
        with self._database.read() as db:
            query = "SELECT node, is_full FROM shares WHERE key = ?"
            if not (row := key.isascii() and db.execute(query, [key]).fetchone()):
                raise NotFoundError("this link was revoked, or never existed")
            node, is_full = row
            names = as_shown({id: name for id, name in album_names(db).items() if id == node})
        guest = self._as_guest(node)
        if not is_full:
            return Iiif(guest, names)
        return Iiif(replace(self._workspace, catalogue=_InFull(self._database, guest.catalogue)))

    def _find(self, collection: AnyCollection) -> int:
        with self._catalogue.view() as view:
            shared = [node for (node,) in view.db.execute("SELECT node FROM shares")]
            return find_collection(view, collection, shared).id


class _InFull(Catalogue):
    """The nodes that a guest's catalogue shows, read from a database that hides nothing of them."""

    def __init__(self, database: Database, guest: Catalogue) -> None:
        super().__init__(database)
        self._guest = guest

    def table_for(self, db: sqlite3.Connection) -> NodeTable:
        return self._guest.table_for(db)


def _share(view: View, id: int, key: str, is_full: int) -> Share:
    path = f"/api/iiif/{key}/{id}/manifest.json"
    return Share(id, collection_of(view, id).name, path, bool(is_full))
