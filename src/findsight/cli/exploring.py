"""Neighbours, layouts and the overview."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.output import lines, show, tell
from findsight.cli.searching import take_words
from findsight.core.errors import NotFoundError
from findsight.library import Library
from findsight.tasks.exploring.results import Arrangement, CellContents, Hub, Neighbour, Overview

_where = click.option("--where", metavar="EXPR", help="A filter.")
_level = click.option("--level", default=2, metavar="N", help="Of zoom, from 0 to 4. Default: 2.")
_using = click.option(
    "--using", multiple=True, metavar="NAME", help="A descriptor to go by. Repeatable."
)


@click.command()
@click.argument("id", type=int)
@click.option("-k", default=24, metavar="N", help="How many. Default: 24.")
@_where
@click.option("--judged", multiple=True, type=int, metavar="ID", help="Leave it out. Repeatable.")
@_using
@click.option("--exact", is_flag=True, help="Skip every approximation.")
@options.library
@options.as_json
def neighbours(id: int, library: Path | None, as_json: bool, **settings: Any) -> None:
    """List the pictures nearest to one, in every way of being alike.

    `search` and `hubs` print the ids of pictures.

    Example: findsight neighbours 42 --where date:2019
    """
    with Library(library) as opened:
        _show_list(opened.explore.neighbours(id, **settings), as_json)


@click.command()
@click.option("-k", default=36, metavar="N", help="How many. Default: 36.")
@_where
@options.library
@options.as_json
def hubs(k: int, where: str | None, library: Path | None, as_json: bool) -> None:
    """List well-connected pictures to start browsing from.

    Example: findsight hubs -k 12
    """
    with Library(library) as opened:
        _show_list(opened.explore.hubs(k=k, where=where), as_json)


@click.command()
@click.argument("ids", nargs=-1, required=True, type=int, metavar="ID...")
@options.library
@options.as_json
def links(ids: tuple[int, ...], library: Path | None, as_json: bool) -> None:
    """List the pairs among some pictures that are nearest neighbours.

    Example: findsight links 41 42 57 90
    """
    with Library(library) as opened:
        pairs = opened.explore.links(ids)
    show(pairs if as_json else [f"{one}\t{other}" for one, other in pairs], as_json)
    if not pairs:
        tell("None of these is a nearest neighbour of another.")


@click.command()
@click.argument("text", nargs=-1)
@_where
@click.option("-k", default=100, metavar="N", help="How many hits. Default: 100.")
@click.option("--aspect", default=1.5, metavar="RATIO", help="Width over height. Default: 1.5.")
@_using
@options.library
@options.model
@options.as_json
def layout(
    text: tuple[str, ...],
    aspect: float,
    using: tuple[str, ...],
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Lay the ids of hits out, with like pictures side by side.

    Example: findsight layout boats --using colour_grid --json
    """
    with Library(library, model=model) as opened:
        words = take_words(opened, text, settings)
        hits = opened.search(words, **settings)
        show(opened.explore.layout(hits, aspect=aspect, using=using or None), as_json)


@click.command()
@click.argument("text", nargs=-1)
@_where
@_level
@click.option("--cell", type=(int, int), metavar="COLUMN ROW", help="List its pictures. From 0.")
@click.option("-k", default=100, metavar="N", help="How many of them. Default: 100.")
@options.library
@options.model
@options.as_json
def overview(
    text: tuple[str, ...],
    cell: tuple[int, int] | None,
    k: int,
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Map the collection by subject, and count pictures or hits in each cell.

    Example: findsight overview dogs --level 1
    """
    with Library(library, model=model) as opened:
        words = take_words(opened, text, settings)
        if cell:
            show(opened.explore.cell(*cell, words, k=k, **settings), as_json)
        else:
            show(opened.explore.overview(words, **settings), as_json)


@click.command()
@click.argument("id", type=int)
@_level
@options.library
@options.as_json
def locate(id: int, level: int, library: Path | None, as_json: bool) -> None:
    """Print the column and the row of a picture's cell in the overview.

    Example: findsight overview --cell $(findsight locate 42)
    """
    with Library(library) as opened:
        spot = opened.explore.locate(id, level=level)
    if spot is None:
        raise NotFoundError(f"item {id} is no picture, or indexing has yet to describe it")
    show(spot if as_json else f"{spot.column} {spot.row}", as_json)


def _show_list(found: list[Neighbour] | list[Hub], as_json: bool) -> None:
    show(found, as_json)
    if not found:
        tell("Nothing found.")


@lines.register
def _neighbour_lines(found: Neighbour) -> Iterator[str]:
    weights = " ".join(f"{name}={weight:.2f}" for name, weight in found.weights.items())
    yield _path_line(f"ring {found.ring} {found.support:4.0%}  {weights}", found.id, found.file)


@lines.register
def _hub_lines(hub: Hub) -> Iterator[str]:
    yield _path_line(f"{hub.share:4.0%}", hub.id, hub.file)


@lines.register
def _cell_lines(contents: CellContents) -> Iterator[str]:
    for place, item in enumerate(contents.items):
        yield _path_line("hit" if place < contents.hits else "   ", item.id, item.file)


@lines.register
def _arrangement_lines(arrangement: Arrangement) -> Iterator[str]:
    ids = {(spot.column, spot.row): str(spot.id) for spot in arrangement.spots}
    return _table(arrangement.columns, arrangement.rows, ids)


@lines.register
def _overview_lines(overview: Overview) -> Iterator[str]:
    counts = {
        (cell.column, cell.row): f"{cell.hits}/{cell.count}" if cell.hits else str(cell.count)
        for cell in overview.cells
    }
    return _table(overview.columns, overview.rows, counts)


def _path_line(remark: str, id: int, path: Path) -> str:
    """Piped, just the path, for the next program."""
    return f"{remark} {id:>7}  {path}" if sys.stdout.isatty() else str(path)


def _table(columns: int, rows: int, texts: Mapping[tuple[int, int], str]) -> Iterator[str]:
    width = max(map(len, texts.values()), default=1)
    for row in range(rows):
        yield " ".join(texts.get((column, row), ".").rjust(width) for column in range(columns))
