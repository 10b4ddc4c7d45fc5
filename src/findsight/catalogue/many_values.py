"""`set_fields` for a great many nodes, as an import needs it: a field at a time."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np

from findsight.catalogue.nodes import revision_of
from findsight.catalogue.values import WINNERS, Source, comparable
from findsight.core.fields import Value, field_named
from findsight.core.text import fold, number_in
from findsight.store.bulk import MANY, insert_columns, set_aside
from findsight.store.database import scalar

_LISTED = "(SELECT value FROM json_each(?))"
_INDEXES = {
    "fields": ["fields_by_name", "fields_by_node"],
    "past_fields": ["past_fields_by_field", "past_fields_by_node", "past_fields_by_change"],
}
_NUMBER_STARTS = frozenset("0123456789+-\u2212")
_SPACE, _BREAK = b" \0"
_FOLDED = bytes(ord(fold(chr(code)) or " ") if code else _BREAK for code in range(128)).ljust(256)

Changes = Mapping[int, Mapping[str, Sequence[Value] | None]]


def set_many_fields(
    db: sqlite3.Connection, source: Source, changes: Changes, *, revised: int | None = None
) -> None:
    """`revised` is a revision that this transaction began with: later nodes need no new one."""
    if not changes:
        return
    nodes = str(list(changes))
    replaced, contested = [], set()
    names = list(dict.fromkeys(chain.from_iterable(changes.values())))
    for row, node, name, by in db.execute(
        "SELECT fields.id, node, name, source FROM json_each(?) AS listed CROSS JOIN fields"
        f" ON node = listed.value WHERE +name IN ({', '.join('?' * len(names))})",
        [str(may_have(db, changes, names)), *names],
    ):
        if name in changes[node]:
            if by == source:
                replaced.append(row)
            else:
                contested.add(node)
    db.execute(f"DELETE FROM fields WHERE id IN {_LISTED}", [str(replaced)])
    _insert(db, source, changes, names)
    db.execute(f"{WINNERS} AND node IN {_LISTED}", [str(list(contested))])
    _revise(db, nodes, revised)


def may_have(db: sqlite3.Connection, nodes: Collection[int], names: list[str]) -> list[int]:
    """`nodes`, less those that have none of these fields, where that is quick to find out."""
    if len(nodes) >= MANY:
        query = f"SELECT node FROM fields WHERE wins AND name IN {_LISTED} LIMIT ?"
        query = f"SELECT count(*), json_group_array(node) FROM ({query})"
        count, holders = db.execute(query, [json.dumps(names), most := 2 * len(nodes)]).fetchone()
        if count < most:
            return sorted(set(json.loads(holders)).intersection(nodes))
    return sorted(nodes)


def delete_many_fields(db: sqlite3.Connection, first: int, last: int, nodes: list[int]) -> None:
    """Delete what was entered or imported on `nodes`, among the values with these ids."""
    rows = (
        f"FROM fields WHERE id BETWEEN {first:d} AND {last:d}"
        f" AND source >= {Source.IMPORT:d} AND +node IN {_LISTED}"
    )
    listed, aside = str(nodes), []
    if len(nodes) >= MANY:
        db.execute(
            f"INSERT INTO words (words, rowid, folded) SELECT 'delete', id, folded {rows}"
            " AND folded NOT NULL",
            [listed],
        )
        aside = ["field_removed"]
        # Sorting an index afresh is quicker than changing half of it row by row.
        for table, indexes in _INDEXES.items():
            aside += indexes * (2 * (last - first) > scalar(db, f"SELECT count(*) FROM {table}"))
    with set_aside(db, *aside):
        db.execute(f"DELETE {rows}", [listed])
    db.execute(f"{WINNERS} AND NOT wins AND node IN {_LISTED}", [listed])
    _revise(db, listed)


def _revise(db: sqlite3.Connection, nodes: str, revised: int | None = None) -> None:
    latest = revision_of(db)[1]
    db.execute(
        "UPDATE nodes SET revision = ? + listed.key FROM json_each(?) AS listed"
        " WHERE nodes.id = listed.value AND +revision <= ?",
        [latest + 1, nodes, latest if revised is None else revised],
    )


def fold_all(texts: list[str]) -> list[str]:
    """`fold` of each text. Those in ASCII are joined and folded as one array."""
    joined, others = "\0".join(texts), {}
    if not joined.isascii() or joined.count("\0") >= len(texts):
        others = {n: fold(t) for n, t in enumerate(texts) if not t.isascii() or "\0" in t}
        joined = "\0".join("" if n in others else text for n, text in enumerate(texts))
    codes = np.frombuffer(f"\0{joined}\0".encode().translate(_FOLDED), np.uint8)
    is_letter = codes > ord("9")
    is_digit = (codes > _SPACE) & ~is_letter
    turns = (is_letter[1:] & is_digit[:-1]) | (is_digit[1:] & is_letter[:-1])
    if turns.any():
        codes = np.insert(codes, np.flatnonzero(turns) + 1, _SPACE)
    codes = codes[1:][(codes[1:] != _SPACE) | (codes[:-1] > _SPACE)]
    joined = codes.tobytes().replace(b" \0", b"\0").decode()
    folded: list[str] = joined.split("\0")[: len(texts)]
    for place, text in others.items():
        folded[place] = text
    return folded


def _insert(db: sqlite3.Connection, source: Source, changes: Changes, names: list[str]) -> None:
    last = scalar(db, "SELECT max(id) FROM fields") or 0
    count = sum(map(len, changes.values()))
    # Sorting an index afresh is quicker than more than doubling it row by row.
    aside = ["field_added", *_INDEXES["fields"] * (count > last)]
    nodes = list(changes)
    with set_aside(db, *aside) if count >= MANY else nullcontext():
        for name in names:
            lists: list[Any] = list(map(methodcaller("get", name), changes.values()))
            if not all(lists):
                lists = [() if values is None else values or (None,) for values in lists]
            values = list(chain.from_iterable(lists))
            is_one_each = len(values) == len(lists) and all(lists)
            insert_columns(
                db,
                "fields",
                name=name,
                source=int(source),
                wins=1,
                node=nodes if is_one_each else np.repeat(nodes, list(map(len, lists))).tolist(),
                value=values,
                **_comparables(name, values),
            )
        if count >= MANY:
            db.execute(
                "INSERT INTO words (rowid, folded)"
                " SELECT id, folded FROM fields WHERE id > ? AND folded NOT NULL",
                [last],
            )


def _comparables(name: str, values: list[Any]) -> dict[str, list[Any]]:
    """The columns of `comparable`. Values that recur are worked out once."""
    distinct = list(dict.fromkeys(values))
    columns: list[Sequence[Any]]
    if field_named(name).type == "text" and set(map(type, distinct)) == {str}:
        columns = [fold_all(distinct)]
        if not _NUMBER_STARTS.isdisjoint(map(itemgetter(slice(1)), distinct)):
            columns += [list(map(number_in, distinct))] * 2
    else:
        columns = list(zip(*(comparable(name, value) for value in distinct), strict=True))
    if len(distinct) < len(values):
        columns = [list(map(dict(zip(distinct, c, strict=True)).get, values)) for c in columns]
    return dict(zip(("folded", "low", "high"), map(list, columns), strict=False))
