"""Importing catalogues."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from findsight.cli import options
from findsight.cli.fetching import fetching_options
from findsight.cli.output import lines, progress_bar, show, tell, tell_some
from findsight.core.imports import Conflicts, ImportReport, Namesakes, Repeated, column_mapping
from findsight.library import Library

_SHOWN = 10
_HEADINGS = {
    "unmatched": "Names that fit no file; their records are kept, and attach when the files arrive",
    "namesakes": "Names that fit several files; narrow them with --where, or use --namesakes all",
    "repeated": "Files that several records describe; choose with --repeated",
    "date": "Dates that can be read two ways; choose with --day-first or --month-first",
    "conflict": "Values that people have edited; theirs stay, unless you use --conflicts replace",
    "replaced": "Values that replace another catalogue's",
    "value": "Values that do not fit their field",
}


@click.command("import")
@click.argument("sources", nargs=-1, required=True, metavar="FILE...|URL")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@click.option(
    "--map",
    "columns",
    multiple=True,
    callback=lambda _, __, pairs: column_mapping(pairs),
    metavar="COLUMN=FIELD",
    help="Store a column in this field. COLUMN= leaves it out.",
)
@click.option("--match", metavar="COLUMN", help="The column that names files. Default: found.")
@click.option("--where", metavar="EXPR", help="Match only the files that pass this filter.")
@click.option("--sheet", metavar="NAME", help="Of a workbook. Default: those that name files.")
@click.option("--encoding", metavar="NAME", help="Of a text file, such as cp1250.")
@click.option("--day-first/--month-first", default=None, help="How to read 01/02/1891.")
@click.option(
    "--repeated",
    type=click.Choice(get_args(Repeated)),
    default="skip",
    help="Which of several records for one file count.",
)
@click.option(
    "--namesakes",
    type=click.Choice(get_args(Namesakes)),
    default="skip",
    help="Whether a name that fits several files means them all.",
)
@click.option(
    "--conflicts",
    type=click.Choice(get_args(Conflicts)),
    default="keep",
    help="What becomes of people's edits that differ.",
)
@click.option(
    "--name", help="Correct the earlier import of this name, whatever the file is called."
)
@fetching_options
@options.library
@options.as_json
def import_(sources: tuple[str, ...], library: Path | None, as_json: bool, **choices: Any) -> None:
    """Import catalogues: spreadsheets, standard formats, or folders of them.

    Records are matched to files by name or identifier. Those without a file are kept, and attach
    when it arrives. Importing a corrected file again updates what it said. A URL of IIIF or
    OAI-PMH is fetched, with its pictures.

    Example: findsight import catalogue.csv --map "Taken on=date" --dry-run
    """
    with Library(library) as opened, progress_bar() as progress:
        report = opened.import_metadata(*sources, progress=progress, **choices)
    show(report, as_json)


@lines.register
def _(report: ImportReport) -> Iterator[str]:
    for column in report.columns if report.dry_run else ():
        uses = [*["names the files"] * column.matches, *filter(None, [column.field])]
        yield f"{column.heading:<28} -> {', '.join(uses) or 'left out'}"
    for notice in report.notices:
        tell(notice)
    for path, reason in report.skipped:
        tell(f"Skipped {path}: {reason}")
    kinds = defaultdict(list)
    for problem in (*report.unmatched, *report.problems):
        kinds[problem.kind].append(f"{problem.source}, {problem.origin}: {problem.message}")
    for kind, messages in kinds.items():
        _tell_under(_HEADINGS[kind], messages)
    _tell_under("Files beside these that no record describes", list(map(str, report.undescribed)))
    yield (
        f"Records: {report.records:,}. Files: {report.matched:,}. Units: {report.units:,}."
        + f" New comments: {report.comments:,}." * bool(report.comments)
    )
    yield (
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.withdrawn:,} withdrawn" + " (dry run: nothing was changed)" * report.dry_run
    )


def _tell_under(heading: str, messages: list[str]) -> None:
    if messages:
        tell(f"{heading} ({len(messages):,}):")
    tell_some((f"  {message}" for message in messages), _SHOWN, "  --json lists the rest.")
