"""Links for IIIF viewers."""

from pathlib import Path

import click

from findsight.cli import options
from findsight.cli.output import show, tell
from findsight.core.errors import InputError
from findsight.library import Library


@click.command()
@click.argument("collection", required=False)
@click.option("--revoke", is_flag=True, help="Make its link stop working.")
@click.option(
    "--full/--as-guest",
    default=None,
    help="Full size and whole descriptions, or only what guests get. "
    "Default: full, unless the library has accounts.",
)
@click.option(
    "--url", default="http://127.0.0.1:8642", show_default=True, help="Where `serve` answers."
)
@options.library
@options.as_json
def share(
    collection: str | None,
    revoke: bool,
    full: bool | None,
    url: str,
    library: Path | None,
    as_json: bool,
) -> None:
    """Make a link with which IIIF viewers open an album, a unit, a folder or an item.

    COLLECTION is a name, a path or #ID. Without one, the links are listed.

    Example: findsight share "Butte mines"
    """
    if collection is None and (revoke or full is not None):
        raise InputError("name the album, unit, folder or item whose link is meant")
    with Library(library) as opened:
        if collection is None:
            shares = opened.shares.list()
        elif revoke:
            opened.shares.revoke(collection)
            tell("The link no longer works.")
            shares = []
        else:
            shares = [opened.shares.create(collection, full=full)]
    if as_json:
        show(shares, as_json)
        return
    for each in shares:
        name = "" if collection else f"\t{each.name}"
        show(f"{url.rstrip('/')}{each.path}{name}", as_json)
