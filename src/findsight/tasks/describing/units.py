"""`library.units`."""

from contextlib import AbstractContextManager
from typing import TypeAlias

import numpy as np

from findsight.catalogue.edits import Changes, edit
from findsight.catalogue.history.recording import Changing
from findsight.catalogue.items import load_item
from findsight.catalogue.schemes import (
    check_choice,
    keeping_to_scheme,
    refuse_misfits,
    scheme_named,
    scheme_of,
)
from findsight.catalogue.timeline import wholes
from findsight.catalogue.unit_names import units_named
from findsight.catalogue.units import create_unit, delete_unit, file_under, move_unit, units_in
from findsight.catalogue.values import Source, set_fields
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.errors import InputError, NotFoundError
from findsight.core.items import Item
from findsight.search.options import MAX_HITS
from findsight.tasks.browsing.tree import Branch
from findsight.tasks.collecting.albums import Members, nodes_of
from findsight.tasks.describing.views import Statement, Structure, description_of, structure_of
from findsight.tasks.workspace import Workspace

Unit: TypeAlias = Item | Branch | int | str
"""A unit, its id, or its title or identifier if no other unit has the same."""

_NAMESAKES_SHOWN = 5


class Units:
    """Description units, such as a fonds or a series. What lies below one inherits its fields.

    A unit is an item without a path: `Library.edit` describes it, the filter `kind:unit` finds
    it, and `Library.browse.tree(of="units")` lists the tree.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def get(self, unit: Unit) -> Item:
        """The unit with this id, title or identifier."""
        with self._workspace.catalogue.view() as view:
            return load_item(view, _id(view, unit))

    def create(
        self,
        title: str,
        level: str,
        *,
        parent: Unit | None = None,
        scheme: str | None = None,
        fields: Changes | None = None,
    ) -> Item:
        """Create a unit, last in its parent.

        One at the top may name a `scheme` other than ISAD(G).
        """
        holder = None if parent is None else self.get(parent).id
        with self._changing(f"Created the {level} {title}") as change:
            db = change.db
            unit = create_unit(db, holder)
            if scheme:
                check_choice(db, unit, [scheme])
                set_fields(db, unit, Source.PERSON, {"scheme": [scheme_named(db, scheme).name]})
            spelt = scheme_of(db, unit).level_named(level) or level
            edit(db, unit, {**(fields or {}), "title": _title(title), "level": spelt})
            refuse_misfits(db, unit, {})
        return self.get(unit)

    def rename(self, unit: Unit, title: str) -> Item:
        """Give a unit another title."""
        found = self.get(unit)
        with self._changing(f"Renamed {found.name} to {title}") as change:
            edit(change.db, found.id, {"title": _title(title)})
        return self.get(found)

    def move(self, unit: Unit, to: Unit | None, *, position: int | None = None) -> Item:
        """Move a unit and its parts into the unit `to`, or to the top.

        It comes last, or at `position`, counted from 1.
        """
        if position is not None:
            require_count("position", position, least=1)
        found, parent = self.get(unit), None if to is None else self.get(to).id
        with self._changing(f"Moved {found.name}") as change:
            db = change.db
            with keeping_to_scheme(db, [found.id]):
                scheme = scheme_of(db, found.id)
                move_unit(db, found.id, parent, position and position - 1)
                if parent is None and scheme_of(db, found.id) != scheme:
                    set_fields(db, found.id, Source.PERSON, {"scheme": [scheme.name]})
        return self.get(found)

    def reorder(self, unit: Unit, position: int) -> Item:
        """Give a unit another `position` among its siblings, counted from 1."""
        with self._workspace.catalogue.view() as view:
            parent = int(view.table.above[_id(view, unit)])
        return self.move(unit, parent or None, position=position)

    def delete(self, unit: Unit, *, with_parts: bool = False) -> int:
        """Delete a unit, and count the units that went.

        No file is deleted: each moves up to the unit above.
        """
        found = self.get(unit)
        with self._changing(f"Deleted {found.name}") as change:
            if not with_parts and units_in(change.db, found.id):
                raise InputError(
                    f"{found.name[:80]!r} holds other units; move them, or delete it with its parts"
                )
            return delete_unit(change.db, found.id)

    def file(self, items: Members, under: Unit | None) -> int:
        """File items under a unit, or under none, and return how many files that moved.

        They stay in their folders. A page or a shot stands for its whole file.
        """
        unit = None if under is None else self.get(under)
        with self._workspace.catalogue.view() as view:
            files = whole_files(view, items)
        with self._changing("") as change:
            moved = file_under(change.db, files, unit.id if unit else None)
            count = f"{moved:,} {'file' if moved == 1 else 'files'}"
            change.summary = f"Filed {count} under {unit.name}" if unit else f"Unfiled {count}"
        return moved

    def description(self, item: Unit, *, full: bool = True) -> list[Statement]:
        """The fields of any item with their source and origin. Unless `full`, only its own."""
        with self._workspace.catalogue.view() as view:
            return description_of(view, _any_id(view, item), full=full)

    def structure(self, item: Unit, *, k: int = 100, offset: int = 0) -> Structure:
        """What lies above any item, beside it and, `k` at a time, directly below it."""
        require_count("k", k, most=MAX_HITS)
        require_count("offset", offset)
        with self._workspace.catalogue.view() as view:
            return structure_of(view, _any_id(view, item), k, offset)

    def _changing(self, summary: str) -> AbstractContextManager[Changing]:
        self._workspace.require("archivist", "arrange description units")
        return self._workspace.changing(summary)


def whole_files(view: View, items: Members) -> list[int]:
    """In order and without repeats, with its file in place of each page or shot."""
    nodes = nodes_of(view, items)
    for node in nodes:
        view.require(node)
        if not view.table.picture[node]:
            raise InputError(f"item {node} is a {load_item(view, node).kind}, not a file")
    return list(dict.fromkeys(wholes(view)[np.array(nodes, np.int64)].tolist()))


def _title(title: str) -> str:
    if not title.replace("\0", "").strip():
        raise InputError("a unit needs a title")
    return title


def _any_id(view: View, given: Unit) -> int:
    if not isinstance(given, str):
        return given.id if isinstance(given, Item | Branch) else int(given)
    match units_named(view, given):
        case []:
            raise NotFoundError(f"no unit has the title or identifier {given[:200]!r}")
        case [unit]:
            return unit
        case several:
            ids = ", ".join(f"#{unit}" for unit in several[:_NAMESAKES_SHOWN])
            raise InputError(f"{len(several):,} units are called {given!r}; give an id: {ids}")


def _id(view: View, given: Unit) -> int:
    view.require(node := _any_id(view, given))
    if not view.table.units[node]:
        raise InputError(f"item {node} is not a description unit")
    return node
