"""Neighbours, layouts and the overview."""

import click

COMMANDS: list[click.Command] = []
