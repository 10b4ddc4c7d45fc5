"""What each imported catalogue says of a node. A node's imported fields follow from these.

So a catalogue can correct or withdraw its own values, and leaves those of others as they are.
Where only one speaks of a node, what it says is that node's imported fields, and is not kept twice.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.place_names import name_places
from findsight.catalogue.values import Source, is_edited
from findsight.core.fields import Fields, Value, field_named
from findsight.store.bulk import insert_columns
from findsight.store.database import scalar

_LISTED = "(SELECT value FROM json_each(?))"
_IMPORTED = f"""
    SELECT node, name, fields.value FROM json_each(?) AS listed CROSS JOIN fields
    ON node = listed.value WHERE source = {Source.IMPORT:d}
"""


class Statement(NamedTuple):
    key: str  # by which the catalogue knows its record
    named: str | None  # the name that led to this file; None for a unit
    awaits: str | None  # the names that fit no file yet, one to a line
    unit: int | None  # under which the catalogue puts the node
    position: int | None
    start: float | None  # of the span of a recording that the record describes
    end: float | None
    fields: Fields


def statements(
    db: sqlite3.Connection, test: str, *parameters: Any
) -> list[tuple[int, int, Statement]]:
    """The catalogue, node and statement of each row that passes the SQL `test`, oldest first."""
    columns = ", ".join(Statement._fields)
    query = f"SELECT catalogue, node, {columns} FROM statements WHERE {test} ORDER BY id"
    rows = db.execute(query, parameters).fetchall()
    own = _imported(db, [row[1] for row in rows if row[-1] is None])
    return [
        (by, node, Statement._make((*said, json.loads(fields) if fields else own[node])))
        for by, node, *said, fields in rows
    ]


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


def joined(first: Fields, second: Fields) -> Fields:
    """All the values of two records for one node, such as two spans that share a shot."""
    return first | {
        name: list(dict.fromkeys(first.get(name, []) + values)) for name, values in second.items()
    }


def restate(
    db: sqlite3.Connection,
    catalogue: int,
    said: Mapping[int, Statement | None],
    *,
    revised: int | None = None,
) -> None:
    """Replace what a catalogue says of nodes. None withdraws it."""
    before = statements_about(db, said)
    changes: dict[int, Mapping[str, list[Value] | None]]
    changes = {node: statement.fields for node, statement in said.items() if statement}
    shared: dict[tuple[int, int], Fields] = {}  # what others say, which the fields stop showing
    for node, standing in before.items():
        others = {(node, by): one.fields for by, one in standing.items() if by != catalogue}
        old = merged(one.fields for one in standing.values())
        new = merged([*others.values(), *(one.fields for one in [said[node]] if one)])
        changes[node] = {
            name: new.get(name) for name in old | new if old.get(name) != new.get(name)
        }
        shared |= others
    db.executemany(
        "UPDATE statements SET fields = ? WHERE node = ? AND catalogue = ? AND fields IS NULL",
        ((json.dumps(fields), *key) for key, fields in shared.items()),
    )
    db.execute(
        f"DELETE FROM statements WHERE +catalogue = ? AND node IN {_LISTED}",
        [catalogue, str(list(before))],
    )
    if stated := {node: statement for node, statement in said.items() if statement}:
        columns = dict(
            zip(Statement._fields, map(list, zip(*stated.values(), strict=True)), strict=True)
        )
        sharing = {node for node, _ in shared}
        columns["fields"] = [json.dumps(stated[n].fields) if n in sharing else None for n in stated]
        insert_columns(db, "statements", catalogue=catalogue, node=list(stated), **columns)
    set_many_fields(db, Source.IMPORT, changes, revised=revised)
    _file(db, catalogue, said, before)
    moved = (node for node, new in changes.items() if "latitude" in new or "longitude" in new)
    name_places(db, [node for node in moved if node not in stated or stated[node].named])


def spell_out(db: sqlite3.Connection, node: int) -> None:
    """Call it before `node` gets imported values that its own catalogue does not say."""
    said = json.dumps(_imported(db, [node])[node])
    db.execute("UPDATE statements SET fields = ? WHERE node = ? AND fields IS NULL", [said, node])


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


def _imported(db: sqlite3.Connection, nodes: list[int]) -> dict[int, Fields]:
    fields: dict[int, Fields] = {node: {} for node in nodes}
    for node, name, value in db.execute(_IMPORTED, [str(nodes)]):
        fields[node].setdefault(name, []).append(value)
    return fields


def _file(
    db: sqlite3.Connection,
    catalogue: int,
    said: Mapping[int, Statement | None],
    before: Mapping[int, Mapping[int, Statement]],
) -> None:
    """Move the nodes whose place in the catalogue has changed. What people have moved stays."""
    files: list[tuple[int, int | None, int]] = []
    units, unfiled = files.copy(), []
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
