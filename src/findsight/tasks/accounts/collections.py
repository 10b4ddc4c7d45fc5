"""Naming the folders, units and albums that can be restricted or published."""

import os
from typing import Protocol, SupportsInt, TypeAlias

import numpy as np

from findsight.catalogue.albums import album_names
from findsight.catalogue.naming import items_named
from findsight.catalogue.phrases import nodes_with_phrase
from findsight.catalogue.subtrees import find_branches
from findsight.catalogue.view import View
from findsight.core.accounts import Collection
from findsight.core.errors import InputError, NotFoundError
from findsight.core.paths import PathLike, checked
from findsight.core.text import fold, name_key, readable
from findsight.store.database import scalar

_ABOUT = """
    SELECT kind, (SELECT path FROM folders WHERE node = nodes.id), (
        SELECT value FROM fields WHERE node = nodes.id AND wins AND value NOT NULL
        AND name IN ('title', 'identifier', 'name') ORDER BY name DESC
    ) FROM nodes WHERE id = ?
"""


class Identified(Protocol):
    @property
    def id(self) -> int: ...


AnyCollection: TypeAlias = Identified | int | PathLike
"""An album, a branch or an item, or its id, `#id`, path, identifier or name."""


def collection_of(view: View, id: int) -> Collection:
    about = view.db.execute(_ABOUT, [id]).fetchone() if 0 < id < len(view.table) else None
    kind, path, title = about or ("deleted", None, None)
    path = path and os.fsdecode(path)
    name = readable(os.path.basename(path) or path) if path else str(title or f"#{id}")
    return Collection(id, kind, name, path)


def find_collection(view: View, given: AnyCollection, listed: list[int]) -> Collection:
    """Those that are `listed` are found even if they have gone."""
    if isinstance(given, str) and given[:1] == "#" and given[1:19].isdecimal():
        given = int(given[1:19])
    if not isinstance(given, str | os.PathLike):
        found = collection_of(view, int(given) if isinstance(given, SupportsInt) else given.id)
        if found.kind == "deleted" and found.id not in listed:
            raise NotFoundError(f"there is no collection #{found.id}")
        return found
    text = os.fspath(given)
    match [collection_of(view, id) for id in _named(view, text, listed)]:
        case []:
            raise NotFoundError(f"the library has no folder, unit or album {text[-200:]!r}")
        case [found]:
            return found
        case several:
            choices = ", ".join(f"#{c.id} ({c.kind} {c.path or c.name})" for c in several[:5])
            raise InputError(f"{text[-200:]!r} names {len(several)} collections: {choices}")


def collections_named(view: View, text: str, most: int) -> list[Collection]:
    """Up to `most` albums, units and folders each. Without a `text`, those near the top."""
    part = name_key(text)
    albums = [id for id, name in album_names(view.db).items() if part in name_key(name)]
    if part and (words := fold(text)):
        holders = [nodes_with_phrase(view, words, n, prefix=True) for n in ("title", "identifier")]
        units = np.unique(np.concatenate(holders))
    else:
        units = np.flatnonzero(view.table.units & (view.table.above == 0) & (not part))
    folders = [
        id
        for id, path in view.db.execute("SELECT node, path FROM folders ORDER BY length(path)")
        if view.sees(id) and part in name_key(os.path.basename(os.fsdecode(path)))
    ]
    found = albums[:most] + units[view.table.units[units]][:most].tolist() + folders[:most]
    return [collection_of(view, id) for id in found]


def _named(view: View, text: str, listed: list[int]) -> list[int]:
    names = album_names(view.db) | {id: collection_of(view, id).name for id in listed}
    found = {id for id, name in names.items() if name_key(name) == name_key(text)}
    found.update(find_branches(view, text))
    if not found and text:
        path = os.fsencode(os.path.realpath(checked(text)))
        found = {scalar(view.db, "SELECT node FROM folders WHERE path = ?", [path])} - {None}
    return sorted(found) or items_named(view, [text], None)[text]
