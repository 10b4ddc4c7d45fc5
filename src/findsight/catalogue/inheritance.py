"""Which nodes a field's value holds for.

A node takes a field from the nearest node above it that has it, unless it has the field itself.
But a scan's Exif tells of the scanning, so what a file says can be overruled by its units.
"""

import json
import sqlite3

import numpy as np

from findsight.catalogue.memo import Columns, Reading, followed, followed_nodes, once
from findsight.catalogue.node_table import Ids, Mask, NodeTable, parse_ids
from findsight.catalogue.values import Source
from findsight.core.fields import field_named

# What scanners and studios write into a file about the copy, rather than about the original.
STAMPED = ("date", "creator", "rights", "credit")

_WHOLE = "CAST(ifnull({}, 0) AS INTEGER)"
_FROM_FILES = f"""
    SELECT group_concat(node), group_concat({_WHOLE.format("low")}),
           group_concat({_WHOLE.format("high")})
    FROM {{}} WHERE wins AND name = ? AND source <= {Source.FILE:d}
"""
_OVERRULING = f"""
    WITH RECURSIVE line (unit, node) AS (
        SELECT value, value FROM json_each(:units)
        UNION ALL
        SELECT line.unit, parent FROM line JOIN nodes ON id = node
        WHERE :stamped
        AND NOT EXISTS (SELECT 1 FROM fields WHERE node = line.node AND name = :field)
    )
    SELECT group_concat(unit), group_concat(first), group_concat(last) FROM (
        SELECT unit, {_WHOLE.format("min(low)")} AS first, {_WHOLE.format("max(high)")} AS last
        FROM line CROSS JOIN fields USING (node)
        WHERE name = :field AND +wins AND value NOT NULL AND (:stamped OR EXISTS (
            SELECT 1 FROM fields WHERE node = unit AND name = 'level' AND +wins AND folded = 'item'
        ))
        GROUP BY unit
    )
"""


def overruled(db: sqlite3.Connection, table: NodeTable, field: str, nodes: Ids | None) -> Ids:
    """Which of `nodes`, or of all, have a value from their file that gives way to a unit's.

    A unit of the level "item" describes the very thing that its files show, and overrules them in
    every field. Other units do so in the `STAMPED` fields. A date within the unit's dates stays,
    as it is only more precise.
    """

    def read(reading: Reading) -> Columns:
        query = _FROM_FILES.format(reading.fields)
        return tuple(map(parse_ids, db.execute(query, [field]).fetchone()))

    if nodes is None:
        own = followed(db, table, ("from files", field), read)
    else:
        listed = f"(SELECT value AS listed FROM json_each('{nodes.tolist()}'))"
        own = read(Reading(fields=f"{listed} CROSS JOIN fields ON node = listed"))
    files, firsts, lasts = (column[table.filed[own[0]]] for column in own)
    holders = table.above[files]
    parameters = {
        "units": json.dumps(np.flatnonzero(np.bincount(holders)).tolist()),
        "field": field,
        "stamped": field in STAMPED,
    }
    units, starts, ends = map(parse_ids, db.execute(_OVERRULING, parameters).fetchone())
    places = np.full(holders.max(initial=0) + 1, -1)
    places[units] = np.arange(len(units))
    contested = np.flatnonzero(places[holders] >= 0)
    if field == "date":
        given = places[holders[contested]]
        contested = contested[
            (firsts[contested] < starts[given]) | (lasts[contested] > ends[given])
        ]
    losers: Ids = files[contested]
    return losers


def with_heirs(
    db: sqlite3.Connection, table: NodeTable, nodes: Ids, field: str | None
) -> tuple[Ids, Ids]:
    """See `View.with_heirs`."""
    origins = np.arange(len(nodes))
    is_alone = table.leaves[nodes].all() and not (field and table.has_units)
    if is_alone or not field_named(field or "").inherited:
        return nodes, origins
    keepers = None
    if field is not None:
        keepers, losers = _owners(db, table, field)
        origins = origins[~losers[nodes]]
    levels = [(nodes[origins], origins)]
    while len(levels[-1][0]):
        holders, sources = (column[~table.leaves[levels[-1][0]]] for column in levels[-1])
        heirs, stems = table.directly_below(holders)
        inherits = slice(None) if keepers is None else ~keepers[heirs]
        levels.append((heirs[inherits], sources[stems[inherits]]))
    heirs, origins = map(np.concatenate, zip(*levels, strict=True))
    return heirs, origins


def _owners(db: sqlite3.Connection, table: NodeTable, field: str) -> tuple[Mask, Mask]:
    """The nodes that go by their own `field`, even if it is cleared, and those overruled in it."""

    def find() -> tuple[Mask, Mask]:
        nodes = followed_nodes(db, table, "wins AND name = ?", [field])
        is_contested = table.units[nodes].any()
        losers = table.mask_of(overruled(db, table, field, None) if is_contested else nodes[:0])
        return table.mask_of(nodes) & ~losers, losers

    return once(table, ("owners", field), find)
