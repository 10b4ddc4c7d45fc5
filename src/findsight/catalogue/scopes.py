"""The catalogue as one account may see it. This is the only place that decides.

A viewer from whom something is withheld gets a node table of their own, in which it is not shown.
That table has its own `memo`, so nothing that was worked out for another viewer is found there.
Only what SQL gives, before any mask, is shared: among guests, and among all others.
"""

import sqlite3
import threading
from dataclasses import dataclass, replace

import numpy as np

from findsight.catalogue.lineage import Lineage
from findsight.catalogue.memo import memo_beside, once
from findsight.catalogue.node_table import Mask, NodeTable
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.timeline import wholes
from findsight.catalogue.view import Catalogue, View
from findsight.core.accounts import Account
from findsight.store.database import Database, get_setting
from findsight.store.guests import is_for_guests

_KEPT_TABLES = 16

_CLOSED = """
    SELECT collection FROM restrictions
    EXCEPT SELECT collection FROM admitted WHERE account = ? ORDER BY 1
"""
_COVERED = "SELECT node FROM json_each(?) CROSS JOIN restricted ON collection = value"


@dataclass(frozen=True)
class _Scope:
    """Accounts that have the same one share a table."""

    closed: tuple[int, ...]  # the restricted collections that do not admit them
    is_guest: bool
    shared: int | None  # the collection that a guest sees in place of those published
    is_shadowed: bool  # whether SQL gives only the published fields


class Scopes:
    """Keeps the viewers' tables for as long as the nodes and the rules stay as they are."""

    def __init__(self, whole: Catalogue) -> None:
        self._whole = whole
        self._tables: dict[_Scope, NodeTable] = {}
        self._basis: tuple[NodeTable | None, int] = None, 0
        self._working = threading.Lock()

    def table_for(self, db: sqlite3.Connection, account: Account, shared: int | None) -> NodeTable:
        # Under the lock, snapshots come in their order, so that no table is made twice.
        with self._working:
            whole = self._whole.table_for(db)
            closed = tuple(collection for (collection,) in db.execute(_CLOSED, [account.id]))
            scope = _Scope(closed, account.role == "guest", shared, is_for_guests(db))
            if not (scope.closed or scope.is_guest):
                return whole
            rules = get_setting(db, "access")
            if self._basis[0] is not whole or self._basis[1] != rules:
                self._basis, self._tables = (whole, rules), {}
            table = self._tables.pop(scope, None) or self._narrowed(db, whole, scope)
            self._tables[scope] = table
            if len(self._tables) > _KEPT_TABLES:
                del self._tables[next(iter(self._tables))]
            return table

    def _narrowed(self, db: sqlite3.Connection, whole: NodeTable, scope: _Scope) -> NodeTable:
        view = View(db, whole)
        lineage = once(whole, "lineage", lambda: Lineage(view))
        withheld = lineage.within(view, view.ids(_COVERED, [str(list(scope.closed))]))
        if scope.closed:  # a file's original, cover and player would show a page or shot of it
            withheld = whole.mask_of(wholes(view)[withheld])[wholes(view)]
        if scope.is_guest:
            published = view.ids("SELECT node FROM published")
            offered = published if scope.shared is None else np.array([scope.shared])
            withheld |= ~lineage.within(view, offered)
        # A folder that holds nothing for this viewer would only give its name away.
        is_folder: Mask = np.equal(whole.kind, KINDS.index("folder"))
        withheld |= is_folder & ~lineage.holding(whole.shown & ~withheld & ~is_folder)
        # Guests read other fields, and which ones changes with the rules.
        memo = memo_beside(whole, self._basis[1] if scope.is_shadowed else None)
        return replace(whole, shown=whole.shown & ~withheld, memo=memo, withheld=withheld)


class ScopedCatalogue(Catalogue):
    """For a guest, `database` is the one that hides the unpublished fields."""

    def __init__(
        self, database: Database, scopes: Scopes, account: Account, shared: int | None
    ) -> None:
        super().__init__(database)
        self._scopes, self._account, self._shared = scopes, account, shared

    def table_for(self, db: sqlite3.Connection) -> NodeTable:
        return self._scopes.table_for(db, self._account, self._shared)


def note_change_of_access(db: sqlite3.Connection) -> None:
    """Makes every process work its viewers' tables out again."""
    db.execute("UPDATE settings SET value = value + 1 WHERE name = 'access'")
