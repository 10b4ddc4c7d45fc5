"""`library.albums`: pictures that someone has gathered and put in order."""

from __future__ import annotations

import builtins
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from findsight.catalogue.albums import (
    album_names,
    albums_in,
    create_album,
    members,
    name_album,
    set_members,
)
from findsight.catalogue.filter_syntax import quote
from findsight.catalogue.items import load_items
from findsight.catalogue.namesakes import as_stored, without_number
from findsight.catalogue.naming import items_named
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import InputError, NotFoundError
from findsight.core.items import Item
from findsight.core.paths import PathLike
from findsight.core.text import name_key
from findsight.search.feedback import present
from findsight.tasks.collecting.names import id_of, new_name
from findsight.tasks.collecting.searches import follow_renamed_album
from findsight.tasks.workspace import Workspace

Member: TypeAlias = Item | int | PathLike
Members: TypeAlias = Iterable[Member] | Member


@dataclass(frozen=True)
class Album:
    id: int
    name: str
    count: int  # of members, without those whose files have gone
    cover: int | None  # the first of them
    where: str  # the filter that lists them in their order


AnyAlbum: TypeAlias = Album | str | int


class Albums:
    """An album is given by its name or its id, and a member as an item, an id or a path."""

    def __init__(self, workspace: Workspace) -> None:
        self._catalogue = workspace.catalogue
        self._changing = workspace.changing

    def list(self) -> builtins.list[Album]:
        """All albums, by name."""
        with self._catalogue.view() as view:
            albums = [_album(view, id, name) for id, name in albums_in(view).items()]
        return sorted(albums, key=lambda album: name_key(album.name))

    def get(self, album: AnyAlbum) -> Album:
        """One album, with its count and its cover."""
        with self._catalogue.view() as view:
            names = albums_in(view)
            id = _id(album, names)
            return _album(view, id, names[id])

    def items(self, album: AnyAlbum) -> builtins.list[Item]:
        """The members, in order. `search(where=album.where)` gives them a page at a time."""
        with self._catalogue.view() as view:
            return load_items(view, _shown(view, _id(album, albums_in(view))).tolist())

    def ids(self, album: AnyAlbum) -> builtins.list[int]:
        """The ids of the members, in order."""
        with self._catalogue.view() as view:
            ids: builtins.list[int] = _shown(view, _id(album, albums_in(view))).tolist()
        return ids

    def create(self, name: str, items: Members = ()) -> Album:
        """Make an album, with `items` as its first members."""
        nodes = self._nodes(items)
        with self._changing("") as change, self._catalogue.view() as view:
            name = new_name(name, albums_in(view), "an album")
            id = create_album(change.db, as_stored(name, album_names(change.db)))
            set_members(change.db, id, nodes)
            change.summary = f"Created the album “{name}”"
        return self.get(id)

    def rename(self, album: AnyAlbum, name: str) -> Album:
        """Give an album another name. Saved searches that filter by it follow."""
        with self._changing("") as change, self._catalogue.view() as view:
            names, stored = albums_in(view), album_names(db := change.db)
            id = _id(album, names)
            name = new_name(name, names, "an album", of=id)
            name_album(db, id, as_stored(name, stored, id))
            follow_renamed_album(db, stored)
            change.summary = f"Renamed the album “{without_number(names[id])}” to “{name}”"
        return self.get(id)

    def delete(self, album: AnyAlbum) -> None:
        """Delete an album. Its pictures stay in the library."""
        album = self.get(album)  # which refuses one that is restricted
        with self._changing("") as change:
            names = album_names(change.db)
            change.db.execute("DELETE FROM nodes WHERE id = ?", [id := _id(album, names)])
            change.summary = f"Deleted the album “{without_number(names[id])}”"

    def add(self, album: AnyAlbum, items: Members) -> Album:
        """Add `items` at the end. Those that are already in the album stay where they are."""
        nodes = self._nodes(items)
        return self._change(album, "Added to", lambda order: [*dict.fromkeys(order + nodes)])

    def remove(self, album: AnyAlbum, items: Members) -> Album:
        """Take `items` out of the album. They stay in the library."""
        leaving = set(self._nodes(items))
        return self._change(
            album, "Removed from", lambda order: [n for n in order if n not in leaving]
        )

    def reorder(self, album: AnyAlbum, items: Members, *, before: Member | None = None) -> Album:
        """Move these members, in the order given, in front of `before`, or else to the end."""
        moved = self._nodes(items)
        anchor = [] if before is None else self._nodes(before)

        def rearranged(order: builtins.list[int]) -> builtins.list[int]:
            for stranger in set(moved + anchor).difference(order):
                raise InputError(f"item {stranger} is not in this album")
            place, moving = order.index(anchor[0]) if anchor else len(order), set(moved)
            head, tail = (
                [n for n in part if n not in moving] for part in (order[:place], order[place:])
            )
            return head + moved + tail

        return self._change(album, "Reordered", rearranged)

    def _change(
        self,
        album: AnyAlbum,
        verb: str,
        arrange: Callable[[builtins.list[int]], builtins.list[int]],
    ) -> Album:
        album = self.get(album)
        with self._changing("") as change:
            id = _id(album, names := album_names(change.db))
            set_members(change.db, id, arrange(members(change.db, id).tolist()))
            change.summary = f"{verb} the album “{without_number(names[id])}”"
        return self.get(id)

    def _nodes(self, items: Members) -> builtins.list[int]:
        """Without those that have left the library since someone selected them."""
        with self._catalogue.view() as view:
            nodes = nodes_of(view, items)
            for node in filter(view.sees, nodes):
                view.picture_of(node)  # a folder has none, and no identity but its path
            return present(view, nodes)


def nodes_of(view: View, items: Members) -> list[int]:
    """The ids of items, in order and without repeats."""
    several = items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
    given = [
        item.id
        if isinstance(item, Item)
        else os.path.expanduser(os.fspath(item))
        if isinstance(item, str | os.PathLike)
        else int(item)
        for item in several
    ]
    named = items_named(view, [name for name in given if isinstance(name, str)], None)
    for name, nodes in named.items():
        if not nodes:
            raise NotFoundError(f"{name} is not in the library")
        if len(nodes) > 1:
            raise InputError(f"{name} names {len(nodes)} items; give more of its path, or its id")
    return [*dict.fromkeys(named[item][0] if isinstance(item, str) else item for item in given)]


def _id(album: AnyAlbum, names: dict[int, str]) -> int:
    return id_of(album.id if isinstance(album, Album) else album, names, "album")


def _shown(view: View, album: int) -> Ids:
    nodes = members(view.db, album)
    return nodes[view.visible[nodes]]


def _album(view: View, id: int, name: str) -> Album:
    nodes = _shown(view, id)
    cover = int(nodes[0]) if len(nodes) else None
    return Album(id, name, len(nodes), cover, f"album:{quote(name)}")
