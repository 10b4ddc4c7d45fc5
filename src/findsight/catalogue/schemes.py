"""Schemes of description: the levels that units can have, and which may lie in which.

The topmost unit of a tree names the scheme in its field `scheme`. What people do is refused only
if it makes a new misfit, so a tree that was imported with other levels can still be worked on.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from findsight.catalogue.units import line_of
from findsight.core.errors import InputError, NotFoundError
from findsight.core.text import fold
from findsight.store.database import scalar

TOP = "top"  # stands among a level's parents if it needs none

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


def key_of(name: object) -> str:
    """Equal for "Sub-fonds" and "subfonds", and for "ISAD(G)" and "isadg"."""
    return fold(str(name or "")).replace(" ", "")


@dataclass(frozen=True)
class Scheme:
    name: str
    levels: dict[str, list[str]]  # the permitted parents of each
    built_in: bool = False

    def level_named(self, name: object) -> str | None:
        return self._by_key.get(key_of(name))

    def levels_below(self, parent: object) -> list[str]:
        """A parent whose own level is foreign to the scheme may hold any."""
        known = TOP if parent == TOP else self.level_named(parent)
        return [level for level, parents in self.levels.items() if known in (None, *parents)]

    def objection(self, level: object, parent: object) -> str | None:
        """Why a unit of `level` cannot lie in one of the level `parent`."""
        known = self.level_named(level)
        if known is None:
            fault = f"has no level {str(level)[:80]!r}" if level else "gives every unit a level"
            return f"the scheme {self.name} {fault}; its levels are {', '.join(self.levels)}"
        if known in self.levels_below(parent):
            return None
        places = " or ".join(map(_place, self.levels[known]))
        return f"in the scheme {self.name}, {known!r} belongs {places}, not {_place(parent)}"

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key_of(level): level for level in self.levels}


_WHOLES = ["fonds", "subfonds", "collection"]
ISAD = Scheme(
    "ISAD(G)",
    {
        "fonds": [TOP],
        "series": _WHOLES,
        "file": [*_WHOLES, "series", "subseries", "file"],
        "item": [*_WHOLES, "series", "subseries", "file"],
        "subfonds": ["fonds", "subfonds"],
        "subseries": ["series", "subseries"],
        "collection": [TOP, *_WHOLES],
    },
    built_in=True,
)
VIDEO = Scheme(
    "Video",
    {
        "archive": [TOP],
        "genre": ["archive"],
        "series": ["archive", "genre"],
        "programme": ["archive", "genre", "series"],
        "item": ["series", "programme"],
    },
    built_in=True,
)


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


def _place(parent: object) -> str:
    return "at the top" if parent == TOP else f"in {parent!r}"
