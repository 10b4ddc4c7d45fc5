"""The commands that geotag a series of pictures."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from findsight.cli import options
from findsight.cli.geotagging import references
from findsight.cli.output import lines, progress_bar, show, tell
from findsight.core.places import (
    USUAL_GAP,
    Guess,
    GuessReport,
    Town,
    WriteReport,
)
from findsight.library import Library

_SECONDS = {"h": 3600, "m": 60, "s": 1, "": 1}
_PART = r"(\d+(?:\.\d+)?)([hms]|$)"


def _seconds(_context: click.Context, _option: click.Parameter, text: str) -> float:
    if not re.fullmatch(rf"[-+]?(?:{_PART})+", text):
        raise click.BadParameter("write it like 90s, 30m or -1h5m")
    total = sum(float(amount) * _SECONDS[unit] for amount, unit in re.findall(_PART, text))
    return -total if text.startswith("-") else total


_for_a_series = options.together(
    click.argument(
        "items", nargs=-1, type=int, metavar="[ID]...", callback=lambda *a: a[2] or None
    ),
    click.option("--where", metavar="EXPR", help="A filter that selects the pictures."),
    options.library,
    options.as_json,
)
_max_gap = click.option(
    "--max-gap",
    default=f"{USUAL_GAP // 60}m",
    callback=_seconds,
    metavar="TIME",
    help="The longest time between two known positions. Default: 30m.",
)


@click.group()
def places() -> None:
    """Geotag a series of pictures, given by ids or by --where.

    Guesses count for nothing until you confirm them, and only `write` touches your files.

    \b
    Example: findsight places track walk.gpx --where folder:alps
             findsight places confirm --where folder:alps
    """


@places.command()
@references
@_for_a_series
def recognise(library: Path | None, as_json: bool, **settings: Any) -> None:
    """Guess from geotagged pictures that show the same.

    Example: findsight places recognise --where folder:scans --among near:Basel
    """
    with Library(library) as opened, progress_bar() as progress:
        report = opened.places.recognise(progress=progress, **settings)
    show(report, as_json)


@places.command()
@_max_gap
@click.option("--any-camera", is_flag=True, help="All the cameras travelled together.")
@_for_a_series
def interpolate(library: Path | None, as_json: bool, **settings: Any) -> None:
    """Guess from the geotagged shots before and after.

    Example: findsight places interpolate --where folder:alps
    """
    with Library(library) as opened:
        show(opened.places.interpolate(**settings), as_json)


@places.command()
@click.argument("gpx", type=options.PATH)
@click.option(
    "--also", type=options.PATH, multiple=True, metavar="GPX", help="Another track. Repeatable."
)
@click.option("--zone", metavar="ZONE", help="The camera's, as +02:00. Default: the track's.")
@click.option(
    "--clock-ahead", default="0", callback=_seconds, metavar="TIME", help="As 90s or -1h."
)
@_max_gap
@_for_a_series
def track(
    gpx: Path, also: tuple[Path, ...], library: Path | None, as_json: bool, **settings: Any
) -> None:
    """Guess from a GPX track.

    Example: findsight places track walk.gpx --where folder:alps --zone Europe/Rome
    """
    with Library(library) as opened:
        show(opened.places.match_track([gpx, *also], **settings), as_json)


@places.command()
@_for_a_series
def guesses(library: Path | None, as_json: bool, **series: Any) -> None:
    """List the guesses that wait for a decision.

    Example: findsight places guesses
    """
    with Library(library) as opened:
        show(opened.places.guesses(**series), as_json)


@places.command()
@_for_a_series
def confirm(library: Path | None, as_json: bool, **series: Any) -> None:
    """Accept guesses as facts, in the catalogue.

    Example: findsight places confirm --where 'guessed_confidence>=0.7'
    """
    with Library(library) as opened:
        _show_count(opened.places.confirm(**series), "confirmed", as_json)


@places.command()
@_for_a_series
def reject(library: Path | None, as_json: bool, **series: Any) -> None:
    """Forget guesses.

    Example: findsight places reject 41 42
    """
    with Library(library) as opened:
        _show_count(opened.places.reject(**series), "rejected", as_json)


@places.command()
@click.option("--at", metavar="PLACE", help="LATITUDE,LONGITUDE or the name of a town.")
@click.option("--from", "source", type=int, metavar="ID", help="Copy this item's position.")
@_for_a_series
def pin(
    at: str | None, source: int | None, library: Path | None, as_json: bool, **series: Any
) -> None:
    """Set the position, in the catalogue.

    Example: findsight places pin 41 42 --at 47.5564,7.5925
    """
    place = at if source is None else source
    if place is None or None not in (at, source):
        raise click.UsageError("give either --at or --from")
    with Library(library) as opened:
        _show_count(opened.places.pin(place, **series), "placed", as_json)


@places.command()
@_for_a_series
def unpin(library: Path | None, as_json: bool, **series: Any) -> None:
    """Undo pin and confirm.

    Example: findsight places unpin 41 42
    """
    with Library(library) as opened:
        _show_count(opened.places.unpin(**series), "returned to what the file says", as_json)


@places.command()
@click.option(
    "--to", type=click.Choice(["sidecar", "file"]), default="sidecar", help="Default: sidecar."
)
@click.option("--only-entered", is_flag=True, help="Not the positions that came from the files.")
@_for_a_series
def write(library: Path | None, as_json: bool, **settings: Any) -> None:
    """Copy positions into XMP sidecars, or into the files' Exif.

    Example: findsight places write --where 'folder:alps has:gps' --to file
    """
    with Library(library) as opened:
        show(report := opened.places.write(**settings), as_json)
    sys.exit(1 if report.skipped else 0)


@places.command()
@click.argument("name", nargs=-1, required=True)
@click.option("-k", default=10, metavar="N", help="How many. Default: 10.")
@options.library
@options.as_json
def find(name: tuple[str, ...], k: int, library: Path | None, as_json: bool) -> None:
    """Look up a town, offline. Data from GeoNames, CC BY 4.0.

    Example: findsight places find Paris, Texas
    """
    with Library(library) as opened:
        show(towns := opened.places.find(" ".join(name), k), as_json)
    if not towns:
        tell("No town is called that.")


def _show_count(ids: list[int], verb: str, as_json: bool) -> None:
    show(ids if as_json else f"{len(ids):,} {verb}", as_json)


@lines.register
def _guess_lines(guess: Guess) -> Iterator[str]:
    position = f"{guess.latitude:.6f},{guess.longitude:.6f}"
    yield f"{guess.confidence:.2f} {guess.id:>7}  {position}  by {guess.method}  {guess.path}"


@lines.register
def _guess_report_lines(report: GuessReport) -> Iterator[str]:
    yield from lines(report.guesses)
    hint = "; `findsight places confirm` accepts guesses" if report.guesses else ""
    tell(f"{len(report.guesses):,} guessed, {report.unplaced:,} still without a place{hint}")


@lines.register
def _write_report_lines(report: WriteReport) -> Iterator[str]:
    for path, reason in report.skipped:
        tell(f"Skipped {path}: {reason}")
    yield ", ".join(f"{len(paths):,} {outcome}" for outcome, paths in vars(report).items())


@lines.register
def _town_lines(town: Town) -> Iterator[str]:
    name = ", ".join(filter(None, [town.name, town.region, town.country]))
    yield f"{town.latitude},{town.longitude}\t{name}"
