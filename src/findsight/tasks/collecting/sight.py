"""Which saved searches a viewer may know of."""

import json
from collections.abc import Iterator
from typing import Any

from findsight.catalogue.albums import album_names, albums_in, respelt
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.memo import once
from findsight.catalogue.view import View
from findsight.core.errors import FilterError


def is_in_sight(view: View, request: str) -> bool:
    """Not if its JSON names an item, a collection or a field that is withheld.

    What it would find does not count, or saving a search would tell what restricted items say.
    """
    if view.table.withheld is None:
        return True
    return once(view.table, ("search", request), lambda: _is_open(view, json.loads(request)))


def _is_open(view: View, request: dict[str, Any]) -> bool:
    marked = [
        id for marks in ("relevant", "irrelevant", "targets") for id in request.get(marks, ())
    ]
    try:
        filter_mask(view, respelt(request.get("where", ""), album_names(view.db), albums_in(view)))
    except FilterError:
        return False
    return all(view.allows(int(id)) for id in (*marked, *_examples(request.get("query", {}))))


def _examples(part: dict[str, Any]) -> Iterator[int]:
    if part.get("type") == "item":
        yield part["id"]
    for inner in (*part.get("parts", ()), part.get("first"), part.get("second")):
        yield from _examples(inner) if inner else ()
