"""Clips, and the options of `search` that ask for one shot after another."""

from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.output import show
from findsight.core.errors import InputError
from findsight.library import Library
from findsight.search.query import Example, Query, Sketch, query_of

search_options = options.together(
    click.option("--then", metavar="TEXT", help="In a video, followed by a shot of this."),
    click.option("--then-like", type=options.PATH, metavar="FILE", help="Or by one like this."),
    click.option("--then-sketch", type=options.PATH, metavar="FILE", help="Or like this drawing."),
    click.option("--within", type=float, metavar="SECONDS", help="How soon after. Default: 10."),
    click.option("--group", is_flag=True, help="One hit for each video or document: its best."),
)


def take_sequence(first: Query | None, settings: dict[str, Any]) -> Query | None:
    """Remove these options from a command's `settings`, and add to `first` what is to follow."""
    words, like, sketch, within = map(settings.pop, ("then", "then_like", "then_sketch", "within"))
    looks = [kind(source) for kind, source in ((Example, like), (Sketch, sketch)) if source]
    second = query_of(words or "", *looks)
    if second is None and within is None:
        return first
    if first is None or second is None:
        raise InputError("a sequence needs a query, and --then, --then-like or --then-sketch")
    return first.then(second) if within is None else first.then(second, within=within)


@click.command()
@click.argument("file", type=options.PATH)
@click.argument("item", type=int)
@click.option("--start", callback=options.moment, metavar="TIME", help="Default: that of the shot.")
@click.option("--end", callback=options.moment, metavar="TIME", help="Likewise.")
@options.overwrite
@options.library
@options.as_json
def clip(file: Path, item: int, library: Path | None, as_json: bool, **settings: Any) -> None:
    """Write a shot, or any span of its video, to an MP4 FILE.

    ITEM is the id of a shot, a video or a sound file, as `search` shows it.

    Example: findsight clip goal.mp4 1207 --start 41:05 --end 41:20.5
    """
    with Library(library) as opened:
        path = opened.clip(file, item, **settings)
    show({"path": path} if as_json else path, as_json)
