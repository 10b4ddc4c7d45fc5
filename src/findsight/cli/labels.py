"""Labelling pictures, and checking how well that works."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from findsight.cli import looks, options
from findsight.cli.output import lines, progress_bar, show, tell
from findsight.core.errors import InputError
from findsight.library import Library
from findsight.tasks.labels.options import HierarchyName, Vote
from findsight.tasks.labels.results import Acceptance, Classification, Validation

_CONFUSIONS_SHOWN = 10

_method = options.together(
    click.option("--field", metavar="NAME", help="Which holds the labels. Default: folder."),
    click.option("--where", metavar="EXPR", help="A filter for the pictures to label."),
    click.option("--among", metavar="EXPR", help="A filter for the pictures that vote."),
    click.option(
        "--words", multiple=True, metavar="A,B...", help="Choose from these; needs no examples."
    ),
    looks.USING,
    click.option("--vote", type=click.Choice(get_args(Vote)), help="How neighbours are weighed."),
    click.option("-k", type=int, metavar="N", help="How many neighbours vote."),
    click.option("--exact", is_flag=True, help="Skip every approximation."),
    click.option(
        "--hierarchy",
        type=click.Choice(get_args(HierarchyName)),
        help="The form of the labels. Default: as they look.",
    ),
    click.option(
        "--sure", default=0.5, metavar="CONFIDENCE", help="Below it, a level is *. Default: 0.5."
    ),
    click.option("--supercode", default=0, metavar="N", help="Give what the N nearest share."),
    click.option(
        "--supercode-below", default=1.0, metavar="SCORE", help="Only if the nearest scores less."
    ),
    options.library,
    options.model,
    options.as_json,
)


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@click.option("--relabel", is_flag=True, help="Also the pictures that have a value.")
@click.option("--accept", type=float, metavar="CONFIDENCE", help="Save labels that reach it.")
@click.option("--into", metavar="FIELD", help="Where to save them. Default: --field.")
@click.option("--replace", is_flag=True, help="Save them over other values, too.")
@_method
def classify(
    paths: tuple[Path, ...],
    accept: float | None,
    into: str | None,
    replace: bool,
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Label files and folders, or the library, from the pictures that have labels.

    Each line has a label, its confidence and a path. Only --accept saves anything.

    \b
    Example: findsight classify scan.png --field folder
    Example: findsight classify ~/Inbox --words cat,dog,horse --accept 0.6 --into tag
    """
    if accept is None and (into or replace):
        raise InputError("--into and --replace need --accept")
    if accept is not None and not (into or settings["field"]):
        raise InputError("--accept needs a field to save in; give --field or --into")
    choices = _choices(settings)
    with Library(library, model=model) as opened, progress_bar() as progress:
        if accept is not None:  # so that a mistake shows before the work
            opened.labels.accept({}, field=into or choices["field"], min_confidence=accept)
        is_one = len(paths) == 1 and paths[0].is_file() and not choices["where"]
        if is_one and accept is None:
            del choices["where"], choices["relabel"]
            _show_one(opened.classify(paths[0], **choices), as_json)
            return
        suggestions = opened.labels.suggest(*paths, progress=progress, **choices)
        if suggestions.labelled:
            tell(f"{suggestions.labelled:,} have a value already; --relabel includes them.")
        if accept is None or not as_json:
            show(list(suggestions), as_json)
        if not suggestions:
            tell("There is nothing to label.")
        if accept is not None:
            saved = opened.labels.accept(
                suggestions, field=into, min_confidence=accept, replace=replace
            )
            show(saved, as_json)


@click.command("cross-validate")
@click.option("--folds", type=int, metavar="N", help="Default: hide one picture at a time.")
@click.option("--sample", type=int, metavar="N", help="Test only this many.")
@click.option(
    "--tree", multiple=True, type=options.PATH, metavar="FILE", help="IRMA codes. Repeatable."
)
@click.option("--plot", type=options.PATH, metavar="FILE", help="The confusions: PNG, SVG or PDF.")
@options.overwrite
@_method
def cross_validate(
    tree: tuple[Path, ...],
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Measure how often `classify` gives labelled pictures their own label.

    Example: findsight cross-validate --field folder --plot confusions.png
    """
    with Library(library, model=model) as opened, progress_bar() as progress:
        choices = _choices(settings)
        validation = opened.labels.cross_validate(tree=tree or None, progress=progress, **choices)
    show(validation, as_json)


def _choices(settings: dict[str, Any]) -> dict[str, Any]:
    words = [word for listed in settings["words"] for word in listed.split(",")]
    return settings | {"words": words, "using": looks.uses_of(settings["using"])}


def _show_one(result: Classification, as_json: bool) -> None:
    if result.problem:
        raise InputError(result.problem)
    show(result, as_json)
    if sys.stdout.isatty() and not as_json:
        for voter in result.neighbours:
            tell(f"  {voter.weight:4.0%} {', '.join(voter.labels)}: {voter.path}")


@lines.register
def _classification_lines(result: Classification) -> Iterator[str]:
    if result.label is None:
        tell(f"Skipped {result.path}: {result.problem}")
        return
    part = f"\t{result.item.part}" if result.item and result.item.part else ""
    yield f"{' '.join(result.label.split())}\t{result.confidence:.2f}\t{result.path}{part}"


@lines.register
def _acceptance_lines(result: Acceptance) -> Iterator[str]:
    tell(f"Saved {len(result.written):,} labels.")
    if result.kept:
        tell(f"{len(result.kept):,} pictures keep another value; --replace overwrites it.")
    yield from ()


@lines.register
def _validation_lines(result: Validation) -> Iterator[str]:
    yield f"Right        {result.accuracy:.2%} of {result.tested:,}"
    if result.sure_accuracy is not None:
        yield f"When sure    {result.sure_accuracy:.2%} of {result.sure:,}"
    if result.backed_off:
        yield f"Backed off   {result.backed_off:,}"
    if result.irma_error is not None:
        each = result.irma_error
        yield f"IRMA error   {each * result.tested:.2f}, or {each:.4f} a picture"
    wrong = [pair for pair in result.confusions if pair.truth != pair.label]
    for pair in sorted(wrong, key=lambda pair: -pair.count)[:_CONFUSIONS_SHOWN]:
        yield f"Confused     {pair.truth} as {pair.label} ({pair.count:,})"
