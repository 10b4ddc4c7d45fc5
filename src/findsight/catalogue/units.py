"""Description units: nodes such as a fonds or a series, and the files that are filed under them.

These functions keep the tree whole. What a scheme permits is checked by `schemes`, which an
import may leave out.
"""

import json
import sqlite3
from collections.abc import Sequence

from findsight.catalogue.nodes import create_node
from findsight.core.errors import InputError
from findsight.store.database import scalar

_LISTED = "(SELECT value FROM json_each(:nodes))"
_BELOW = """(
    WITH RECURSIVE tree (node) AS (
        SELECT :unit UNION ALL SELECT id FROM tree JOIN nodes ON parent = node
    )
    SELECT node FROM tree
)"""


def create_unit(db: sqlite3.Connection, parent: int | None, position: int | None = None) -> int:
    """A unit without fields. It comes last, unless the caller numbers the parts itself."""
    if position is None:
        last = scalar(db, "SELECT max(position) FROM nodes WHERE parent IS ?", [parent])
        position = 0 if last is None else last + 1
    return create_node(db, "unit", parent, position)


def units_in(db: sqlite3.Connection, parent: int | None) -> list[int]:
    """The units directly below `parent`, or at the top, in their order."""
    query = "SELECT id FROM nodes WHERE parent IS ? AND kind = 'unit' ORDER BY position, id"
    return [unit for (unit,) in db.execute(query, [parent])]


def line_of(db: sqlite3.Connection, unit: int | None) -> list[int]:
    """`unit` and the units above it, nearest first."""
    line = []
    while unit:
        line.append(unit)
        unit = scalar(db, "SELECT parent FROM nodes WHERE id = ?", [unit])
    return line


def move_unit(
    db: sqlite3.Connection, unit: int, parent: int | None, index: int | None = None
) -> None:
    """Put `unit` below `parent`, after `index` of the units there, or after all of them."""
    if unit in line_of(db, parent):
        raise InputError("a unit cannot be moved into itself, nor into one of its own parts")
    order = [other for other in units_in(db, parent) if other != unit]
    order.insert(len(order) if index is None else min(index, len(order)), unit)
    db.executemany(
        "UPDATE nodes SET parent = :parent, position = :position"
        " WHERE id = :unit AND (parent, position) IS NOT (:parent, :position)",
        ({"parent": parent, "position": n, "unit": each} for n, each in enumerate(order)),
    )


def file_under(db: sqlite3.Connection, files: Sequence[int], unit: int | None) -> int:
    """File whole files under `unit`, or take them out of the catalogue's tree with None.

    The other manifestations that people have joined to them go along. Returns how many moved.
    """
    return db.execute(
        f"""
        UPDATE nodes SET unit = :unit WHERE unit IS NOT :unit AND id IN (
            SELECT node FROM files WHERE node IN {_LISTED}
            UNION SELECT other.node FROM manifestations AS own
            JOIN manifestations AS other USING (work) WHERE own.node IN {_LISTED}
        )
        """,
        {"nodes": json.dumps(list(files)), "unit": unit},
    ).rowcount


def delete_unit(db: sqlite3.Connection, unit: int) -> int:
    """Delete `unit` and the units below it, and return how many. Their files move up."""
    key = {"unit": unit, "parent": scalar(db, "SELECT parent FROM nodes WHERE id = ?", [unit])}
    db.execute(f"UPDATE nodes SET unit = :parent WHERE unit IN {_BELOW}", key)
    return db.execute(f"DELETE FROM nodes WHERE id IN {_BELOW}", key).rowcount
