"""From node ids to items."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from findsight.catalogue.inheritance import overruled
from findsight.catalogue.view import View
from findsight.core.fields import EVIDENCE, Value, field_named
from findsight.core.items import Item

_LISTED = "(SELECT value FROM json_each(:nodes))"
_PLACES = f"""
    SELECT nodes.id, kind, position, hash, folders.path, files.name, offline, start, end, moment
    FROM nodes
    LEFT JOIN files ON files.node = iif(kind IN ('page', 'shot'), parent, nodes.id)
    LEFT JOIN contents ON contents.id = content
    LEFT JOIN shots ON shots.cover = nodes.picture AND kind = 'shot'
    LEFT JOIN keyframes ON keyframes.picture = nodes.picture
    LEFT JOIN folders ON folders.node = ifnull(files.folder, nodes.id)
    WHERE nodes.id IN {_LISTED}
"""
_COMPANIONS = f"""
    SELECT target, source, path, name FROM links
    JOIN files ON files.node = source JOIN folders ON folders.node = folder
    WHERE type = 'manifestation' AND target IN {_LISTED}
"""
_OF_LEVEL_ITEM = f"""
    SELECT node FROM fields WHERE node IN {_LISTED} AND name = 'level' AND +wins AND folded = 'item'
"""
_VALUES = """
    WITH RECURSIVE line (item, node, height) AS (
        SELECT value, value, 0 FROM json_each(:nodes)
        UNION ALL
        SELECT item, above, height + 1 FROM line JOIN nodes ON id = node WHERE above NOT NULL
    )
    SELECT item, height, line.node, source, name, value
    FROM line CROSS JOIN fields ON fields.node = line.node
    WHERE wins ORDER BY fields.id
"""


class Given(NamedTuple):
    """What one node says in one field."""

    node: int
    source: int  # a `values.Source`
    values: list[Value]  # none where a person has cleared the field
    overruled: list[Value]  # what the file of the heir says instead


def load_item(view: View, node: int) -> Item:
    view.require(node)
    return load_items(view, [node])[0]


def load_items(view: View, nodes: Sequence[int]) -> list[Item]:
    """The items for visible `nodes`, in their order, with own and inherited fields."""
    listed = {"nodes": json.dumps(nodes)}
    fields = fields_of(view, nodes)
    titles, companions = _titles(view, fields), defaultdict(list)
    for node, companion, *steps in view.db.execute(_COMPANIONS, listed):
        if view.allows(companion):
            companions[node].append(Path(*map(os.fsdecode, steps)))
    items = {}
    for row in view.db.execute(_PLACES, listed):
        node, kind, position, digest, place, name, offline, start, end, moment = row
        items[node] = Item(
            id=node,
            kind=kind,
            path=Path(os.fsdecode(place), os.fsdecode(name or "")) if place else None,
            fields={
                name: values if field_named(name).many or len(values) > 1 else values[0]
                for name, (_, _, values, _) in fields[node].items()
                if values
            },
            title=titles.get(node),
            page=position + 1 if kind == "page" else None,
            start=start,
            end=end,
            moment=moment,
            sha256=digest and digest.hex(),
            offline=bool(offline),
            companions=tuple(companions[node]),
        )
    return [items[node] for node in nodes]


def _titles(view: View, fields: Mapping[int, Mapping[str, Given]]) -> dict[int, str]:
    """A unit lends its title if it has the level "item", and to pages with a label such as 3r."""
    titles = {node: own["title"] for node, own in fields.items() if "title" in own}
    keepers = {g.node for node, g in titles.items() if g.node != node and view.table.units[g.node]}
    if keepers:
        keepers -= set(view.ids(_OF_LEVEL_ITEM, {"nodes": str(list(keepers))}).tolist())
    return {
        node: ", ".join(map(str, given.values))
        for node, given in titles.items()
        if given.values
        and (given.node == node or given.node not in keepers or "label" in fields[node])
    }


def fields_along(
    db: sqlite3.Connection, nodes: Sequence[int]
) -> dict[tuple[int, str], dict[int, Given]]:
    """By node and field, what it and each node above it says, by their height above it."""
    said: defaultdict[tuple[int, str], dict[int, Given]] = defaultdict(dict)
    for item, height, node, source, name, value in db.execute(
        _VALUES, {"nodes": json.dumps(nodes)}
    ):
        if height == 0 or field_named(name).inherited:
            by_height = said[item, name]
            if height not in by_height:
                by_height[height] = Given(node, source, [], [])
            if value is not None:
                by_height[height].values.append(value)
    return said


def fields_of(view: View, nodes: Sequence[int]) -> defaultdict[int, dict[str, Given]]:
    """For each field of each node, what holds: its own values, or those that it inherits."""
    said, contested = fields_along(view.db, nodes), defaultdict(list)
    for (_, name), by_height in said.items():
        if len(by_height) > 1:
            contested[name].append(by_height[min(by_height)].node)
    losers = {
        (node, name)
        for name, owners in contested.items()
        if view.table.has_units
        for node in overruled(view.db, view.table, name, np.array(owners)).tolist()
    }
    fields: defaultdict[int, dict[str, Given]] = defaultdict(dict)
    for (item, name), by_height in said.items():
        nearest, *others = (by_height[height] for height in sorted(by_height))
        if others and (nearest.node, name) in losers:
            nearest = others[0]._replace(overruled=nearest.values)
        if name == EVIDENCE:
            nearest = nearest._replace(values=[id for id in nearest.values if view.sees(int(id))])
        fields[item][name] = nearest
    return fields
