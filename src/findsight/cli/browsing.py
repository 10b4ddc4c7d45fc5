"""The tree, and the orders in which to walk a collection."""

import click

COMMANDS: list[click.Command] = []
