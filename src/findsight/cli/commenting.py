"""The commands for comments."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from findsight.cli import options
from findsight.cli.collecting import members_in
from findsight.cli.output import lines, show
from findsight.core.comments import TRANSCRIPTIONS, Comment, Mark
from findsight.core.errors import InputError
from findsight.core.text import clock
from findsight.library import Library

_NAME = click.option("--name", help="What is marked, in its usual form. Default: the quote.")


def _item(word: str) -> int | str:
    if len(named := members_in([word])) != 1:
        raise InputError("name one item, by its id or its path")
    return named[0]


@click.group()
def comments() -> None:
    """List, add, change or delete comments.

    Example: findsight comments add street.jpg "The old mill" --box 120,80,300,200
    """


@comments.command("list")
@click.argument("item", required=False)
@click.option("-k", default=100, show_default=True, help="The most to list.")
@click.option("--offset", default=0, help="How many to skip.")
@options.library
@options.as_json
def list_comments(item: str | None, library: Path | None, as_json: bool, **paging: int) -> None:
    """List the comments of ITEM, which is an id or a path, or else the newest of all.

    Example: findsight comments list street.jpg
    """
    with Library(library) as opened:
        show(opened.comments.list(None if item is None else _item(item), **paging), as_json)


@comments.command()
@click.argument("item")
@click.argument("text", default="")
@click.option("--box", metavar="X,Y,W,H", help="A region, in pixels of the upright picture.")
@click.option(
    "--start", metavar="TIME", callback=options.moment, help="In a recording, such as 1:05."
)
@click.option("--end", metavar="TIME", callback=options.moment, help="Default: the start.")
@click.option("--quote", metavar="WORDS", help="Words of its transcription.")
@click.option("--field", type=click.Choice(TRANSCRIPTIONS), help="Where the quote is.")
@click.option("--offset", type=int, help="Take the occurrence nearest to this character.")
@click.option("--mark", type=click.Choice(get_args(Mark)), help="What it is.")
@_NAME
@options.library
@options.as_json
def add(item: str, box: str | None, library: Path | None, as_json: bool, **rest: Any) -> None:
    """Comment on ITEM, or on a region, a time span or words of it.

    Example: findsight comments add letter.tif --quote "M. Daly" --mark person --name "Marcus Daly"
    """
    try:
        numbers = None if box is None else [float(part) for part in box.split(",")]
    except ValueError:
        raise InputError("a box is four numbers: x, y, width and height, in pixels") from None
    with Library(library) as opened:
        show(opened.comments.add(_item(item), box=numbers, **rest), as_json)


@comments.command()
@click.argument("comment", type=int)
@click.argument("text", required=False)
@click.option("--mark", type=click.Choice([*get_args(Mark), "none"]), help="What it is.")
@_NAME
@options.library
@options.as_json
def edit(mark: Any, library: Path | None, as_json: bool, **rest: Any) -> None:
    """Change the text or the mark of the comment with the id COMMENT.

    Example: findsight comments edit 7 "The new mill"
    """
    with Library(library) as opened:
        show(opened.comments.edit(mark="" if mark == "none" else mark, **rest), as_json)


@comments.command()
@click.argument("comment", type=int)
@options.library
@options.as_json
def delete(comment: int, library: Path | None, as_json: bool) -> None:
    """Delete the comment with the id COMMENT, and print what it was.

    Example: findsight comments delete 7
    """
    with Library(library) as opened:
        old = opened.comments.get(comment)
        opened.comments.delete(old)
        show(old, as_json)


@lines.register
def _comment_lines(comment: Comment) -> Iterator[str]:
    parts = [f"{comment.id:>5}", f"item {comment.item}", comment.created[:10], comment.author]
    if comment.start is not None and comment.end is not None:
        parts.append("–".join(dict.fromkeys([clock(comment.start, 1), clock(comment.end, 1)])))
    if comment.box:
        parts.append(f"box {','.join(map(str, comment.box))}")
    if span := comment.span:
        parts.append(f"“{span.current}”" if span.current else f"“{span.quote}” (no longer there)")
    parts += [comment.mark and f"{comment.mark}: {comment.name}", comment.text]
    yield "  ".join(filter(None, parts)).replace("\n", " ")
