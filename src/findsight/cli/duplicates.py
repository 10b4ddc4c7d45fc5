"""Groups of copies."""

import click

COMMANDS: list[click.Command] = []
