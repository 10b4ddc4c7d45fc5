"""The options that commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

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
    help="A checkpoint's folder or Hub name, or default. `add` and `serve` change to it.",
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


def together(*decorators: Decorator) -> Decorator:
    """Several options as one decorator. The help lists them in this order."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def moment(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    """The callback of an option that takes a time in a recording. It gives seconds."""
    if text is None:
        return None
    if not re.fullmatch(r"(\d+:){0,2}(\d+\.?\d*|\.\d+)", text):
        raise click.BadParameter("give seconds, or a time such as 1:05.5")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":"))))
