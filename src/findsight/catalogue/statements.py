"""What each imported catalogue says of a node. A node's imported fields follow from these.

So a catalogue can correct or withdraw its own values, and leaves those of others as they are.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from findsight.catalogue.place_names import name_places
from findsight.catalogue.values import Source, is_edited, set_many_fields
from findsight.core.fields import Fields, Value, field_named
from findsight.store.database import scalar

_LISTED = "(SELECT value FROM json_each(?))"
_COLUMNS = "key, named, awaits, unit, position, start, end, fields"

encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Statement(NamedTuple):
    key: str  # by which the catalogue knows its record
    named: str | None  # the name that led to this file; None for a unit
    awaits: str | None  # the names that fit no file yet, one to a line
    unit: int | None  # under which the catalogue puts the node
    position: int | None
    start: float | None  # of the span of a recording that the record describes
    end: float | None
    fields: str  # JSON


def statements(
    db: sqlite3.Connection, test: str, *parameters: Any
) -> list[tuple[int, int, Statement]]:
    """The catalogue, node and statement of each row that passes the SQL `test`, oldest first."""
    query = f"SELECT catalogue, node, {_COLUMNS} FROM statements WHERE {test} ORDER BY id"
    return [(row[0], row[1], Statement._make(row[2:])) for row in db.execute(query, parameters)]


def statements_about(
    db: sqlite3.Connection, nodes: Iterable[int]
) -> dict[int, dict[int, Statement]]:
    """By node, then by catalogue."""
    found: defaultdict[int, dict[int, Statement]] = defaultdict(dict)
    for catalogue, node, statement in statements(db, f"node IN {_LISTED}", str(list(nodes))):
        found[node][catalogue] = statement
    return found


def merged(descriptions: Iterable[Fields]) -> Fields:
    """Lists such as tags add up. In other fields, the last has the say."""
    fields: Fields = {}
    for description in descriptions:
        for name, values in description.items():
            adds = name in fields and field_named(name).many
            fields[name] = list(dict.fromkeys(fields[name] + values)) if adds else values
    return fields


def restate(
    db: sqlite3.Connection,
    catalogue: int,
    said: Mapping[int, Statement | None],
    decoded: Mapping[int, Fields] | None = None,
) -> None:
    """Replace what a catalogue says of nodes; None withdraws it. `decoded` spares parsing JSON."""
    before = statements_about(db, said)
    changes: dict[int, Mapping[str, list[Value] | None]] = {}
    for node, statement in said.items():
        if statement and decoded and node not in before:
            changes[node] = decoded[node]
            continue
        old = merged(json.loads(earlier.fields) for earlier in before[node].values())
        standing = [*(s for by, s in before[node].items() if by != catalogue), statement]
        new = merged(json.loads(one.fields) for one in standing if one)
        changes[node] = {
            name: new.get(name) for name in old | new if old.get(name) != new.get(name)
        }
    db.execute(
        f"DELETE FROM statements WHERE catalogue = ? AND node IN {_LISTED}",
        [catalogue, str(list(before))],
    )
    db.executemany(
        f"INSERT INTO statements (catalogue, node, {_COLUMNS}) VALUES (?{', ?' * 9})",
        ((catalogue, node, *statement) for node, statement in said.items() if statement),
    )
    set_many_fields(db, Source.IMPORT, changes)
    _file(db, catalogue, said, before)
    name_places(
        db,
        [
            node
            for node, statement in said.items()
            if "latitude" in changes[node] and (statement is None or statement.named)
        ],
    )


def drop_unused_units(db: sqlite3.Connection, nodes: Iterable[int]) -> None:
    """Delete the units among `nodes` that nothing describes, and that nothing is filed under."""
    query = f"""
        SELECT id FROM nodes WHERE id IN {_LISTED} AND kind = 'unit'
        AND NOT EXISTS (SELECT 1 FROM statements WHERE node = nodes.id)
        AND NOT EXISTS (SELECT 1 FROM nodes AS part WHERE part.above = nodes.id)
    """
    left = set(nodes)
    while unused := [
        node
        for (node,) in db.execute(query, [str(list(left))]).fetchall()
        if not is_edited(db, node)
    ]:
        db.execute(f"DELETE FROM nodes WHERE id IN {_LISTED}", [str(unused)])
        left.difference_update(unused)


def shots_within(
    db: sqlite3.Connection, file: int, start: float | None, end: float | None
) -> list[int]:
    """The shots of `file` that a span overlaps, or the file itself where it has no shots."""
    if start is None and end is None:
        return [file]
    shots = "FROM nodes JOIN shots ON cover = picture WHERE parent = ? AND kind = 'shot'"
    if not scalar(db, f"SELECT 1 {shots}", [file]):
        return [file]
    start = start or 0
    rows = db.execute(
        f"SELECT id {shots} AND end > ?2 AND (start <= ?2 OR start < ifnull(?3, 9e999))",
        [file, start, end],
    )
    return [node for (node,) in rows]


def _file(
    db: sqlite3.Connection,
    catalogue: int,
    said: Mapping[int, Statement | None],
    before: Mapping[int, Mapping[int, Statement]],
) -> None:
    """Move the nodes whose place in the catalogue has changed. What people have moved stays."""
    files, units, unfiled = [], [], []
    for node, statement in said.items():
        earlier = before[node].get(catalogue) if node in before else None
        if statement and statement.unit:
            if not earlier or (earlier.unit, earlier.position) != (
                statement.unit,
                statement.position,
            ):
                place = (statement.unit, statement.position, node)
                (files if statement.named else units).append(place)
        elif earlier and earlier.unit:
            unfiled.append((node, earlier.unit))
    move = (
        "UPDATE nodes SET {0} = ?1, position = ?2 WHERE id = ?3 AND ({0}, position) IS NOT (?1, ?2)"
    )
    db.executemany(f"{move.format('unit')} AND kind NOT IN ('page', 'shot')", files)
    db.executemany(move.format("parent"), units)
    for link in ("unit", "parent"):
        db.executemany(f"UPDATE nodes SET {link} = NULL WHERE id = ? AND {link} = ?", unfiled)
