"""Which nodes a field's value holds for.

A node takes a field from the nearest node above it that has it, unless it has the field itself.
But a scan's Exif tells of the scanning, so what a file says can be overruled by its units.
"""

import json
import sqlite3

import numpy as np

from findsight.catalogue.memo import followed_nodes, once
from findsight.catalogue.node_table import Ids, Mask, NodeTable, parse_ids
from findsight.catalogue.values import Source
from findsight.core.fields import field_named
from findsight.store.database import scalar

# What scanners and studios write into a file about the copy, rather than about the original.
STAMPED = ("date", "creator", "rights", "credit")

_OVERRULED = f"""
    WITH RECURSIVE line (unit, node) AS (
        SELECT value, value FROM json_each(:units)
        UNION ALL
        SELECT line.unit, parent FROM line JOIN nodes ON id = node
        WHERE :stamped
        AND NOT EXISTS (SELECT 1 FROM fields WHERE node = line.node AND name = :field)
    ), given AS MATERIALIZED (
        SELECT unit, min(low) AS low, max(high) AS high FROM line CROSS JOIN fields USING (node)
        WHERE name = :field AND +wins AND value NOT NULL AND (:stamped OR EXISTS (
            SELECT 1 FROM fields WHERE node = unit AND name = 'level' AND +wins AND folded = 'item'
        ))
        GROUP BY unit
    )
    SELECT group_concat(nodes.id) FROM json_each(:files) AS listed
    CROSS JOIN nodes ON nodes.id = listed.value
    CROSS JOIN given ON given.unit = nodes.unit
    CROSS JOIN fields AS own ON own.node = nodes.id AND name = :field AND +wins
    WHERE source <= {Source.FILE:d}
    AND (:field = 'date' AND own.low >= given.low AND own.high <= given.high) IS NOT TRUE
"""


def overruled(db: sqlite3.Connection, table: NodeTable, field: str, nodes: Ids) -> Ids:
    """Those of `nodes` whose file says something in `field` that gives way to a unit's value.

    A unit of the level "item" describes the very thing that its files show, and overrules them in
    every field. Other units do so in the `STAMPED` fields. A date within the unit's dates stays,
    as it is only more precise.
    """
    files = nodes[table.filed[nodes]]
    parameters = {
        "files": json.dumps(files.tolist()),
        "units": json.dumps(np.unique(table.above[files]).tolist()),
        "field": field,
        "stamped": field in STAMPED,
    }
    return parse_ids(scalar(db, _OVERRULED, parameters))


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
        losers = table.mask_of(overruled(db, table, field, nodes) if is_contested else nodes[:0])
        return table.mask_of(nodes) & ~losers, losers

    return once(table, ("owners", field), find)
