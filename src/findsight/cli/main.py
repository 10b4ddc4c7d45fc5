"""The `findsight` command. Results go to stdout; progress and messages go to stderr."""

import io
import logging
import sys

import click

from findsight.cli import (
    accounts,
    annotations,
    browsing,
    collecting,
    commenting,
    completion,
    describing,
    drawings,
    duplicates,
    explaining,
    exploring,
    exporting,
    fetching,
    geotagging,
    history,
    iiif,
    importing,
    keeping,
    labels,
    moments,
    places,
    searching,
)
from findsight.cli.output import tell
from findsight.core.errors import FindsightError, InputError
from findsight.core.version import VERSION

_TOPICS = {
    "Searching": (searching, explaining, drawings),
    "The library": (keeping,),
    "Browsing": (browsing, exploring),
    "Collecting and exporting": (collecting, exporting),
    "Video and text": (moments, annotations),
    "Copies, places and labels": (duplicates, geotagging, places, labels),
    "The catalogue": (importing, fetching, describing, commenting, history),
    "Sharing": (accounts, iiif),
    "The shell": (completion,),
}


class _ByTopic(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, modules in _TOPICS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    (f"{command.name:<{width}}", command.get_short_help_str(100))
                    for module in modules
                    for command in module.COMMANDS
                )


@click.group(
    cls=_ByTopic,
    commands=[c for modules in _TOPICS.values() for module in modules for c in module.COMMANDS],
    invoke_without_command=True,
)
@click.version_option(VERSION, message="%(prog)s %(version)s")
@click.pass_context
def findsight(context: click.Context) -> None:
    """Find pictures by words, by example and by their metadata.

    Start with: findsight serve ~/Pictures
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A piped path has to come out as the bytes that the file system has.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.getfilesystemencodeerrors())
    logging.getLogger("findsight").addHandler(logging.NullHandler())  # results carry the notices
    try:
        # On Windows, Click would otherwise expand the patterns of --exclude.
        findsight.main(prog_name="findsight", standalone_mode=False, windows_expand_args=False)
    except FindsightError as error:
        tell(f"findsight: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except click.ClickException as error:
        tell(f"findsight: {error.format_message()} (see --help)")
        sys.exit(error.exit_code)
    except click.Abort:  # Ctrl+C
        sys.exit(130)
