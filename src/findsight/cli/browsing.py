"""The commands that look through a collection without a query."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from findsight.cli import options
from findsight.cli.output import show, tell
from findsight.library import Library

if TYPE_CHECKING:
    from findsight.tasks.browsing.orders import Strip
    from findsight.tasks.browsing.timeline import Timeline
    from findsight.tasks.browsing.tree import Tree

_BAR_WIDTH = 50

_words = click.option("--words", "query", metavar="TEXT", help="Count only good matches for these.")
_where = click.option("--where", metavar="EXPR", help="Count only what passes this filter.")


@click.command()
@click.argument("folder", required=False)
@_words
@_where
@click.option("--depth", default=2, metavar="N", help="How many levels. Default: 2.")
@click.option("-k", default=1000, metavar="N", help="How many on each level. Default: 1000.")
@click.option("--offset", default=0, metavar="N", help="How many to pass over on the first.")
@click.option("--named", default="", metavar="TEXT", help="List those whose names hold TEXT.")
@options.library
@options.as_json
def tree(folder: str | None, library: Path | None, as_json: bool, **settings: Any) -> None:
    """Show the folders and documents, with their numbers of pictures.

    Example: findsight tree ~/Pictures --where date:2019 --depth 3
    """
    if folder and Path(folder).is_dir():
        folder = str(Path(folder).resolve())
    with Library(library) as opened:
        found = opened.browse.tree(below=folder, **settings)
    show(found if as_json else list(_tree_lines(found, bool(settings["named"]))), as_json)
    if (listed := sum(not branch.depth for branch in found.branches)) < found.total:
        tell(f"These are {listed:,} of {found.total:,}; -k and --offset give the others.")
    elif not listed:
        tell("No folder or document here holds a match.")


@click.command()
@_words
@_where
@click.option("--periods", default=48, metavar="N", help="The most bars. Default: 48.")
@options.library
@options.as_json
def dates(library: Path | None, as_json: bool, **settings: Any) -> None:
    """Show how many pictures there are of each year, month or day.

    A # stands for pictures of that period, and a ? for vague dates that may lie in it.

    Example: findsight dates --where 'date:2019 tag:holiday'
    """
    with Library(library) as opened:
        timeline = opened.browse.dates(**settings)
    show(timeline if as_json else list(_bars(timeline)), as_json)


@click.command()
@click.argument("id", type=int)
@click.option(
    "--order",
    type=click.Choice(["page", "date", "file"]),
    help="Default: the first of these that the item has.",
)
@click.option("--reach", default=10, metavar="N", help="How many on either side. Default: 10.")
@options.library
@options.as_json
def around(id: int, library: Path | None, as_json: bool, **settings: Any) -> None:
    """List what comes before and after an item.

    Example: findsight around 42 --order date
    """
    with Library(library) as opened:
        strip = opened.browse.around(id, **settings)
    show(strip if as_json else list(_strip_lines(strip)), as_json)
    if not strip.total:
        tell("A unit has no place among the pictures; `findsight describe` lists its siblings.")
        return
    tell(f"Number {strip.offset + strip.centre + 1:,} of {strip.total:,}, by {strip.order}.")


def _tree_lines(tree: Tree, whole_paths: bool) -> Iterator[str]:
    for branch in tree.branches:
        name = branch.name if branch.depth and not whole_paths else branch.path
        yield f"{branch.count:>9,}  {'  ' * branch.depth}{name}"


def _bars(timeline: Timeline) -> Iterator[str]:
    scale = _BAR_WIDTH / max([1, *(period.count for period in timeline.periods)])
    for period in timeline.periods:
        length = max(round(scale * period.count), bool(period.count))
        sure = round(length * (1 - period.vague / max(period.count, 1)))
        yield f"{period.value} {period.count:>9,} {'#' * sure}{'?' * (length - sure)}".rstrip()
    yield f"{timeline.undated:,} without a date"


def _strip_lines(strip: Strip) -> Iterator[str]:
    """Piped, just the paths, for the next program."""
    for index, item in enumerate(strip.items):
        mark, part = " >"[index == strip.centre], item.part and f"  {item.part}"
        yield f"{mark} {item.id:>7}  {item.where}{part}" if sys.stdout.isatty() else item.where
