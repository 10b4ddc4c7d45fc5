"""The `findsight` command. Results go to stdout; progress and messages go to stderr."""

import gc
import io
import logging
import sys
import threading
from collections.abc import Iterator, Mapping
from importlib import import_module

import click

from findsight.cli.output import tell
from findsight.core.errors import FindsightError, InputError
from findsight.core.version import VERSION

# Under each heading of the help, the modules of this package and their commands.
_TOPICS = {
    "Searching": {"searching": "serve search", "explaining": "explain", "drawings": "trace lines"},
    "The library": {"keeping": "add descriptors status check remove prune"},
    "Browsing": {
        "browsing": "tree dates around",
        "exploring": "neighbours hubs links layout overview locate",
    },
    "Collecting and exporting": {
        "collecting": "albums searches",
        "exporting": "export sidecars evaluate",
    },
    "Video and text": {"moments": "clip", "annotations": "transcript annotations"},
    "Copies, places and labels": {
        "duplicates": "duplicates",
        "geotagging": "geotag",
        "places": "places",
        "labels": "classify cross_validate",
    },
    "The catalogue": {
        "importing": "import_",
        "fetching": "crawl",
        "describing": "units schemes describe manifestations",
        "commenting": "comments",
        "vocabulary": "vocabulary",
        "history": "edit history undo backup restore snapshots",
    },
    "Sharing": {"accounts": "accounts tokens access", "iiif": "share"},
    "The shell": {"completion": "completion"},
}
_STARTING_SECONDS = 2


class _Commands(Mapping[str, click.Command]):
    """By name. Only the module of the one that runs is imported."""

    def __init__(self, *topics: dict[str, str]) -> None:
        self._places = {
            function.rstrip("_").replace("_", "-"): (f"findsight.cli.{module}", function)
            for modules in topics
            for module, functions in modules.items()
            for function in functions.split()
        }

    def __getitem__(self, name: str) -> click.Command:
        module, function = self._places[name]
        command: click.Command = getattr(import_module(module), function)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


class _ByTopic(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, modules in _TOPICS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    (f"{name:<{width}}", command.get_short_help_str(100))
                    for name, command in _Commands(modules).items()
                )


@click.group(cls=_ByTopic, commands=_Commands(*_TOPICS.values()), invoke_without_command=True)
@click.version_option(VERSION, message="%(prog)s %(version)s")
@click.pass_context
def findsight(context: click.Context) -> None:
    """Find pictures by words, by example and by their metadata.

    Start with: findsight serve ~/Pictures
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    _postpone_garbage_collection()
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
    finally:
        gc.freeze()  # or the interpreter takes every module apart, to no purpose


def _postpone_garbage_collection() -> None:
    """Imports make many objects and no garbage, so the collector would search in vain."""
    gc.disable()
    timer = threading.Timer(_STARTING_SECONDS, gc.enable)
    timer.daemon = True
    timer.start()
