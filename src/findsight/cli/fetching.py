"""Crawling a site, and what `import` needs for an address."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.output import lines, progress_bar, show, tell_some
from findsight.core.fetching import CrawlOptions, FetchOptions, FetchReport
from findsight.core.imports import ImportReport
from findsight.library import Library

_SHOWN = 10


def _number(name: str, defaults: type, help: str) -> Callable[[Any], Any]:
    kind, default = defaults.__annotations__[name], getattr(defaults, name)
    return click.option(
        f"--{name}", type=kind, default=default, show_default=True, metavar="N", help=help
    )


_into = click.option(
    "--into",
    type=options.PATH,
    metavar="DIR",
    help="The folder for fetched pictures. Default: one beside the library.",
)
fetching_options = options.together(
    click.option("--fetch", is_flag=True, help="Fetch the pictures of a IIIF file too."),
    _into,
    _number("size", FetchOptions, "The longest side of IIIF pictures, in pixels."),
    _number("pictures", FetchOptions, "The most pictures to fetch in one run."),
    _number("delay", FetchOptions, "Seconds between requests."),
    click.option("--trust", multiple=True, metavar="HOST", help="Allow this private host too."),
    click.option("--set", metavar="SPEC", help="Harvest only this OAI-PMH set."),
    click.option("--since", metavar="DAY|last", help="Harvest only what has changed since then."),
)


@click.command()
@click.argument("url")
@_into
@_number("pages", CrawlOptions, "The most pages to read.")
@_number("depth", CrawlOptions, "The most links to follow from the first page.")
@_number("megabytes", CrawlOptions, "The most to download.")
@_number("minutes", CrawlOptions, "The longest to go on.")
@_number("delay", CrawlOptions, "Seconds between requests, unless the site asks for more.")
@click.option(
    "--pictures-from", multiple=True, metavar="HOST", help="Another host of the site's pictures."
)
@options.library
@options.as_json
def crawl(url: str, library: Path | None, as_json: bool, **choices: Any) -> None:
    """Fetch the pictures of one web site, with the text around them.

    It obeys robots.txt, and stays on that site.

    Example: findsight crawl https://example.org/gallery/ --pages 50
    """
    with Library(library) as opened, progress_bar() as progress:
        report = opened.crawl(url, progress=progress, **choices)
    show(report, as_json)


@lines.register
def _(report: FetchReport) -> Iterator[str]:
    failures = (f"Left out: {failure}" for failure in report.failed)
    tell_some(failures, _SHOWN, f"--json lists all {len(report.failed):,} that were left out.")
    if report.folder:
        yield f"{report.fetched:,} pictures fetched, {report.reused:,} already in {report.folder}"
    yield from lines.dispatch(ImportReport)(report)
