"""What a manifest shows: the pictures of an album, a unit, a folder or a file, in their order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.view import View
from findsight.core.errors import LimitError
from findsight.core.items import Item

MAX_CANVASES = 10_000

_MAX_NODES = 10 * MAX_CANVASES  # with the units and folders between them, and those out of sight
_BELOW = """
    WITH RECURSIVE tree (id, holder, position) AS (
        SELECT value, NULL, NULL FROM json_each(:tops)
        UNION ALL
        SELECT nodes.id, tree.id, nodes.position FROM tree JOIN nodes ON {link} = tree.id
        LIMIT :most + 1
    )
    SELECT id, holder FROM tree
    LEFT JOIN files ON files.node = id LEFT JOIN folders ON folders.node = id
    ORDER BY position, name, path, id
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
    # A file lies both in its folder and under its unit.
    is_folder = (view.table.kind[tops] == KINDS.index("folder")).any()
    query = _BELOW.format(link="parent" if is_folder else "above")
    rows = view.db.execute(
        query, {"tops": json.dumps(tops.tolist()), "most": _MAX_NODES}
    ).fetchall()
    seen = list({node for node, _ in rows if view.sees(node)})
    if len(rows) > _MAX_NODES or view.table.leaves[seen].sum() > MAX_CANVASES:
        raise LimitError(f"a manifest holds at most {MAX_CANVASES:,} pictures; choose a part")
    outlines = {item.id: Outline(item) for item in load_items(view, seen)}
    parts: dict[int, list[int]] = {}
    for node, holder in rows:
        parts.setdefault(holder, []).append(node)

    def filled(nodes: list[int]) -> list[Outline]:
        found = [outlines.pop(node) for node in nodes if node in outlines]
        for outline in found:
            outline.parts = filled(parts.get(outline.item.id, []))
        return [each for each in found if each.parts or view.table.picture[each.item.id]]

    return filled(tops.tolist())
