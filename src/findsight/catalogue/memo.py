"""What is worked out from the catalogue once, and what is kept up to date across its commits.

Reading one field of a million nodes takes a second, and indexing commits twice a second. So what
SQL has given is kept as arrays, and only the nodes with a newer revision are read again.
"""

import sqlite3
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import LASTING, Ids, NodeTable, parse_ids
from findsight.core.recent import Recent
from findsight.store.database import scalar

Value = TypeVar("Value")
Columns = tuple[NDArray[Any], ...]

_SHARED = "shared"  # a key of `NodeTable.memo`
_KEPT_BYTES = 256 << 20  # beyond which the entries that were used longest ago make room
_ENTRY_BYTES = 16 << 10  # charged for each, which bounds their number
_CHEAPER_THAN_ALL = 8  # while fewer than one node in so many have changed


class Reading(NamedTuple):
    """What to select from, in place of the tables `nodes` and `fields`."""

    nodes: str = "nodes"
    fields: str = "fields"

    @property
    def is_whole(self) -> bool:
        return self.nodes == "nodes"


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: int = -1
    columns: Columns = ()


def once(table: NodeTable, key: Hashable, make: Callable[[], Value]) -> Value:
    """`make()`, for as long as `table` holds. Threads that ask together share the work."""
    return _made(table.memo, key, make)


def once_for_all(table: NodeTable, key: Hashable, make: Callable[[], Value]) -> Value:
    """As `once`, for what no mask has gone into. Viewers who get the same from SQL share it."""
    return _made(table.memo.setdefault(_SHARED, {}), key, make)


def followed(
    db: sqlite3.Connection, table: NodeTable, key: Hashable, read: Callable[[Reading], Columns]
) -> Columns:
    """What `read` gives for the whole catalogue, in any order. Nobody may write to the arrays.

    They are equally long, and the first holds node ids. What they say of a node must depend only
    on its own row and fields. They may be a commit ahead of `table`, but hold none of its future
    nodes.
    """
    lasting = _lasting(table, "entries", lambda: Recent[_Entry](_KEPT_BYTES // _ENTRY_BYTES))
    entry = lasting.get(key, _Entry)
    with entry.lock:
        if entry.revision < table.revision:
            entry.columns = _brought_up_to_date(db, table, entry, read)
            entry.revision = table.revision
            size = _ENTRY_BYTES + sum(column.nbytes for column in entry.columns)
            lasting.weigh(key, size, _KEPT_BYTES)
        revision, columns = entry.revision, entry.columns
    return columns if revision == table.revision else _only(columns, columns[0] < len(table))


def followed_nodes(
    db: sqlite3.Connection, table: NodeTable, condition: str, parameters: list[Any]
) -> Ids:
    """The nodes with a row of `fields` that meets the SQL `condition`, once for each such row."""

    def read(reading: Reading) -> Columns:
        query = f"SELECT group_concat(node) FROM {reading.fields} WHERE {condition}"
        return (parse_ids(scalar(db, query, parameters)),)

    return followed(db, table, (condition, *parameters), read)[0]


def numbering(table: NodeTable, key: Hashable) -> dict[Any, int]:
    """For a `read` that gives numbers in place of values. It lasts as long as what it numbers."""
    return _lasting(table, ("numbers", key), dict)


def memo_beside(table: NodeTable, rules: int | None) -> dict[Any, Any]:
    """For a viewer's own copy of `table`. With `rules`, SQL gives that viewer other rows."""
    kept, shared = (table.memo.setdefault(name, {}) for name in (LASTING, _SHARED))
    if rules is not None:
        if kept.get("ruled", (None,))[0] != rules:
            kept["ruled"] = rules, {}
        kept, shared = kept["ruled"][1], shared.setdefault(("ruled", rules), {})
    return {LASTING: kept, _SHARED: shared}


def _made(memo: dict[Any, Any], key: Hashable, make: Callable[[], Value]) -> Value:
    if key not in memo:
        with memo.setdefault(("making", key), threading.Lock()):
            if key not in memo:
                memo[key] = make()
    value: Value = memo[key]
    return value


def _lasting(table: NodeTable, key: Hashable, make: Callable[[], Value]) -> Value:
    kept: dict[Hashable, Value] = table.memo.setdefault(LASTING, {})
    return kept[key] if key in kept else kept.setdefault(key, make())


def _brought_up_to_date(
    db: sqlite3.Connection, table: NodeTable, entry: _Entry, read: Callable[[Reading], Columns]
) -> Columns:
    # Each change of a node takes one revision, so this many have changed at most.
    changes = table.revision - entry.revision
    if not entry.columns or changes * _CHEAPER_THAN_ALL > len(entry.columns[0]):
        return read(Reading())
    since = f"FROM nodes WHERE revision > {entry.revision:d}"
    changed = table.mask_of(parse_ids(scalar(db, f"SELECT group_concat(id) {since}")))
    # The limit keeps the caller's tests out. With them, SQLite would go through the index of a
    # field's name, all of it for each node.
    joined = f"(SELECT id AS changed {since}) CROSS JOIN fields ON node = changed"
    fields = f"(SELECT fields.* FROM {joined} LIMIT -1) AS fields"
    fresh = read(Reading(f"(SELECT * {since}) AS nodes", fields))
    kept = _only(entry.columns, ~changed[entry.columns[0]])
    return tuple(map(np.concatenate, zip(kept, fresh, strict=True))) if len(fresh[0]) else kept


def _only(columns: Columns, wanted: NDArray[np.bool_]) -> Columns:
    return columns if wanted.all() else tuple(column[wanted] for column in columns)
