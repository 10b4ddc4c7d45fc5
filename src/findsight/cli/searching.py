"""The commands that find pictures."""

import copy
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from findsight.cli import looks, moments, options
from findsight.cli.output import show, tell, tell_remarks
from findsight.library import Library
from findsight.search.options import Method
from findsight.search.query import Query, query_of


@click.command()
@click.argument("folders", nargs=-1, type=options.PATH)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8642, or any free one."
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Listen there, such as on 0.0.0.0. It takes an archivist. Default: 127.0.0.1.",
)
@click.option(
    "--url",
    "urls",
    multiple=True,
    metavar="URL",
    help="The address that people type, such as that of an HTTPS proxy. Repeatable.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@options.exclude
@options.cluster
@options.library
@options.model
@options.device
@options.as_json
def serve(
    folders: tuple[Path, ...],
    port: int | None,
    host: str,
    urls: tuple[str, ...],
    no_browser: bool,
    exclude: tuple[str, ...],
    cluster: str | None,
    library: Path | None,
    model: Path | None,
    device: str | None,
    as_json: bool,
) -> None:
    """Open the search page, and index FOLDERS meanwhile.

    Example: findsight serve ~/Pictures
    """
    import logging
    import threading
    import webbrowser
    from contextlib import nullcontext

    from findsight.server import serving
    from findsight.server.addresses import Addresses

    def announce(url: str) -> None:
        show({"url": url} if as_json else url, as_json)
        tell("Findsight is running. Press Ctrl+C to stop.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    logging.getLogger("findsight.cluster").addHandler(logging.StreamHandler())
    addresses = Addresses.of(host, urls)
    with Library(library, model=model, device=device) as opened:
        serving.require_login(opened, addresses)
        if folders or exclude:  # else it may be read-only
            opened.include(*folders, exclude=exclude)
        with nullcontext() if cluster is None else opened.sharded(cluster):
            serving.serve(opened, addresses, port, announce)


@click.command()
@click.argument("text", nargs=-1)
@click.option("--where", metavar="EXPR", help="A filter.")
@click.option("-k", default=20, metavar="N", help="How many hits. Default: 20.")
@click.option("--offset", default=0, metavar="N", help="How many to pass over.")
@click.option("--min-score", type=float, metavar="SCORE", help="0 to 1; 0.5 is a good match.")
@click.option("--sort", metavar="FIELD", help="Order the good matches: date, -date, random:7.")
@click.option(
    "--facet", "facets", multiple=True, metavar="FIELD", help="Count its values. Repeatable."
)
@click.option("--exact", is_flag=True, help="Skip every approximation.")
@click.option("--diverse", is_flag=True, help="Put varied hits first.")
@click.option("--relevant", multiple=True, type=int, metavar="ID", help="More like it. Repeatable.")
@click.option(
    "--irrelevant", multiple=True, type=int, metavar="ID", help="Less like it. Repeatable."
)
@click.option(
    "--target",
    "targets",
    type=(int, float),
    multiple=True,
    callback=lambda _context, _option, pairs: dict(pairs),
    metavar="ID SCORE",
    help="The score that it should have. Repeatable.",
)
@click.option(
    "--feedback", type=click.Choice(get_args(Method)), default="learn", help="How to use marks."
)
@click.option(
    "--thumbnails/--no-thumbnails", default=True, help="In kitty, Ghostty, iTerm2 and WezTerm."
)
@click.option("--ids", is_flag=True, help="Print only ids, which also tell shots and pages apart.")
@looks.options
@moments.search_options
@options.library
@options.model
@options.device
@options.as_json
def search(
    text: tuple[str, ...],
    thumbnails: bool,
    ids: bool,
    library: Path | None,
    model: Path | None,
    device: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find pictures by words, example, drawing, colour or filter.

    TEXT may hold filters among its words.

    \b
    Example: findsight search a dog on a beach --where 'date:2019..2021 AND NOT tag:work'
    """
    with Library(library, model=model, device=device) as opened:
        query = take_query(opened, text, settings)
        hits = opened.search(query, **settings)
        if ids:
            show([hit.id for hit in hits], as_json)
            tell_remarks(hits)
        else:
            show(hits if thumbnails else hits.shown_by(None), as_json)
            if not (as_json or sys.stdout.isatty()) and any(hit.part for hit in hits):
                tell("Some hits are shots or pages of these files; --ids or --json says which.")
        if model and not hits.notice and (status := opened.status()).model_change:
            tell(f"The model is being changed, and {status.model} still answers.")


def take_query(library: Library, text: Sequence[str], settings: dict[str, Any]) -> Query | None:
    """The query of a command line. This leaves `settings` with the other arguments of a search."""
    words = take_words(library, text, settings)
    return moments.take_sequence(query_of(words, *looks.take_queries(settings)), settings)


def take_words(library: Library, text: Sequence[str], settings: dict[str, Any]) -> str:
    """The words of `text`. The filters among them join the `where` of `settings`."""
    line = library.split(" ".join(text), where=settings["where"])
    settings["where"] = line.where or None
    return line.words


def searching_too(command: click.Command) -> click.Command:
    """Give `command` the options of `search` that it lacks, without repeating them in its help."""
    own = {parameter.name for parameter in command.params}
    for parameter in map(copy.copy, search.params):
        if isinstance(parameter, click.Option) and parameter.name not in {
            *own,
            "thumbnails",
            "ids",
        }:
            parameter.hidden = True
            command.params.append(parameter)
    return command


def given_search(
    library: Library, text: Sequence[str], settings: dict[str, Any]
) -> tuple[Query | None, dict[str, Any]]:
    """The query, and only those options that were typed."""
    query = take_query(library, text, settings)
    source = click.get_current_context().get_parameter_source
    given = {n: value for n, value in settings.items() if source(n) != ParameterSource.DEFAULT}
    return query, given | ({"where": settings["where"]} if settings["where"] else {})
