"""How people refer to description units."""

import json
import re
from collections.abc import Sequence

import numpy as np

from findsight.catalogue.filter_syntax import quote
from findsight.catalogue.phrases import nodes_with_phrase
from findsight.catalogue.view import View
from findsight.core.text import fold

_BY_ID = re.compile(r"#([0-9]{1,15})(?: .*)?", re.DOTALL)
_LONGEST_REMINDER = 60


def units_named(view: View, text: str) -> list[int]:
    """The unit with this `#id`, which words may follow, or all with this title or identifier."""
    if by_id := _BY_ID.fullmatch(text):
        if view.sees(node := int(by_id[1])) and view.table.units[node]:
            return [node]
        if text == f"#{by_id[1]}":
            return []
    return units_with(view, text, whole=True)


def units_with(view: View, text: str, *, whole: bool = False) -> list[int]:
    """The units with these words in their own title or identifier. The last may be unfinished."""
    if not (view.table.has_units and (folded := fold(text))):
        return []
    each = [
        nodes_with_phrase(view, folded, name, whole=whole, prefix=not whole)
        for name in ("title", "identifier")
    ]
    nodes = np.unique(np.concatenate(each))
    units: list[int] = nodes[view.table.units[nodes] & view.visible[nodes]].tolist()
    return units


def filter_for(unit: int, title: str) -> str:
    """By id, since titles repeat and change. The title is there for people to read."""
    return "in:" + quote(f"#{unit} {' '.join(title.split())[:_LONGEST_REMINDER]}".strip())


def in_order(view: View, units: Sequence[int]) -> list[int]:
    """As they are arranged in their parents."""
    query = "SELECT nodes.id FROM json_each(?) CROSS JOIN nodes ON nodes.id = value"
    rows = view.db.execute(f"{query} ORDER BY nodes.parent, position, 1", [json.dumps(units)])
    return [unit for (unit,) in rows]
