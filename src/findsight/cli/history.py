"""Editing, the history of edits, and backups."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from findsight.cli import options
from findsight.cli.collecting import members_in
from findsight.cli.output import show, tell
from findsight.core.errors import InputError
from findsight.core.fields import Value
from findsight.core.text import counted
from findsight.library import Library

if TYPE_CHECKING:
    from findsight.tasks.history.results import Change

_VALUE_CHARACTERS = 70


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="[ITEMS]... CHANGES...")
@click.option("--where", metavar="EXPR", help="Edit the items that pass this filter.")
@options.library
@options.as_json
def edit(words: tuple[str, ...], where: str | None, library: Path | None, as_json: bool) -> None:
    """Write about items in the catalogue, not in their files.

    \b
    FIELD=VALUE   sets a field; repeat it for several values
    FIELD+=VALUE  adds a value, and FIELD-=VALUE removes one
    FIELD=        clears a field, and FIELD alone returns it to the file's value

    ITEMS are ids or paths, and - reads them from standard input. It is all one change to undo.

    Example: findsight edit --where folder:trip rating=4 tag+=boats
    """
    named = []
    ways: dict[str, dict[str, list[Value] | None]] = {"": {}, "+": {}, "-": {}}
    for word in words:
        name, equals, value = word.partition("=")
        way = name[-1] if equals and name.endswith(("+", "-")) else ""
        if not (name := name.removesuffix(way)).isidentifier():
            named.append(word)
        else:
            ways[way][name] = [*(ways[way].get(name) or []), value] if equals else None
    items = members_in(named) if named else None
    with Library(library) as opened:
        report = opened.edit_many(items, where=where, set=ways[""], add=ways["+"], remove=ways["-"])
        if len(named) == 1 and named[0].isdecimal() and not where:
            show(opened.item(int(named[0])), as_json)
            return
    line = f"{report.changed:,} of {counted(report.matched, 'item')} changed"
    show(report if as_json else line, as_json)
    if report.change and not as_json:
        tell(f"`findsight undo {report.change}` takes it back.")


@click.command()
@click.argument("item", required=False)
@click.option("--change", type=int, metavar="ID", help="Show the values that one change wrote.")
@click.option("-k", default=20, metavar="N", help="How many changes, or items of one change.")
@click.option("--before", type=int, metavar="ID", help="List what is older than this change.")
@click.option("--clear", is_flag=True, help="Erase the history for good. Present values stay.")
@options.library
@options.as_json
def history(
    item: str | None,
    change: int | None,
    k: int,
    before: int | None,
    clear: bool,
    library: Path | None,
    as_json: bool,
) -> None:
    """Show who changed what, in the library or in one ITEM.

    Example: findsight history scans/0042.tif
    """
    if (item is not None) + (change is not None) + clear > 1:
        raise InputError("give only one of ITEM, --change and --clear")
    with Library(library) as opened:
        if clear:
            count = opened.history.clear()
            show({"erased": count} if as_json else f"{counted(count, 'change')} erased", as_json)
        elif change is not None:
            found = opened.history.get(change, k=k)
            show(found if as_json else [*_lines(found, with_items=True)], as_json)
        else:
            members = members_in([item]) if item else []
            changes = opened.history.list(*members[:1], k=k, before=before)
            show(changes if as_json else [[*_lines(each)] for each in changes], as_json)
            if not (changes or as_json):
                tell("Nothing has been changed.")


@click.command()
@click.argument("change", type=int, required=False)
@options.library
@options.as_json
def undo(change: int | None, library: Path | None, as_json: bool) -> None:
    """Take back a CHANGE of the history, or else your latest.

    What someone has changed since is kept, and named. To redo, undo the undoing.

    Example: findsight undo 17
    """
    with Library(library) as opened:
        report = opened.history.undo(change)
    if as_json:
        show(report, as_json)
        return
    show([*_lines(report.change)], as_json)
    for kept in report.kept:
        later = f" (see change {kept.change})" if kept.change else ""
        tell(f"Kept: {kept.field}{kept.label and ' of '}{kept.label}{later}")
    if more := report.kept_in_all - len(report.kept):
        tell(f"Kept: {more:,} more")


@click.command()
@click.argument("file", type=options.PATH)
@options.overwrite
@options.library
@options.as_json
def backup(file: Path, overwrite: bool, library: Path | None, as_json: bool) -> None:
    """Write all that people entered to FILE, even while serving.

    Pictures and previews are not in it.

    Example: findsight backup catalogue.zip
    """
    with Library(library) as opened:
        made = opened.backup(file, overwrite=overwrite)
    show(made if as_json else f"{made.path} ({made.size / 1e6:,.1f} MB)", as_json)


@click.command()
@click.argument("file")
@options.library
@options.as_json
def restore(file: str, library: Path | None, as_json: bool) -> None:
    """Replace the catalogue with a backup or a snapshot.

    What it replaces becomes a snapshot. It also works on a new or a damaged library.

    Example: findsight restore catalogue.zip
    """
    report = Library.recover(library, file)
    show(report if as_json else f"Restored {counted(report.items, 'picture')}", as_json)
    tell(f"What was there before is in the snapshot {report.snapshot}.")
    if report.unread:
        tell(f"{report.unread:,} files lack previews; `findsight add FOLDER` makes them.")


@click.command()
@click.option("--clear", is_flag=True, help="Delete them all.")
@options.library
@options.as_json
def snapshots(clear: bool, library: Path | None, as_json: bool) -> None:
    """List the automatic copies of the catalogue, to restore from.

    Example: findsight snapshots
    """
    kept = Library.snapshots_at(library)
    found = kept.list()
    if clear:
        tell(f"{counted(kept.clear(), 'snapshot')} deleted.")
    elif not (found or as_json):
        tell("There are none yet.")
    lines = [f"{_local(each.time)}  {each.size / 1e6:>8,.1f} MB  {each.name}" for each in found]
    show(found if as_json else [] if clear else lines, as_json)


def _lines(change: "Change", *, with_items: bool = False) -> Iterator[str]:
    author = f"  {change.author}:" if change.author else " "
    about = f" ({change.about})" if change.about else ""
    undone = f" (undone by {change.undone_by})" if change.undone_by else ""
    yield f"{change.id:>6}  {_local(change.time)}{author} {change.summary}{about}{undone}"
    for edit in change.edits:
        before, after = (_values(side, edit.otherwise) for side in (edit.before, edit.after))
        whose = f"{edit.label}, " if with_items and edit.label else ""
        yield f"{'':8}{whose}{edit.field}: {before} → {after}"
    if change.more:
        yield f"{'':8}and {counted(change.more, 'more item')}"


def _values(entered: list[Value] | None, otherwise: list[Value]) -> str:
    text = " ".join(", ".join(map(str, otherwise if entered is None else entered)).split())
    return f"{text[:_VALUE_CHARACTERS]}…" if len(text) > _VALUE_CHARACTERS else text or "(none)"


def _local(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
