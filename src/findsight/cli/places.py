"""Where pictures were taken."""

import click

COMMANDS: list[click.Command] = []
