"""Albums and saved searches."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.output import show, tell
from findsight.cli.searching import given_search, searching_too
from findsight.core.errors import InputError
from findsight.library import Library


def members_in(words: Sequence[str]) -> list[int | str]:
    """Ids and paths. A `-` stands for the lines of standard input."""
    named: list[str] = []
    for word in words:
        named += map(os.fsdecode, sys.stdin.buffer.read().splitlines()) if word == "-" else [word]
    return [_member(name) for name in named if name]


def _member(name: str) -> int | str:
    if name.isdecimal():
        return int(name)
    return os.path.abspath(name) if os.path.isfile(name) else name


@click.command()
@click.argument(
    "action",
    type=click.Choice(["list", "show", "create", "add", "remove", "reorder", "rename", "delete"]),
    default="list",
    metavar="[ACTION]",
)
@click.argument("name", required=False)
@click.argument("items", nargs=-1)
@click.option("--where", metavar="EXPR", help="Take the items that pass this filter.")
@click.option("--before", metavar="ITEM", help="Where to reorder them to. Default: the end.")
@options.library
@options.as_json
def albums(
    action: str,
    name: str | None,
    items: tuple[str, ...],
    where: str | None,
    before: str | None,
    library: Path | None,
    as_json: bool,
) -> None:
    """List, show or change albums.

    \b
    findsight albums
    findsight albums show|delete NAME
    findsight albums create|add|remove|reorder NAME [ITEMS]...
    findsight albums rename NAME NEW_NAME

    ITEMS are ids or paths, and - reads them from standard input.

    Example: findsight search a red boat -k 10 | findsight albums create Boats -
    """
    takes_items = action in ("create", "add", "remove", "reorder")
    _check_words(action, name, items, any_more=takes_items)
    if (where and not takes_items) or (before and action != "reorder"):
        raise InputError(f"{action} takes no --{'before' if before else 'where'}")
    if takes_items and action != "create" and not (items or where):
        raise InputError(f"name the items to {action}, or give --where")
    with Library(library) as opened:
        if name is None:
            found = opened.albums.list()
        elif action == "show":
            listed = opened.albums.items(name)
            show(listed if as_json else [item.path for item in listed], as_json)
            return
        elif action == "delete":
            found = [opened.albums.get(name)]
            opened.albums.delete(name)
        elif action == "rename":
            found = [opened.albums.rename(name, items[0])]
        else:
            members = members_in(items) + (opened.searches.ids(where=where) if where else [])
            place = {"before": _member(before)} if before else {}
            found = [getattr(opened.albums, action)(name, members, **place)]
    _report(action, found, [f"{album.count:>7,}  {album.name}" for album in found], as_json)


@searching_too
@click.command()
@click.argument(
    "action",
    type=click.Choice(["list", "save", "run", "rename", "delete"]),
    default="list",
    metavar="[ACTION]",
)
@click.argument("name", required=False)
@click.argument("text", nargs=-1)
@click.option("--replace", is_flag=True, help="Save over a search of the same name.")
@options.library
@options.as_json
def searches(
    action: str,
    name: str | None,
    text: tuple[str, ...],
    replace: bool,
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Keep searches by name, and run them on today's pictures.

    \b
    findsight searches
    findsight searches save NAME [TEXT]...
    findsight searches run|delete NAME
    findsight searches rename NAME NEW_NAME

    Saving takes the options of `search`, and running takes those that are not part of a query.

    Example: findsight searches save Harbours --sketch boat.png --where date:..1900
    """
    _check_words(action, name, text, any_more=action == "save")
    with Library(library, model=model) as opened:
        query, given = given_search(opened, text if action == "save" else (), settings)
        if query and action != "save":
            raise InputError(f"{action} takes no query")
        if name is None:
            found = opened.searches.list()
        elif action == "run":
            show(opened.searches.run(name, **given), as_json)
            return
        elif action == "save":
            found = [opened.searches.save(name, query, replace=replace, **given)]
        elif action == "rename":
            found = [opened.searches.rename(name, text[0])]
        else:
            found = [opened.searches.get(name)]
            opened.searches.delete(name)
    _report(action, found, [f"{saved.name}\t{saved.summary}" for saved in found], as_json)


def _check_words(action: str, name: str | None, more: Sequence[str], *, any_more: bool) -> None:
    expected = {"list": 0, "rename": 2}.get(action, 1)
    count = (name is not None) + len(more)
    if count < expected or (count > expected and not any_more):
        wanted = ["no name", "a name", "a name and a new name"][expected]
        raise InputError(f"{action} takes {wanted}; put a name with spaces in quotes")


def _report(action: str, found: Sequence[Any], lines: list[str], as_json: bool) -> None:
    if as_json:
        show(found if action == "list" else found[0], as_json)
    elif action == "delete":
        tell(f"Deleted {found[0].name}.")
    elif lines:
        show(lines, as_json)
    else:
        tell("There are none yet; --help shows how to make one.")
