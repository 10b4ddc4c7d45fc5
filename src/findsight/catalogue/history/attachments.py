"""Undoing an import whose records have since moved on to files that arrived."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from findsight.catalogue.history.rows import Step, ranges
from findsight.catalogue.history.values import Span, altered_by
from findsight.catalogue.statements import Statement, restate, statements
from findsight.catalogue.values import Source
from findsight.core.fields import Fields

ATTACHED = "Attached imported records to files that arrived"  # as the history has it

_RESTATED = """
    SELECT node FROM json_each(?) CROSS JOIN changed_rows
    ON change = value AND table_name = 'statements'
"""

_Record = tuple[int, str]  # its catalogue and key


class Successor(NamedTuple):
    """What a catalogue says of `node` now, where the import said it of `origin`."""

    origin: int
    catalogue: int
    node: int
    said: Statement


def attachments_among(db: sqlite3.Connection, changes: Collection[int]) -> set[int]:
    query = "SELECT id FROM changes WHERE summary = ? AND id IN (SELECT value FROM json_each(?))"
    return {id for (id,) in db.execute(query, [ATTACHED, json.dumps(list(changes))])}


def restated_by(db: sqlite3.Connection, changes: Collection[int]) -> set[int]:
    """The nodes whose imported records these changes have touched."""
    return {node for (node,) in db.execute(_RESTATED, [json.dumps(list(changes))])}


def successors_of(
    db: sqlite3.Connection, steps: list[Step], attachments: Collection[int]
) -> list[Successor]:
    """Of the statements that `steps` added, where `attachments` have moved or shared them."""
    moved = restated_by(db, attachments)
    for change, table, rows in ranges(db):
        if change in attachments and table.name == "statements":
            moved.update(node for (node,) in db.execute(f"SELECT node {rows}"))
    origins: dict[_Record, int] = {
        (after["catalogue"], after["key"]): after["node"]
        for table, node, _, after in steps
        if table.name == "statements" and after and node in moved
    }
    listed = json.dumps(list(moved) if origins else [])
    found = statements(db, "node IN (SELECT value FROM json_each(?))", listed)
    return [
        Successor(origins[catalogue, said.key], catalogue, node, said)
        for catalogue, node, said in found
        if (catalogue, said.key) in origins
    ]


def withdraw(
    db: sqlite3.Connection, span: Span, steps: list[Step], successors: list[Successor]
) -> None:
    """Each goes, or returns to what its catalogue said before the change."""
    earlier = {
        (before["catalogue"], before["node"]): before
        for table, _, before, after in steps
        if table.name == "statements" and before and not after
    }
    corrected = sorted({s.origin for s in successors if (s.catalogue, s.origin) in earlier})
    old: defaultdict[int, Fields] = defaultdict(dict)
    for altered in altered_by(db, span, corrected):
        if altered.source == Source.IMPORT and altered.name != "name":
            old[altered.node][altered.name] = altered.before
    said: defaultdict[int, dict[int, Statement | None]] = defaultdict(dict)
    for origin, catalogue, node, now in successors:
        if (before := earlier.get((catalogue, origin))) is None:
            said[catalogue][node] = None
        elif now.unit != origin:  # else it only files the node under the unit that has the values
            fields = {name: own for name, own in (now.fields | old[origin]).items() if own}
            place = {name: before[name] for name in ("unit", "position") if now.start is None}
            said[catalogue][node] = now._replace(fields=fields, **place)
    for catalogue, changes in said.items():
        restate(db, catalogue, changes)
