"""Albums, and the filter `album:`.

An album is a node that is never shown as an item. Its name is its title, and each member has a
numbered link to it. A member keeps its place while its file is gone.
"""

import difflib
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from findsight.catalogue.filter_syntax import TERM, Filter, Operand, Term, parse_filter, quote
from findsight.catalogue.namesakes import as_shown
from findsight.catalogue.node_table import Ids, Mask, parse_ids
from findsight.catalogue.values import Source, set_fields
from findsight.catalogue.view import View
from findsight.core.errors import FilterError
from findsight.core.text import fold, name_key
from findsight.store.database import scalar

_LINKS = "FROM links WHERE target = ? AND type = 'member'"


def album_names(db: sqlite3.Connection) -> dict[int, str]:
    return dict(
        db.execute(
            "SELECT nodes.id, value FROM nodes CROSS JOIN fields ON node = nodes.id"
            " WHERE parent IS NULL AND kind = 'album' AND name = 'title'"
        )
    )


def albums_in(view: View) -> dict[int, str]:
    """The names of those that the viewer may see."""
    return as_shown({id: name for id, name in album_names(view.db).items() if view.allows(id)})


def create_album(db: sqlite3.Connection, name: str) -> int:
    album = int(scalar(db, "INSERT INTO nodes (kind, shown) VALUES ('album', 0) RETURNING id"))
    name_album(db, album, name)
    return album


def name_album(db: sqlite3.Connection, album: int, name: str) -> None:
    set_fields(db, album, Source.PERSON, {"title": [name]})


def members(db: sqlite3.Connection, album: int) -> Ids:
    """In order, and with those that are out of sight."""
    nodes, positions = _numbered(db, album)
    return nodes[np.argsort(positions, kind="stable")]


def set_members(db: sqlite3.Connection, album: int, ordered: Sequence[int]) -> None:
    """Only the links that differ are written."""
    before = dict(zip(*(ids.tolist() for ids in _numbered(db, album)), strict=True))
    db.executemany(
        "REPLACE INTO links VALUES (?, 'member', ?, ?)",
        ((node, album, n) for n, node in enumerate(ordered) if before.pop(node, None) != n),
    )
    db.executemany(f"DELETE {_LINKS} AND source = ?", ((album, node) for node in before))
    db.execute("UPDATE nodes SET shown = shown WHERE id = ?", [album])  # gives it a new revision


def in_album_order(view: View, where: str | None, mask: Mask) -> Ids | None:
    """The nodes of `mask` as they are arranged in the first album that `where` requires, if any."""
    for value in _required(parse_filter(where)) if where and not where.isspace() else ():
        nodes = _in_album(view, value)
        nodes = nodes[mask[nodes]]
        return nodes[np.sort(np.unique(nodes, return_index=True)[1])]
    return None


def respelt(where: str, names: Mapping[int, str], others: Mapping[int, str]) -> str:
    """A filter that calls albums by their `names`, with their `others` in place of those."""

    def respell(match: re.Match[str]) -> str:
        term = parse_filter(match[0]) if (match["field"] or "").lower() == "album" else None
        value = term.value if isinstance(term, Term) else None
        if not value or value.is_prefix or not (found := _called(value.text, names)):
            return match[0]
        if not others.keys() >= set(found):
            raise FilterError(f"there is no album {value.text[:80]!r}", match.start())
        name, other = names[found[0]], others[found[0]]
        is_right = len(found) > 1 or (other == name and name_key(name) == name_key(value.text))
        return match[0] if is_right else f"album:{quote(other)}"

    return TERM.sub(respell, where)


def _required(tree: Filter) -> Iterator[Operand]:
    if isinstance(tree, Term):
        if tree.field == "album" and tree.value and not tree.value.is_prefix:
            yield tree.value
    elif tree.operator == "all":
        for part in tree.parts:
            yield from _required(part)


def _in_album(view: View, value: Operand) -> Ids:
    """The members in order, each document followed by its pages."""
    each = [members(view.db, album) for album in _named(view, value)]
    nodes, origins = view.with_heirs(np.concatenate([np.empty(0, np.int64), *each]))
    return nodes[np.argsort(origins, kind="stable")]


def _named(view: View, value: Operand) -> list[int]:
    names = albums_in(view)
    if value.is_prefix:
        return [album for album, name in names.items() if fold(name).startswith(fold(value.text))]
    if found := _called(value.text, names):
        return found
    nearest = difflib.get_close_matches(value.text, names.values(), n=1, cutoff=0.4)
    hint = f"; the nearest is {nearest[0]!r}" if nearest else ""
    raise FilterError(f"there is no album {value.text[:80]!r}{hint}", value.position)


def _called(text: str, names: Mapping[int, str]) -> list[int]:
    """The album of that name, or else those that differ only in accents and punctuation."""
    for key in (name_key, fold):
        wanted = key(text)
        if found := [album for album, name in names.items() if wanted and key(name) == wanted]:
            return found
    return []


def _numbered(db: sqlite3.Connection, album: int) -> tuple[Ids, Ids]:
    query = f"SELECT group_concat(source), group_concat(position) {_LINKS}"
    nodes, positions = db.execute(query, [album]).fetchone()
    return parse_ids(nodes), parse_ids(positions)


TERMS: dict[str, Callable[[View, Operand], Ids]] = {"album": _in_album}
