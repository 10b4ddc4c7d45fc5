"""The commands that print what is said or written in an item."""

from collections.abc import Iterator
from pathlib import Path

import click

from findsight.cli import options
from findsight.cli.output import lines, show, tell
from findsight.core.annotations import Annotation, Cue
from findsight.core.boxes import Box
from findsight.core.text import clock
from findsight.library import Library


@click.command()
@click.argument("id", type=int)
@click.option("--track", metavar="NAME", help="A subtitle file or track, or 'speech'.")
@options.library
@options.as_json
def transcript(id: int, track: str | None, library: Path | None, as_json: bool) -> None:
    """Print the subtitles or the speech of a video or sound file.

    Example: findsight transcript 42 --track speech
    """
    with Library(library) as opened:
        show(cues := opened.transcript(id, track=track), as_json)
    if not cues:
        tell("No subtitles or speech. To transcribe: findsight descriptors --enable speech")


@click.command()
@click.argument("id", type=int)
@options.library
@options.as_json
def annotations(id: int, library: Path | None, as_json: bool) -> None:
    """List an item's lines of text and faces, with boxes and times.

    Example: findsight annotations 42 --json
    """
    with Library(library) as opened:
        found = opened.annotations(id)
    rows = [f"{field}\t{_row(each)}" for field, own in found.items() for each in own]
    show(found if as_json else rows, as_json)


@lines.register
def _cue_lines(cue: Cue) -> Iterator[str]:
    yield f"{clock(cue.start, 1)}\t{cue.text}"


def _row(annotation: Annotation) -> str:
    corners = [corner for box in annotation.boxes for corner in box.corners]
    time = "" if annotation.start is None else clock(annotation.start, 1)
    box = ",".join(map(str, Box.around(corners).rounded())) if corners else ""
    return f"{time}\t{box}\t{annotation.text}"
