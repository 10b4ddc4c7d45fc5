"""The commands that fill and look after a library."""

import sys
from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.output import progress_bar, show
from findsight.library import Library


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@options.exclude
@click.option("--unexclude", multiple=True, metavar="GLOB", help="Forget an earlier --exclude.")
@click.option(
    "--patient-fields/--no-patient-fields",
    default=None,
    help="Take patients' details from DICOM files. Remembered.",
)
@options.cluster
@options.library
@options.model
@options.device
@options.as_json
def add(
    paths: tuple[Path, ...],
    library: Path | None,
    model: Path | None,
    device: str | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Index folders or files, or catch up with their changes.

    Without PATHS, it takes all that were ever added.

    Example: findsight add ~/Pictures --exclude 'Screenshot*'
    """
    with Library(library, model=model, device=device) as opened, progress_bar() as progress:
        report = opened.add(*paths, progress=progress, **rules)
    show(report, as_json)


@click.command()
@click.option("--skipped", is_flag=True, help="List what was skipped, and why.")
@options.library
@options.as_json
def status(skipped: bool, library: Path | None, as_json: bool) -> None:
    """Show what the library holds, and how far indexing is.

    Example: findsight status --skipped
    """
    with Library(library) as opened:
        show(opened.skipped() if skipped else opened.status(), as_json)


@click.command()
@options.library
@options.model
@options.device
@options.as_json
def check(library: Path | None, model: Path | None, device: str | None, as_json: bool) -> None:
    """Verify the library, and rebuild damaged derived parts.

    Example: findsight check --library archive.findsight
    """
    with Library(library, model=model, device=device) as opened, progress_bar() as progress:
        report = opened.check(progress=progress)
    show(report, as_json)
    sys.exit(1 if report.problems else 0)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@options.library
@options.as_json
def remove(paths: tuple[Path, ...], library: Path | None, as_json: bool) -> None:
    """Erase all that was derived from PATHS, but not the files.

    What people wrote about them stays until a prune.

    Example: findsight remove ~/Pictures/Private
    """
    with Library(library) as opened:
        show(opened.remove(*paths), as_json)


@click.command()
@options.library
@options.as_json
def prune(library: Path | None, as_json: bool) -> None:
    """Forget files that have gone, and what people wrote of them.

    Example: findsight prune
    """
    with Library(library) as opened:
        show(opened.prune(), as_json)


@click.command()
@click.option("--enable", multiple=True, metavar="NAME", help="Describe all pictures this way too.")
@click.option("--disable", multiple=True, metavar="NAME", help="Stop, and free the space.")
@options.library
@options.model
@options.device
@options.as_json
def descriptors(
    enable: tuple[str, ...],
    disable: tuple[str, ...],
    library: Path | None,
    model: Path | None,
    device: str | None,
    as_json: bool,
) -> None:
    """List the ways of comparing pictures, or switch them.

    The annotators ocr, speech and faces are switched here too.

    Example: findsight descriptors --enable angular_radial
    """
    with Library(library, model=model, device=device) as opened:
        with progress_bar() as progress:
            if disable:
                opened.descriptors.disable(*disable, wait=not enable)
            if enable:
                opened.descriptors.enable(*enable, progress=progress)
        show(opened.descriptors.list(), as_json)
