"""Finding the items that people name in their own lists: by file name, path or identifier."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from findsight.catalogue.view import View
from findsight.core.items import Naming
from findsight.core.text import fold, name_key, readable

_PAGE = re.compile(r"(.+)#(?:page|shot)=(\d{1,9})")
_ID = re.compile(r"(id:)?(\d{1,18})")
_LISTED = "(SELECT value FROM json_each(?))"


def items_named(view: View, names: Collection[str], by: Naming | None) -> dict[str, list[int]]:
    """All the items that each name may mean, so that the caller can tell unknown from ambiguous.

    A name is the end of a path, with or without its extension, or an identifier, or `id:42`.
    `#page=2` or `#shot=2` picks a part. Case counts only where it tells items apart. A bare
    number is an id only `by="id"`, since a mistyped file name would otherwise find some picture.
    """
    found = _look_up(view, names, by)
    # Formats that are split at spaces write them as %20.
    escaped = {name: unquote(name) for name in names if "%" in name and not found[name]}
    unescaped = _look_up(view, escaped.values(), by)
    return found | {name: unescaped[plain] for name, plain in escaped.items()}


def _look_up(view: View, names: Collection[str], by: Naming | None) -> dict[str, list[int]]:
    split = {name: _without_page(name) for name in names}
    wanted = {whole for whole, _ in split.values()}
    found: defaultdict[str, set[int]] = defaultdict(set)
    ways = [_by_id(wanted, bare=by == "id")]
    if by in (None, "identifier"):
        ways.append(_by_identifier(view, wanted))
    if by in (None, "name", "stem", "path"):
        ways.append(_by_path(view, wanted))
    for way in ways:
        for name, node in way:
            found[name].add(node)
    return {
        name: sorted(filter(view.sees, _pages(view, found[whole], page) if page else found[whole]))
        for name, (whole, page) in split.items()
    }


def _without_page(name: str) -> tuple[str, int | None]:
    match = _PAGE.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


def _pages(view: View, documents: Iterable[int], page: int) -> list[int]:
    query = f"SELECT id FROM nodes WHERE parent IN {_LISTED} AND position = ?"
    return [node for (node,) in view.db.execute(query, [str(list(documents)), page - 1])]


def _by_id(names: Iterable[str], *, bare: bool) -> Iterator[tuple[str, int]]:
    for name in names:
        if (match := _ID.fullmatch(name)) and (bare or match[1]):
            yield name, int(match[2])


def _by_identifier(view: View, names: Collection[str]) -> Iterator[tuple[str, int]]:
    if not names:
        return
    holders = defaultdict(list)
    for node, value in view.db.execute(
        "SELECT node, CAST(value AS TEXT) FROM fields"
        f" WHERE wins AND name = 'identifier' AND folded IN {_LISTED}",
        [json.dumps(list(map(fold, names)))],
    ):
        if view.sees(node):
            holders[name_key(value)].append((node, value))
    for name in names:
        yield from _preferring_case(name, readable(name), holders.get(name_key(name), []))


def _by_path(view: View, names: Collection[str]) -> Iterator[tuple[str, int]]:
    if not names:
        return
    tails = {name: _steps(name) for name in names}
    depths = {len(tail) for tail in tails.values()}
    lasts = {tail[-1].casefold() for tail in tails.values() if tail}
    stems = lasts | {PurePosixPath(last).stem for last in lasts}
    holders = defaultdict(list)
    for node, folder, file in view.db.execute(
        "SELECT files.node, path, name FROM files JOIN folders ON folders.node = folder"
        f" WHERE stem IN {_LISTED}",
        [json.dumps(list(stems))],
    ):
        if view.sees(node):
            *above, last = _steps(os.path.join(os.fsdecode(folder), os.fsdecode(file)))
            for ending in {last, PurePosixPath(last).stem}:
                for spelt in {"/".join([*above, ending][-depth:]) for depth in depths}:
                    holders[name_key(spelt)].append((node, spelt))
    for name, tail in tails.items():
        spelt = "/".join(tail)
        yield from _preferring_case(name, spelt, holders.get(name_key(spelt), []))


def _steps(path: str) -> list[str]:
    return [step for step in re.split(r"[/\\]", readable(path)) if step not in ("", ".", "..")]


def _preferring_case(
    name: str, spelt: str, holders: list[tuple[int, str]]
) -> Iterator[tuple[str, int]]:
    same = [holder for holder in holders if holder[1] == spelt]
    return ((name, node) for node, _ in same or holders)
