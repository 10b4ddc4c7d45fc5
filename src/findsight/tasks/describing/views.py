"""An item's description, with the origin of each value, and its place in the structure."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from findsight.catalogue import unit_names
from findsight.catalogue.items import fields_of, load_item, load_items
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.schemes import scheme_of
from findsight.catalogue.view import View
from findsight.core.fields import Value
from findsight.core.items import Item
from findsight.tasks.browsing.orders import by_file

SourceName: TypeAlias = Literal["guess", "file", "import", "person"]  # in the order of `Source`

_FIRST = ("title", "identifier", "level", "date", "creator", "caption")
_RANKS = {name: rank for rank, name in enumerate(_FIRST)}


@dataclass(frozen=True)
class Origin:
    id: int
    name: str
    level: str  # of a unit; else the kind, such as "document"


@dataclass(frozen=True)
class Statement:
    """One field of a description."""

    name: str
    values: list[Value]
    source: SourceName
    origin: Origin | None  # from which it is inherited
    overruled: list[Value]  # what the item's own file says instead


@dataclass(frozen=True)
class Structure:
    above: list[Item]  # from the top down: its units, or its folders if it is not filed
    parts: list[Item]  # units, then files; or pages or shots
    total: int  # of the parts
    previous: Item | None
    next: Item | None
    position: int  # among its siblings, counted from 1
    siblings: int  # itself included
    scheme: str | None = None  # this and the rest are of a unit
    levels: list[str] | None = None  # that its parts may have
    where: str | None = None  # the filter for all that lies below it


def description_of(view: View, node: int, *, full: bool) -> list[Statement]:
    """Own fields first, then those from each node above it."""
    view.require(node)
    line = [node, *_above(view, node)]
    origins = {
        item.id: Origin(item.id, item.name, str(item.fields.get("level", item.kind)))
        for item in load_items(view, line[1:])
    }
    fields = fields_of(view, [node])[node]
    statements = [
        Statement(name, values, get_args(SourceName)[source], origins.get(giver), overruled)
        for name, (giver, source, values, overruled) in fields.items()
        if values and (full or giver == node)
    ]
    statements.sort(key=lambda said: (_RANKS.get(said.name, len(_RANKS)), said.name))
    return sorted(statements, key=lambda said: line.index(said.origin.id) if said.origin else 0)


def structure_of(view: View, node: int, k: int, offset: int) -> Structure:
    item, above = load_item(view, node), _above(view, node)
    parts = _parts(view, node)
    siblings = [node] if item.kind == "folder" else _parts(view, int(view.table.above[node]))
    place = siblings.index(node)
    scheme = scheme_of(view.db, node) if item.kind == "unit" else None
    return Structure(
        above=load_items(view, above[::-1]),
        parts=load_items(view, parts[offset : offset + k]),
        total=len(parts),
        previous=load_item(view, siblings[place - 1]) if place else None,
        next=load_item(view, siblings[place + 1]) if place + 1 < len(siblings) else None,
        position=place + 1,
        siblings=len(siblings),
        scheme=scheme.name if scheme else None,
        levels=scheme.levels_below(item.fields.get("level")) if scheme else None,
        where=unit_names.filter_for(node, item.name) if scheme else None,
    )


def _above(view: View, node: int) -> list[int]:
    """Nearest first."""
    line = []
    while node := int(view.table.above[node]):
        line.append(node)
    return list(filter(view.sees, line))


def _parts(view: View, node: int) -> list[int]:
    table = view.table
    below = table.directly_below(np.array([node]))[0]
    below = below[view.visible[below]]
    files = below[(table.picture[below] > 0) & (table.kind[below] < len(KINDS))]
    units = unit_names.in_order(view, below[table.units[below]].tolist())
    return units + (by_file(view, files).tolist() if len(files) else [])
