"""`library.schemes`."""

import builtins
import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from findsight.catalogue.history.recording import Changing
from findsight.catalogue.schemes import (
    all_schemes,
    find_scheme,
    keeping_to_scheme,
    scheme_named,
    scheme_of,
)
from findsight.catalogue.units import units_in
from findsight.core.errors import InputError, LimitError
from findsight.core.schemes import TOP, Scheme, key_of
from findsight.tasks.collecting.names import new_name
from findsight.tasks.workspace import Workspace

MAX_LEVELS = 50


class Schemes:
    """The levels that description units can have. ISAD(G) and Video are built in."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def list(self) -> builtins.list[Scheme]:
        """The built-in schemes, then your own."""
        with self._workspace.catalogue.view() as view:
            return all_schemes(view.db)

    def get(self, name: str) -> Scheme:
        """The scheme of this name."""
        with self._workspace.catalogue.view() as view:
            return scheme_named(view.db, name)

    def define(self, name: str, levels: Mapping[str, Sequence[str] | str]) -> Scheme:
        """Make a scheme, or change one so that its units still fit.

        `levels` gives the permitted parents of each level. One with none, or with "top" among
        them, can begin a tree: `{"collection": [], "box": ["collection"]}`.
        """
        name, tidied = _name(name, "a scheme"), _tidied(levels)
        with self._changing(f"Defined the scheme {name}") as change:
            former = find_scheme(change.db, name)
            with keeping_to_scheme(change.db, _trees_of(change.db, former) if former else []):
                change.db.execute(
                    "INSERT INTO schemes (name, levels) VALUES (?, ?)"
                    " ON CONFLICT (name) DO UPDATE SET levels = excluded.levels",
                    [former.name if former else name, json.dumps(tidied)],
                )
        return self.get(name)

    def delete(self, name: str) -> None:
        """Delete a scheme of your own that no unit follows."""
        scheme = self.get(name)
        with self._changing(f"Deleted the scheme {scheme.name}") as change:
            if _trees_of(change.db, scheme):
                raise InputError(
                    f"the scheme {scheme.name} is in use; give its units another first"
                )
            change.db.execute("DELETE FROM schemes WHERE name = ?", [scheme.name])

    def _changing(self, summary: str) -> AbstractContextManager[Changing]:
        self._workspace.require("archivist", "change a scheme")
        return self._workspace.changing(summary)


def _trees_of(db: sqlite3.Connection, scheme: Scheme) -> list[int]:
    """The topmost units that follow a scheme which is about to change."""
    if scheme.built_in:
        raise InputError(f"{scheme.name} is built in; define a scheme under another name")
    return [unit for unit in units_in(db, None) if scheme_of(db, unit).name == scheme.name]


def _name(name: str, noun: str) -> str:
    if not key_of(name):
        raise InputError(f"{noun} needs a name with letters or digits")
    return new_name(name, {}, noun)


def _tidied(levels: Mapping[str, Sequence[str] | str]) -> dict[str, list[str]]:
    if len(levels) > MAX_LEVELS:
        raise LimitError(f"a scheme can have at most {MAX_LEVELS} levels")
    names = {key_of(level): _name(level, "a level") for level in levels}
    if len(names) < len(levels) or TOP in names:
        raise InputError(f"each level needs a name of its own, other than {TOP!r}")
    names[TOP] = TOP
    tidied = {}
    for level, given in levels.items():
        parents = [given] if isinstance(given, str) else given or [TOP]
        if unknown := [parent for parent in parents if key_of(parent) not in names]:
            raise InputError(f"{unknown[0][:80]!r}, a parent of {level!r}, is not among the levels")
        tidied[names[key_of(level)]] = list(dict.fromkeys(names[key_of(p)] for p in parents))
    reached = {TOP}
    for _ in tidied:
        reached |= {level for level, parents in tidied.items() if reached.intersection(parents)}
    if len(reached) == 1:
        raise InputError("a scheme needs a level without parents, to stand at the top")
    if stranded := [level for level in tidied if level not in reached]:
        raise InputError(f"no line of parents leads from {stranded[0]!r} to the top")
    return tidied
