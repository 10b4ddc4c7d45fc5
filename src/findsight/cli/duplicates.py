"""Groups of copies."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from findsight.cli import options
from findsight.cli.output import lines, progress_bar, show, tell
from findsight.core.items import Item
from findsight.library import Library
from findsight.tasks.duplicates.results import Duplicates


@click.command()
@click.option("--where", metavar="EXPR", help="Only among the items that pass this filter.")
@click.option(
    "--dismiss", multiple=True, type=int, metavar="ID", help="It is no duplicate. Remembered."
)
@click.option("--restore", multiple=True, type=int, metavar="ID", help="Undo --dismiss.")
@click.option(
    "--best", multiple=True, type=int, metavar="ID", help="It is the best copy. Remembered."
)
@options.library
@options.as_json
def duplicates(
    where: str | None,
    dismiss: tuple[int, ...],
    restore: tuple[int, ...],
    best: tuple[int, ...],
    library: Path | None,
    as_json: bool,
) -> None:
    """List groups of copies, each with the best first. Nothing is deleted.

    A copy may be resized, recompressed, cropped, framed, mirrored, turned or changed in tone.

    Example: findsight duplicates --where date:2019
    """
    with Library(library) as opened, progress_bar() as progress:
        if dismiss or restore or best:
            opened.copies.search(progress)
            opened.copies.restore(*restore)
            opened.copies.dismiss(*dismiss)
            for item in best:
                opened.copies.choose(item)
        groups = opened.duplicates(where=where, progress=progress)
    show(groups, as_json)


@lines.register
def _(groups: Duplicates) -> Iterator[str]:
    for number, group in enumerate(groups):
        yield from [""] * bool(number)
        yield from map(_line, group)
    extra = sum(len(group) - 1 for group in groups)
    tell(f"Groups: {len(groups):,}. Extra copies: {extra:,}." if groups else "No duplicates found.")


def _line(item: Item) -> str:
    """Piped, just the path. A page says so, or one would take its whole file for a copy."""
    place = f"{item.path}" + (item.part and f"\t{item.part}")
    if not sys.stdout.isatty():
        return place
    width, height = item.fields.get("width", "?"), item.fields.get("height", "?")
    return f"{item.id:>7} {width!s:>6} × {height!s:<6} {place}"
