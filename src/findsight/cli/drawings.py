"""The commands that make line drawings to search with."""

from pathlib import Path

import click

from findsight.cli import options
from findsight.cli.output import show
from findsight.library import Library
from findsight.search.query import Example


@click.command()
@click.argument("picture")
@click.argument("file", type=options.PATH, required=False)
@click.option("--detail", default=0.5, metavar="SHARE", help="From 0 to 1. Default: 0.5.")
@options.overwrite
@options.library
@options.as_json
def trace(
    picture: str,
    file: Path | None,
    detail: float,
    overwrite: bool,
    library: Path | None,
    as_json: bool,
) -> None:
    """Turn a photo into a line drawing, to edit and give to --sketch.

    PICTURE is a path or an item's id. FILE is the PNG to write. Without it, each stroke is printed
    as a line of X,Y points.

    Example: findsight trace street.jpg outlines.png --detail 0.3
    """
    example = Example(int(picture) if picture.isdecimal() else picture)
    with Library(library) as opened:
        tracing = opened.trace(example, detail=detail)
        path = opened.save_lines(file, tracing, overwrite=overwrite) if file else None
    if path:
        show({"path": path} if as_json else path, as_json)
    else:
        strokes = [" ".join(f"{x:g},{y:g}" for x, y in stroke) for stroke in tracing.strokes]
        show(tracing if as_json else strokes, as_json)


@click.command()
@click.argument("drawing", type=options.PATH)
@click.argument("file", type=options.PATH)
@options.overwrite
@options.library
@options.as_json
def lines(drawing: Path, file: Path, overwrite: bool, library: Path | None, as_json: bool) -> None:
    """Write the lines that --sketch finds in a DRAWING to a PNG FILE.

    It shows what is left of a photo of paper, without the table and the shadows.

    Example: findsight lines notebook.jpg ink.png
    """
    with Library(library) as opened:
        path = opened.save_lines(file, drawing, overwrite=overwrite)
    show({"path": path} if as_json else path, as_json)
