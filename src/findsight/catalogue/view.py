"""The one way to read the catalogue: a snapshot that knows what its viewer may see."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from findsight.catalogue.inheritance import with_heirs
from findsight.catalogue.node_table import Ids, Mask, NodeTable, parse_ids
from findsight.core.errors import NotFoundError
from findsight.store.database import Database, scalar
from findsight.store.previews import PreviewKey


@dataclass(frozen=True)
class View:
    db: sqlite3.Connection
    table: NodeTable
    memo: dict[str, Any] = field(default_factory=dict, compare=False)  # it ends with the view

    @property
    def visible(self) -> Mask:
        """Every mask, count, suggestion and look-up by id starts from this."""
        return self.table.shown

    def sees(self, node: int) -> bool:
        return 0 < node < len(self.visible) and bool(self.visible[node])

    def allows(self, node: int) -> bool:
        """For what is never shown as an item, such as an album or a file that has gone."""
        withheld = self.table.withheld
        return withheld is None or (0 < node < len(withheld) and not withheld[node])

    def require(self, node: int) -> None:
        if not self.sees(node):
            raise NotFoundError(f"there is no item {node}")

    def picture_of(self, node: int) -> int:
        self.require(node)
        if not self.table.picture[node]:
            raise NotFoundError(f"item {node} has no picture")
        return int(self.table.picture[node])

    def moment_of(self, picture: int) -> float | None:
        """When a keyframe is shown."""
        found: float | None = scalar(
            self.db, "SELECT moment FROM keyframes WHERE picture = ?", [picture]
        )
        return found

    def preview_key(self, node: int, moment: float | None = None) -> PreviewKey:
        """For a shot, `moment` picks the nearest of its keyframes."""
        picture = self.picture_of(node)
        if moment is not None:
            nearest = "SELECT picture FROM keyframes WHERE cover = ? ORDER BY abs(moment - ?)"
            picture = scalar(self.db, nearest, [picture, moment]) or picture
        return PreviewKey.of(self.db, picture)

    def ids(self, query: str, parameters: Any = ()) -> Ids:
        """The values of `node` that `query` selects."""
        return parse_ids(scalar(self.db, f"SELECT group_concat(node) FROM ({query})", parameters))

    def with_heirs(self, nodes: Ids, field: str | None = None) -> tuple[Ids, Ids]:
        """`nodes` and those below them that inherit `field`, or all below them without a field.

        Also returns, for each of these, the index in `nodes` that it stems from. A file whose own
        value is overruled by a unit's is among them only as that unit's heir.
        """
        return with_heirs(self.db, self.table, nodes, field)


class Catalogue:
    """Keeps the node table between views, and follows the commits of every process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._table = NodeTable()
        self._refreshing = threading.Lock()

    @contextmanager
    def view(self) -> Iterator[View]:
        with self._database.read() as db:
            yield View(db, self.table_for(db))

    def table_for(self, db: sqlite3.Connection) -> NodeTable:
        """`db` is in a transaction that has not yet read anything."""
        # A snapshot starts at its first read. Under the lock, none is older than the table.
        with self._refreshing:
            table = self._table = self._table.refreshed(db)
        return table
