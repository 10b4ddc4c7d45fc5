"""The commands of cataloguing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from findsight.cli import options
from findsight.cli.collecting import members_in
from findsight.cli.output import show, tell
from findsight.core.errors import InputError
from findsight.library import Library

if TYPE_CHECKING:
    from findsight.core.items import Item
    from findsight.core.schemes import Scheme
    from findsight.tasks.describing.views import Statement, Structure

_ANY = 10**9
# For each action: the least and the most words that follow it, and the options that it takes.
_UNIT_ACTIONS = {
    "tree": (0, 1, {"where", "depth"}),
    "create": (2, 2, {"into", "scheme"}),
    "rename": (2, 2, set()),
    "move": (1, 1, {"into", "position"}),
    "reorder": (1, 1, {"position"}),
    "delete": (1, 1, {"with_parts"}),
    "file": (1, _ANY, {"where"}),
    "unfile": (0, _ANY, {"where"}),
}
_SCHEME_ACTIONS = {"list": (0, 0), "define": (2, _ANY), "delete": (1, 1)}
_FILE_ACTIONS = {"list": (1, 1), "join": (1, _ANY), "part": (2, 2), "show": (2, 2), "role": (3, 3)}


def _action(actions: dict[str, Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choice = click.Choice(list(actions))
    return click.argument("action", type=choice, default=next(iter(actions)), metavar="[ACTION]")


@click.command()
@_action(_UNIT_ACTIONS)
@click.argument("words", nargs=-1)
@click.option("--into", metavar="UNIT", help="The parent. Default: none, so it is at the top.")
@click.option("--scheme", metavar="NAME", help="Of a new unit at the top. Default: ISAD(G).")
@click.option("--position", type=int, metavar="N", help="Among its siblings, from 1.")
@click.option("--where", metavar="EXPR", help="Take or count the items that pass this filter.")
@click.option("--depth", type=int, metavar="N", help="How many levels to list. Default: 3.")
@click.option("--with-parts", is_flag=True, default=None, help="Delete the units in it too.")
@options.library
@options.as_json
def units(
    action: str, words: tuple[str, ...], library: Path | None, as_json: bool, **given: Any
) -> None:
    """List or arrange the description units, and file items under them.

    \b
    findsight units [tree [UNIT]]
    findsight units create LEVEL TITLE [--into UNIT]
    findsight units rename UNIT TITLE
    findsight units move UNIT [--into UNIT] [--position N]
    findsight units reorder UNIT --position N
    findsight units delete UNIT
    findsight units file UNIT [ITEMS]...
    findsight units unfile [ITEMS]...

    A UNIT is an id, a title or an identifier. ITEMS are ids or paths, and - reads them from
    standard input. `findsight edit` describes a unit.

    Example: findsight units file "Butte mines" --where folder:butte
    """
    least, most, takes = _UNIT_ACTIONS[action]
    _check_words(action, words, least, most)
    if extra := [name for name, value in given.items() if value is not None and name not in takes]:
        raise InputError(f"{action} takes no --{extra[0].replace('_', '-')}")
    with Library(library) as opened:
        if action == "tree":
            _show_tree(opened, words, given, as_json)
        elif action in ("file", "unfile"):
            _file(opened, action, words, given["where"], as_json)
        elif action == "delete":
            count = opened.units.delete(_unit(words[0]), with_parts=bool(given["with_parts"]))
            _report({"deleted": count}, f"{count:,} deleted", as_json)
        else:
            unit = _arrange(opened, action, words, given)
            _report(unit, _line(unit), as_json)


@click.command()
@_action(_SCHEME_ACTIONS)
@click.argument("words", nargs=-1)
@options.library
@options.as_json
def schemes(action: str, words: tuple[str, ...], library: Path | None, as_json: bool) -> None:
    """List, define or delete schemes: the levels that description units can have.

    \b
    findsight schemes
    findsight schemes define NAME LEVEL[:PARENT,...]...
    findsight schemes delete NAME

    A level without parents, or with the parent `top`, can begin a tree.

    Example: findsight schemes define Boxes collection box:collection item:box,collection
    """
    _check_words(action, words, *_SCHEME_ACTIONS[action])
    with Library(library) as opened:
        if action == "list":
            found = opened.schemes.list()
            show(found if as_json else [line for s in found for line in _levels(s)], as_json)
        elif action == "define":
            pairs = (word.partition(":") for word in words[1:])
            levels = {level: parents.split(",") if parents else [] for level, _, parents in pairs}
            scheme = opened.schemes.define(words[0], levels)
            show(scheme if as_json else list(_levels(scheme)), as_json)
        else:
            scheme = opened.schemes.get(words[0])
            opened.schemes.delete(scheme.name)
            _report(scheme, f"Deleted {scheme.name}.", as_json)


@click.command()
@click.argument("item")
@click.option("--own", is_flag=True, help="Leave out what it inherits.")
@options.library
@options.as_json
def describe(item: str, own: bool, library: Path | None, as_json: bool) -> None:
    """Show where an item lies, and where each of its fields comes from.

    ITEM is an id, or a unit's title or identifier.

    Example: findsight describe 42
    """
    with Library(library) as opened:
        structure = opened.units.structure(_unit(item))
        description = opened.units.description(_unit(item), full=not own)
    lines = [*map(_statement, description), *_structure(structure)]
    show({"description": description, "structure": structure} if as_json else lines, as_json)


@click.command()
@_action(_FILE_ACTIONS)
@click.argument("words", nargs=-1)
@options.library
@options.as_json
def manifestations(
    action: str, words: tuple[str, ...], library: Path | None, as_json: bool
) -> None:
    """Join files as one item, part them, and give each a role.

    \b
    findsight manifestations list ITEM
    findsight manifestations join ITEMS...
    findsight manifestations part|show ITEM FILE
    findsight manifestations role ITEM FILE ROLE

    Items and files are ids or paths. The first file of an item is the one that searches show.

    Example: findsight manifestations join web/0042.jpg masters/0042.tif
    """
    _check_words(action, words, *_FILE_ACTIONS[action])
    with Library(library) as opened:
        if action == "join":
            files = opened.manifestations.join(members_in(words))
        else:
            verb = {"list": "of", "role": "set_role"}.get(action, action)
            files = getattr(opened.manifestations, verb)(*members_in(words[:2]), *words[2:])
    lines = [
        f"{file.id:>7}  {file.role or '-':<12} {file.path}" + " (gone)" * (not file.present)
        for file in files
    ]
    show(files if as_json else lines, as_json)


def _check_words(action: str, words: Sequence[str], least: int, most: int) -> None:
    if not least <= len(words) <= most:
        amount = "few" if len(words) < least else "many"
        raise InputError(
            f"too {amount} words for {action}; see --help, and quote a name with spaces"
        )


def _unit(word: str) -> int | str:
    """An identifier such as 0042 is no id."""
    return int(word) if word.isdecimal() and word[0] != "0" and len(word) < 16 else word


def _arrange(opened: Library, action: str, words: Sequence[str], given: dict[str, Any]) -> Item:
    parent = _unit(given["into"]) if given["into"] is not None else None
    if action == "create":
        return opened.units.create(words[1], words[0], parent=parent, scheme=given["scheme"])
    if action == "rename":
        return opened.units.rename(_unit(words[0]), words[1])
    if action == "move":
        return opened.units.move(_unit(words[0]), parent, position=given["position"])
    if given["position"] is None:
        raise InputError("reorder needs --position")
    return opened.units.reorder(_unit(words[0]), given["position"])


def _file(
    opened: Library, action: str, words: Sequence[str], where: str | None, as_json: bool
) -> None:
    unit, items = (_unit(words[0]), words[1:]) if action == "file" else (None, words)
    if not (items or where):
        raise InputError(f"name the items to {action}, or give --where")
    members = members_in(items) + (opened.searches.ids(where=where) if where else [])
    moved = opened.units.file(members, unit)
    _report({"moved": moved}, f"{moved:,} {action}d", as_json)


def _show_tree(opened: Library, words: Sequence[str], given: dict[str, Any], as_json: bool) -> None:
    below = opened.units.get(_unit(words[0])) if words else None
    depth = 3 if given["depth"] is None else given["depth"]
    tree = opened.browse.tree(of="units", below=below, where=given["where"], depth=depth)
    lines = [
        f"{unit.id:>7} {unit.count:>9,}  {'  ' * unit.depth}[{unit.level or 'unit'}] {unit.name}"
        for unit in tree.branches
    ]
    show(tree if as_json else lines, as_json)
    if (listed := sum(not unit.depth for unit in tree.branches)) < tree.total:
        tell(f"These are the first {listed:,} of {tree.total:,}.")
    elif not listed:
        tell("There are no such units; --help shows how to make one.")


def _report(result: object, line: str, as_json: bool) -> None:
    show(result if as_json else line, as_json)


def _line(item: Item) -> str:
    return f"{item.id:>7}  {item.where}  {item.part}".rstrip()


def _levels(scheme: Scheme) -> Iterator[str]:
    yield scheme.name
    for level, parents in scheme.levels.items():
        yield f"  {level}: {', '.join(parents)}"


def _statement(said: Statement) -> str:
    origin = f", from the {said.origin.level} {said.origin.name}" if said.origin else ""
    instead = f"; the file says {', '.join(map(str, said.overruled))}" if said.overruled else ""
    return f"{said.name}: {', '.join(map(str, said.values))}  ({said.source}{origin}{instead})"


def _structure(structure: Structure) -> Iterator[str]:
    beside = {"Previous": structure.previous, "Next": structure.next}
    yield from (f"Above    {_line(item)}" for item in structure.above)
    yield from (f"{word:<9}{_line(item)}" for word, item in beside.items() if item)
    yield from (f"Part     {_line(item)}" for item in structure.parts)
    if more := structure.total - len(structure.parts):
        yield f"and {more:,} more parts"
