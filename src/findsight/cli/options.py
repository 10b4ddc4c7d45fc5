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
    metavar="MODEL",
    help="A checkpoint's folder or Hub name, or default. Remembered.",
)
device = click.option(
    "--device", metavar="NAME", help="Run the models on cuda, cuda:N, mps or cpu, with PyTorch."
)
cluster = click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Spread the work over a Dask cluster: its scheduler's address, or local.",
)
exclude = click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out what matches. Remembered."
)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace a file, unless it is an original."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
