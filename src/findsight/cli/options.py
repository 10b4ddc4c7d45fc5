"""The options that commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)  # the library says what is wrong with a path

library = click.option(
    "--library",
    type=PATH,
    metavar="DIR",
    help="The library. Default: FINDSIGHT_LIBRARY, or else your data folder.",
)
model = click.option(
    "--model",
    type=PATH,
    metavar="DIR",
    help="A copy of the model, used in place of a download. Remembered.",
)
exclude = click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out what matches. Remembered."
)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace a file, unless it is an original."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
