"""The command that suggests where one picture was taken."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from findsight.cli import options
from findsight.cli.output import lines, show, tell
from findsight.core.boxes import boxes_of
from findsight.core.matching import KeypointScore
from findsight.core.places import Suggestion
from findsight.library import Library
from findsight.search.query import Example

references = options.together(
    click.option("--among", metavar="EXPR", help="A filter on the geotagged pictures."),
    click.option(
        "--keypoints",
        type=click.Choice(get_args(KeypointScore)),
        default="geometry",
        help="How keypoint matches rank the geotagged pictures.",
    ),
)


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--box", metavar="X,Y,W,H", help="Look only at this part, in its pixels.")
@references
@click.option("--where", metavar="EXPR", help="The same as --among.")
@click.option("-k", default=3, metavar="N", help="How many suggestions at most. Default: 3.")
@options.library
@options.model
@options.as_json
def geotag(
    file: Path,
    box: str | None,
    library: Path | None,
    model: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Suggest where a photo was taken, from geotagged ones that show the same.

    It changes nothing. `findsight places` works on a whole series.

    Example: findsight geotag untagged.jpg --among 'near:Basel,20km date:2019..'
    """
    example = Example(file, box=boxes_of([box.split(",")]) if box else None)
    with Library(library, model=model) as opened:
        suggestions = opened.geotag(example, **settings)
    show(suggestions, as_json)
    if not suggestions:
        tell("No idea: no geotagged picture clearly shows the same place.")


@lines.register
def _suggestion_lines(suggestion: Suggestion) -> Iterator[str]:
    yield f"{suggestion.confidence:.2f}  {suggestion.latitude:.6f},{suggestion.longitude:.6f}"
    for other in suggestion.evidence:
        reason = f"{other.matches} matches with" if other.matches else "taken moments from"
        yield f"      {reason} {other.path}"
