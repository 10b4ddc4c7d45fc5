"""The command that says why an item matches."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.output import lines, show
from findsight.cli.searching import given_search, searching_too
from findsight.core.items import Reason
from findsight.library import Library
from findsight.search.options import Marks


@searching_too
@click.command()
@click.argument("id", type=int)
@click.argument("text", nargs=-1)
@options.library
@options.model
@options.as_json
def explain(
    id: int,
    text: tuple[str, ...],
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Show each query part's share in an item's score.

    It takes the query and the marks as `search` does.

    Example: findsight explain 42 a horse --sketch lines.png
    """
    with Library(library, model=model) as opened:
        query, _ = given_search(opened, text, settings)
        marks = {field.name: settings[field.name] for field in fields(Marks)}
        show(opened.explain(query, id, **marks), as_json)


@lines.register
def _reason_lines(reason: Reason) -> Iterator[str]:
    yield f"{reason.share:>5.0%}  {reason.part}: {reason.label}, score {reason.score:.2f}"
