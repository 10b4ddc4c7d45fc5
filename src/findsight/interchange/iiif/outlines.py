"""What a manifest shows: the pictures of an album, a unit, a folder or a file, in their order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import LimitError
from findsight.core.items import Item

MAX_CANVASES = 10_000

_ORDER = """
    SELECT id FROM nodes LEFT JOIN files ON files.node = id LEFT JOIN folders ON folders.node = id
    WHERE id IN (SELECT value FROM json_each(?)) ORDER BY position, name, path, id
"""


@dataclass
class Outline:
    """A picture, or something that has parts."""

    item: Item
    parts: list["Outline"] = field(default_factory=list)

    def pictures(self) -> Iterator[Item]:
        if not self.parts:
            yield self.item
        for part in self.parts:
            yield from part.pictures()


def outlines_of(view: View, tops: Ids) -> list[Outline]:
    """Without what is out of sight, and without the branches that hold no picture."""
    below = view.with_heirs(tops)[0]
    below = np.unique(below[view.visible[below]])
    if view.table.leaves[below].sum() > MAX_CANVASES or len(below) > 5 * MAX_CANVASES:
        raise LimitError(f"a manifest holds at most {MAX_CANVASES:,} pictures; choose a part")
    ordered = [node for (node,) in view.db.execute(_ORDER, [json.dumps(below.tolist())])]
    outlines = {item.id: Outline(item) for item in load_items(view, ordered)}
    parts: dict[int, list[int]] = {}
    for node in ordered:
        parts.setdefault(int(view.table.above[node]), []).append(node)

    def filled(nodes: list[int]) -> list[Outline]:
        found = [outlines.pop(node) for node in nodes if node in outlines]
        for outline in found:
            outline.parts = filled(parts.get(outline.item.id, []))
        return [each for each in found if each.parts or view.table.picture[each.item.id]]

    return filled(tops.tolist())
