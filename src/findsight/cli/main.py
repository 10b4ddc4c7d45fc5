"""The commands. Results go to stdout; progress and messages go to stderr."""

import io
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from findsight.cli.output import progress_bar, show, tell
from findsight.core.errors import FindsightError, InputError
from findsight.core.fields import Value
from findsight.core.version import VERSION
from findsight.library import Library
from findsight.search.query import Example, query_of

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)

Folder = Annotated[
    Path | None,
    Option(
        "--library",
        metavar="DIR",
        help="The library. Default: FINDSIGHT_LIBRARY, or else your data folder.",
    ),
]
Model = Annotated[
    Path | None,
    Option(metavar="DIR", help="A copy of the model, used in place of a download. Remembered."),
]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="GLOB", help="Leave out what matches. Remembered.")
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"findsight {VERSION}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _findsight(
    context: typer.Context,
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find pictures by words, by example and by their metadata.

    Start with: findsight serve ~/Pictures
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def serve(
    folders: Annotated[list[Path] | None, Argument(help="Folders to add first.")] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Default: 8642, or else any free one.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    exclude: Exclude = None,
    library: Folder = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Open the search page, and keep the library up to date meanwhile.

    Example: findsight serve ~/Pictures
    """
    import threading
    import webbrowser

    from findsight.server import serving

    def announce(url: str) -> None:
        show({"url": url} if as_json else url, as_json)
        tell("Findsight is running. Press Ctrl+C to stop.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with Library(library, model=model) as opened:
        opened.include(*folders or [], exclude=exclude or [])
        serving.serve(opened, port, announce)


@app.command()
def add(
    paths: Annotated[
        list[Path] | None, Argument(help="Folders or files. Default: all that were added.")
    ] = None,
    exclude: Exclude = None,
    unexclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Forget an earlier --exclude.")
    ] = None,
    patient_fields: Annotated[
        bool | None, Option(help="Take patients' details from DICOM files. Remembered.")
    ] = None,
    library: Folder = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Index pictures, or bring the library up to date with them.

    Example: findsight add ~/Pictures --exclude 'Screenshot*'
    """
    with Library(library, model=model) as opened, progress_bar() as progress:
        report = opened.add(
            *paths or [],
            exclude=exclude or [],
            unexclude=unexclude or [],
            patient_fields=patient_fields,
            progress=progress,
        )
    show(report, as_json)


@app.command()
def search(
    text: Annotated[list[str] | None, Argument(help="Words, which may include filters.")] = None,
    like: Annotated[
        list[Path] | None, Option(metavar="FILE", help="An example picture. Repeatable.")
    ] = None,
    where: Annotated[str | None, Option(metavar="EXPR", help="A filter.")] = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many hits.")] = 20,
    offset: Annotated[int, Option(metavar="N", help="How many to pass over.")] = 0,
    min_score: Annotated[
        float | None, Option(metavar="SCORE", help="From 0 to 1; 0.5 is a good match.")
    ] = None,
    sort: Annotated[
        str | None, Option(metavar="FIELD", help="Order the good matches: date, or -date.")
    ] = None,
    facet: Annotated[
        list[str] | None, Option(metavar="FIELD", help="Count a field's values. Repeatable.")
    ] = None,
    exact: Annotated[bool, Option("--exact", help="Skip every approximation.")] = False,
    library: Folder = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Find pictures by words, an example or a filter.

    Example: findsight search a dog on a beach --where 'date:2019..2021 AND NOT tag:work'
    """
    with Library(library, model=model) as opened:
        line = opened.split(" ".join(text or []))
        hits = opened.search(
            query_of(line.words, *map(Example, like or [])),
            where=f"({where}) ({line.where})" if where and line.where else where or line.where,
            k=k,
            offset=offset,
            min_score=min_score,
            exact=exact,
            sort=sort,
            facets=facet or [],
        )
    show(hits, as_json)


@app.command()
def edit(
    id: Annotated[int, Argument(help="The item's id, as search shows it.")],
    changes: Annotated[
        list[str],
        Argument(metavar="FIELD=VALUE...", help="FIELD= clears; FIELD alone undoes your edit."),
    ],
    library: Folder = None,
    as_json: AsJson = False,
) -> None:
    """Write about an item in the catalogue. Its file is not touched.

    Example: findsight edit 42 title='Old harbour' date=1890s tag=boats tag=coast
    """
    fields: dict[str, list[Value] | None] = {}
    for change in changes:
        name, equals, value = change.partition("=")
        fields[name] = [*(fields.get(name) or []), value] if equals else None
    with Library(library) as opened:
        show(opened.edit(id, fields), as_json)


@app.command()
def status(
    skipped: Annotated[bool, Option("--skipped", help="List what was skipped, and why.")] = False,
    library: Folder = None,
    as_json: AsJson = False,
) -> None:
    """Show what the library holds, and how far indexing has come.

    Example: findsight status --skipped
    """
    with Library(library) as opened:
        show(opened.skipped() if skipped else opened.status(), as_json)


@app.command()
def check(library: Folder = None, model: Model = None, as_json: AsJson = False) -> None:
    """Verify the library, and rebuild the derived parts that are damaged.

    Example: findsight check --library archive.findsight
    """
    with Library(library, model=model) as opened, progress_bar() as progress:
        report = opened.check(progress=progress)
    show(report, as_json)
    raise typer.Exit(1 if report.problems else 0)


@app.command()
def remove(
    paths: Annotated[list[Path], Argument(help="Folders or files.")],
    library: Folder = None,
    as_json: AsJson = False,
) -> None:
    """Erase all that was derived from a path. The files are not touched.

    Example: findsight remove ~/Pictures/Private
    """
    with Library(library) as opened:
        show(opened.remove(*paths), as_json)


@app.command()
def prune(library: Folder = None, as_json: AsJson = False) -> None:
    """Forget the files that have gone, and what people wrote about them.

    Example: findsight prune
    """
    with Library(library) as opened:
        show(opened.prune(), as_json)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A piped path has to come out as the bytes that the file system has.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.getfilesystemencodeerrors())
    logging.getLogger("findsight").addHandler(logging.NullHandler())  # results carry the notices
    try:
        sys.exit(app(prog_name="findsight", standalone_mode=False))
    except FindsightError as error:
        tell(f"findsight: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except typer.TyperException as error:  # a mistake in the command line
        tell(f"findsight: {error.format_message()} (see --help)")
        sys.exit(error.exit_code)
