"""From node ids to items."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from findsight.catalogue.view import View
from findsight.core.fields import Fields, field_named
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
    SELECT target, name FROM links JOIN files ON node = source
    WHERE type = 'manifestation' AND target IN {_LISTED}
"""
_VALUES = """
    WITH RECURSIVE line (item, node, height) AS (
        SELECT value, value, 0 FROM json_each(:nodes)
        UNION ALL
        SELECT item, above, height + 1 FROM line JOIN nodes ON id = node WHERE above NOT NULL
    )
    SELECT item, height, name, value FROM line CROSS JOIN fields ON fields.node = line.node
    WHERE wins ORDER BY fields.id
"""


def load_item(view: View, node: int) -> Item:
    view.require(node)
    return load_items(view, [node])[0]


def load_items(view: View, nodes: Sequence[int]) -> list[Item]:
    """The items for visible `nodes`, in their order, with own and inherited fields."""
    listed = {"nodes": json.dumps(nodes)}
    fields = _fields(view, listed)
    companions = defaultdict(list)
    for node, name in view.db.execute(_COMPANIONS, listed):
        companions[node].append(os.fsdecode(name))
    items = {}
    for row in view.db.execute(_PLACES, listed):
        node, kind, position, digest, place, name, offline, start, end, moment = row
        folder = os.fsdecode(place or "")
        items[node] = Item(
            id=node,
            kind=kind,
            path=Path(folder, os.fsdecode(name)) if name else Path(folder),
            fields={
                name: values if field_named(name).many or len(values) > 1 else values[0]
                for name, values in fields[node].items()
                if values
            },
            page=position + 1 if kind == "page" else None,
            start=start,
            end=end,
            moment=moment,
            sha256=digest and digest.hex(),
            offline=bool(offline),
            companions=tuple(Path(folder, name) for name in companions[node]),
        )
    return [items[node] for node in nodes]


def _fields(view: View, listed: dict[str, str]) -> defaultdict[int, Fields]:
    """For each field, the values of the nearest node that has it."""
    fields: defaultdict[int, Fields] = defaultdict(dict)
    nearest: dict[tuple[int, str], int] = {}
    for item, height, name, value in view.db.execute(_VALUES, listed):
        if height < nearest.get((item, name), height + 1):
            nearest[item, name] = height
            fields[item][name] = []
        if height == nearest[item, name] and value is not None:
            fields[item][name].append(value)
    return fields
