"""What the fields of nodes held before and after a change.

A row of `fields` is never altered and its id is never used again, so the rows that a change added
are a range of ids, and cost nothing to record. Those that it deleted move to `past_fields`.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from findsight.catalogue.node_table import Ids, parse_ids
from findsight.catalogue.values import Source
from findsight.store.database import scalar

OF_PEOPLE = f"source >= {Source.IMPORT}"  # what is derived is made again, not undone

_BATCH = 1_000
_EVER = f"""
    SELECT node, name, source, id, value, NULL FROM fields
    WHERE node IN (SELECT value FROM json_each(:nodes)) AND {OF_PEOPLE}
    UNION ALL
    SELECT node, name, source, field, value, until FROM past_fields
    WHERE node IN (SELECT value FROM json_each(:nodes)) AND until >= :id
    ORDER BY 1, 2, 3, 4
"""
TOUCHED = f"""
    SELECT node FROM fields WHERE id BETWEEN :first AND :last AND {OF_PEOPLE}
    UNION ALL SELECT node FROM past_fields WHERE field BETWEEN :first AND :last
    UNION ALL SELECT node FROM past_fields WHERE until = :id
"""


class Span(NamedTuple):
    """A change, and the ids of the values that it added."""

    id: int
    first: int
    last: int


class Altered(NamedTuple):
    """What one source said of one field. Nothing is [], and a cleared field is [None]."""

    node: int
    name: str
    source: Source
    before: list[Any]
    after: list[Any]
    now: list[Any]
    replaced_by: list[int]  # the later changes that wrote over a value


def altered_by(
    db: sqlite3.Connection, span: Span, nodes: Sequence[int] | None = None
) -> Iterator[Altered]:
    """The fields that the change left different: all, or those of `nodes`. Grouped by node."""
    if nodes is None:
        query = f"SELECT DISTINCT node FROM ({TOUCHED}) ORDER BY node"
        nodes = [node for (node,) in db.execute(query, span._asdict())]
    id, first, last = span
    for start in range(0, len(nodes), _BATCH):
        batch = {"nodes": json.dumps(nodes[start : start + _BATCH]), "id": id}
        rows = db.execute(_EVER, batch).fetchall()
        for (node, name, source), versions in groupby(rows, itemgetter(0, 1, 2)):
            before, after, now, later = [], [], [], []
            for _, _, _, field, value, until in versions:
                if field < first:
                    before.append(value)
                if field <= last and until != id:
                    after.append(value)
                if until is None:
                    now.append(value)
                elif until > id:
                    later.append(until)
            if before != after:
                yield Altered(node, name, source, before, after, now, later)


def only_added_to(db: sqlite3.Connection, span: Span) -> tuple[Ids, Ids]:
    """Of the nodes that it touched, those whose values nothing has replaced, and the others."""
    listed = "SELECT group_concat(node) FROM ({})"
    touched, replaced = (
        np.unique(parse_ids(scalar(db, listed.format(nodes), span._asdict())))
        for nodes in (TOUCHED, "SELECT node FROM past_fields WHERE until >= :id")
    )
    is_plain = ~np.isin(touched, replaced)
    return touched[is_plain], touched[~is_plain]


def alters_anything(db: sqlite3.Connection, span: Span) -> bool:
    if db.execute("SELECT 1 FROM past_fields WHERE until = ?", [span.id]).fetchone():
        return any(altered_by(db, span))
    return db.execute(TOUCHED, span._asdict()).fetchone() is not None
