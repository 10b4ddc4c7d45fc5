"""Exports and evaluation."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from findsight.cli import looks, options
from findsight.cli.collecting import members_in
from findsight.cli.output import progress_bar, show, tell, tell_some
from findsight.cli.searching import given_search, searching_too
from findsight.core.errors import InputError
from findsight.core.items import FormatName, Naming
from findsight.library import Library

if TYPE_CHECKING:
    from findsight.interchange.evaluating import Evaluation
    from findsight.interchange.exporting import Exported

_REMARKS_SHOWN = 20

_NAMING = click.Choice(get_args(Naming))


def _choosing(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("-k", type=int, metavar="N", help="The best N. Default: all good matches."),
        click.option(
            "--item",
            multiple=True,
            metavar="ITEM",
            help="An id or a path; - reads a list. A unit brings its parts. Repeatable.",
        ),
        click.option("--saved", metavar="NAME", help="The matches of this saved search."),
        click.option("--album", metavar="NAME", help="This album, in its order."),
        click.argument("text", nargs=-1),
    ):
        command = option(command)
    return command


def _chosen(
    opened: Library, text: tuple[str, ...], settings: dict[str, Any]
) -> tuple[Exported, dict[str, Any]]:
    album, saved, items = map(settings.pop, ("album", "saved", "item"))
    query, given = given_search(opened, text, settings)
    if sum(map(bool, (query, album, saved, items))) > 1:
        raise InputError("give only one of a query, --album, --saved and --item")
    if album or saved:
        return opened.albums.get(album) if album else opened.searches.get(saved), given
    return members_in(items) if items else query, given


@searching_too
@click.command()
@click.argument("file", type=options.PATH)
@_choosing
@click.option(
    "--format",
    type=click.Choice(get_args(FormatName)),
    help="Default: by the name of FILE.",
)
@click.option("--title", metavar="TEXT", help="The heading of a contact sheet or finding aid.")
@click.option("--topic", default="1", metavar="ID", help="The topic of a TREC run.")
@click.option("--documents", type=_NAMING, default="name", help="How a TREC run names them.")
@options.overwrite
@options.library
@options.as_json
def export(
    file: Path, text: tuple[str, ...], library: Path | None, as_json: bool, **settings: Any
) -> None:
    """Write an album, a search or everything to FILE.

    FILE is a table (.csv, .xlsx, .json), the originals (.zip), a contact sheet (.pdf), a TREC run
    (.run), an edit list (.edl), or - for standard output. TEXT and the options of `search` choose
    the pictures. With --format clips, the ZIP holds an MP4 of each shot.

    The catalogue can also be written as JSON Lines (.jsonl), Dublin Core (.dc.xml), EAD (.ead.xml),
    MPEG-7 (.mp7.xml), DIDL (.didl.xml) or XMP sidecars (.xmp.zip, or a folder with --format xmp).

    Example: findsight export boats.zip a red boat --where date:2019
    """
    model, overwrite = map(settings.pop, ("model", "overwrite"))
    with Library(library, model=model) as opened, progress_bar() as progress:
        what, given = _chosen(opened, text, settings)
        if str(file) == "-":
            stream = opened.exporting(what, **{"format": "json" if as_json else "csv", **given})
            sys.stdout.buffer.writelines(stream)
            report = stream.report
        else:
            report = opened.export(file, what, overwrite=overwrite, progress=progress, **given)
    _tell_remarks([f"Not exported: {path}: {reason}" for path, reason in report.skipped])
    _tell_remarks(report.notices)
    if report.gone:
        tell(f"{report.gone:,} of the items have left the library.")
    if report.path:
        summary = f"{report.exported:,} exported to {report.path}"
        show(report if as_json else summary, as_json)


@searching_too
@click.command()
@_choosing
@options.library
@options.as_json
def sidecars(text: tuple[str, ...], library: Path | None, as_json: bool, **settings: Any) -> None:
    """Write what people entered or imported into XMP sidecars beside the originals.

    A sidecar that exists keeps all else that it holds. The pictures themselves never change.
    TEXT and the options of `search` choose the pictures.

    Example: findsight sidecars --where 'rating>=4'
    """
    with Library(library, model=settings.pop("model")) as opened, progress_bar() as progress:
        what, given = _chosen(opened, text, settings)
        report = opened.write_sidecars(what, progress=progress, **given)
    _tell_remarks([f"Not written: {path}: {reason}" for path, reason in report.skipped])
    _tell_remarks(report.notices)
    show(report if as_json else f"{report.exported:,} sidecars written", as_json)


# What an evaluation can vary.
_settings = options.together(
    click.option("--where", metavar="EXPR", help="Search only what passes this."),
    click.option("--exact", is_flag=True, help="Skip every approximation."),
    click.option("--diverse", is_flag=True, help="Put varied hits first."),
    *looks.MATCHING,
)


def _take_settings(given: dict[str, Any]) -> dict[str, Any]:
    of_search = {name: given.pop(name) for name in ("where", "exact", "diverse")}
    return {name: value for name, value in of_search.items() if value} | looks.take_matching(given)


def _parsed_settings(flags: str) -> dict[str, Any]:
    parser = click.command(add_help_option=False)(_settings(lambda **_: None))
    try:
        return _take_settings(parser.make_context("--compare", shlex.split(flags)).params)
    except (ValueError, click.UsageError) as error:
        raise InputError(f"--compare {flags!r}: {error}") from None


@click.command()
@click.argument("topics", type=options.PATH)
@click.argument("judgements", type=options.PATH)
@click.option(
    "--compare",
    multiple=True,
    metavar="'OPTIONS'",
    help="Also run with these settings. Repeatable.",
)
@click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help="Such as P@5 or nDCG@10, beside AP. Default: P@10, R@10, R@100, RR.",
)
@click.option("--depth", default=1000, metavar="N", help="Hits for each topic. Default: 1000.")
@click.option("--documents", type=_NAMING, help="How judgements name them. Default: any but id.")
@click.option("--encoding", metavar="NAME", help="Of the files, if not Unicode or Windows-1252.")
@click.option("--plot", type=options.PATH, metavar="FILE", help="Draw a .png, .svg or .pdf.")
@click.option("--run", type=options.PATH, metavar="FILE", help="Write the hits as a TREC run.")
@options.overwrite
@_settings
@options.library
@options.model
@options.as_json
def evaluate(
    compare: tuple[str, ...], library: Path | None, model: Path | None, as_json: bool, **given: Any
) -> None:
    """Measure how well searches find what you have judged relevant.

    TOPICS has the columns topic and any of text, example, box, sketch, paint, colour and where.
    JUDGEMENTS has topic, document and relevance. Both may be in TREC's formats instead.

    \b
    Example: findsight evaluate topics.csv qrels.txt --compare '--using subject' --plot map.png
    """
    settings, compared = (
        _take_settings(given),
        {flags: _parsed_settings(flags) for flags in compare},
    )
    with Library(library, model=model) as opened, progress_bar() as progress:
        evaluation = opened.evaluate(**given, **settings, compare=compared, progress=progress)
    _tell_remarks([unmatched.message for unmatched in evaluation.unmatched])
    show(evaluation if as_json else list(_tables(evaluation)), as_json)
    if evaluation.notice and not as_json:
        tell(evaluation.notice)


def _tables(evaluation: Evaluation) -> Iterator[str]:
    names = list(evaluation.means)
    for run in evaluation.runs:
        yield f"Settings: {run.name}" + (f" {run.settings}" if run.settings else "")
        yield _table_row([*names, "Rank", "Relevant"], "Topic")
        for topic in run.topics:
            figures = [f"{value:.3f}" for value in topic.measures.values()]
            yield _table_row([*figures, topic.rank or "-", topic.relevant], topic.topic)
        yield ""
    yield _table_row(["mAP", *names[1:]], "Settings")
    for run in evaluation.runs:
        change = run.difference
        note = (
            change and f" ({change.better} better, {change.worse} worse, p = {change.p_value:.2g})"
        )
        yield _table_row([f"{mean:.3f}" for mean in run.means.values()], run.name + (note or ""))
    yield (
        f"{len(evaluation.runs[0].topics):,} topics, {evaluation.items:,} pictures, depth "
        f"{evaluation.depth:,}; Findsight {evaluation.version}, {evaluation.model}"
    )


def _table_row(cells: list[Any], name: str) -> str:
    return " ".join(f"{cell:>8}" for cell in cells) + f"  {name}"


def _tell_remarks(remarks: list[str]) -> None:
    rest = len(remarks) - _REMARKS_SHOWN
    tell_some(remarks, _REMARKS_SHOWN, f"And {rest:,} more, which --json lists.")
