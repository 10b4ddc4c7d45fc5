"""Holding description units to their scheme.

The topmost unit of a tree names the scheme in its field `scheme`. What people do is refused only
if it makes a new misfit, so a tree that was imported with other levels can still be worked on.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from findsight.catalogue.units import line_of
from findsight.core.errors import InputError, NotFoundError
from findsight.core.schemes import ISAD, TOP, VIDEO, Scheme, key_of
from findsight.store.database import scalar

_OWN = "(SELECT value FROM fields WHERE node = {} AND name = '{}' AND +wins)"
_LEVELS = f"""
    WITH RECURSIVE tree (unit, parent) AS (
        SELECT id, parent FROM nodes WHERE id = ?
        UNION ALL
        SELECT id, nodes.parent FROM tree JOIN nodes ON nodes.parent = tree.unit WHERE kind = 'unit'
    )
    SELECT unit, {_OWN.format("unit", "level")},
           iif(parent IS NULL, '{TOP}', {_OWN.format("parent", "level")})
    FROM tree
"""


def all_schemes(db: sqlite3.Connection) -> list[Scheme]:
    own = db.execute("SELECT name, levels FROM schemes ORDER BY name")
    return [ISAD, VIDEO, *(Scheme(name, json.loads(levels)) for name, levels in own)]


def find_scheme(db: sqlite3.Connection, name: object) -> Scheme | None:
    return next((each for each in all_schemes(db) if key_of(each.name) == key_of(name)), None)


def scheme_named(db: sqlite3.Connection, name: str) -> Scheme:
    if scheme := find_scheme(db, name):
        return scheme
    names = ", ".join(each.name for each in all_schemes(db))
    raise NotFoundError(f"there is no scheme {name[:80]!r}; there are {names}")


def scheme_of(db: sqlite3.Connection, unit: int) -> Scheme:
    named = scalar(db, f"SELECT {_OWN.format('?', 'scheme')}", [line_of(db, unit)[-1]])
    return find_scheme(db, named) or ISAD


def check_choice(db: sqlite3.Connection, node: int, names: Sequence[object]) -> None:
    """Before `names` are written to the field `scheme`, which means nothing on a file."""
    for name in names:
        kind, parent = db.execute("SELECT kind, parent FROM nodes WHERE id = ?", [node]).fetchone()
        if kind == "unit" and parent:
            raise InputError("only a unit at the top names a scheme, which its parts then follow")
        if kind == "unit":
            scheme_named(db, str(name))


def misfits(db: sqlite3.Connection, unit: int) -> dict[int, str]:
    """The objections to `unit` and to the units below it. A node of another kind has none."""
    if scalar(db, "SELECT kind FROM nodes WHERE id = ?", [unit]) != "unit":
        return {}
    scheme, rows = scheme_of(db, unit), db.execute(_LEVELS, [unit]).fetchall()
    objections = {pair: scheme.objection(*pair) for pair in {row[1:] for row in rows}}
    return {row[0]: objection for row in rows if (objection := objections[row[1:]])}


def refuse_misfits(db: sqlite3.Connection, unit: int, known: Mapping[int, str]) -> None:
    for misfit, objection in misfits(db, unit).items():
        if known.get(misfit) != objection:
            title = scalar(db, f"SELECT {_OWN.format('?', 'title')}", [misfit])
            raise InputError(f"{str(title or misfit)[:80]!r} does not fit: {objection}")


@contextmanager
def keeping_to_scheme(db: sqlite3.Connection, units: Sequence[int]) -> Iterator[None]:
    """Raises at the end, and so ends the transaction, if there is a new misfit in `units`."""
    before = {unit: misfits(db, unit) for unit in units}
    yield
    for unit, known in before.items():
        refuse_misfits(db, unit, known)
