"""Albums, saved searches, exports and evaluation."""

import click

COMMANDS: list[click.Command] = []
