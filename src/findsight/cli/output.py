"""Results and progress as people read them."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import singledispatch
from itertools import islice
from typing import Any

from findsight.cli.thumbnails import terminal_drawer
from findsight.core.items import Hit, Hits, Item
from findsight.core.plain import to_json
from findsight.core.progress import Progress
from findsight.core.reports import (
    AddReport,
    CheckReport,
    DescriptorInfo,
    RemoveReport,
    Skipped,
    Status,
)

_SKIPPED_SHOWN = 50
_SECONDS_BETWEEN_LOG_LINES = 10


class _Drawn(str):
    """A line of our own escape sequences."""


def show(result: Any, as_json: bool) -> None:
    if as_json:
        print(to_json(result), flush=True)
    else:
        for line in lines(result):
            is_text = sys.stdout.isatty() and not isinstance(line, _Drawn)
            print(_harmless(line) if is_text else line, flush=True)
    tell_remarks(result)


def tell_remarks(result: Any) -> None:
    if suggestion := getattr(result, "suggestion", None):
        tell(f"Did you mean: {suggestion}")
    if notice := getattr(result, "notice", None):
        tell(notice)


def tell(message: str) -> None:
    print(_harmless(message), file=sys.stderr)


def tell_some(messages: Iterable[str], most: int, about_the_rest: str) -> None:
    remaining = iter(messages)
    for message in islice(remaining, most):
        tell(message)
    if next(remaining, None) is not None:
        tell(about_the_rest)


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """A bar on a terminal, and now and then a line elsewhere. A run with no work shows neither."""
    with ExitStack() as stack:
        draw: Callable[[Progress], None] | None = None

        def update(progress: Progress) -> None:
            nonlocal draw
            if progress.total or progress.message:
                draw = draw or (_bar(stack) if sys.stderr.isatty() else _log_lines())
                draw(progress)

        yield update


def _bar(stack: ExitStack) -> Callable[[Progress], None]:
    from rich import progress as bars
    from rich.console import Console

    columns = bars.BarColumn(24), bars.TextColumn("{task.description}", markup=False)
    bar = bars.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    task = stack.enter_context(bar).add_task("")
    return lambda now: bar.update(
        task, completed=now.done, total=now.total or None, description=_pace(now), refresh=True
    )


def _log_lines() -> Callable[[Progress], None]:
    due, last_message = 0.0, None

    def log(progress: Progress) -> None:
        nonlocal due, last_message
        is_over = progress.done == progress.total and not progress.message
        if progress.message != last_message or time.monotonic() >= due or is_over:
            due, last_message = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES, progress.message
            tell(_pace(progress))

    return log


def _pace(progress: Progress) -> str:
    parts = [f"{progress.done:,} of {progress.total:,} {progress.unit}"] if progress.total else []
    if progress.per_second and progress.seconds_left is not None:
        left = timedelta(seconds=round(progress.seconds_left))
        parts += [f"{progress.per_second:.1f} a second", f"{left} left"]
    return ", ".join([*parts, progress.message] if progress.message else parts)


@singledispatch
def lines(result: Any) -> Iterator[str]:
    """A result as text. The module of a command registers the types that only it returns."""
    match result:
        case Hits():
            draw = terminal_drawer()
            for hit in result:
                yield _hit_line(hit)
                if draw and (preview := result.preview(hit)):
                    yield _Drawn(draw(preview))
            for name, counts in result.facets.items():
                yield f"{name}: " + ", ".join(f"{c.value} ({c.count:,})" for c in counts)
            for kind, weights in result.weights.items():
                tell(
                    f"Learnt for {kind}: "
                    + " ".join(f"--using {n}={w}" for n, w in weights.items())
                )
            if not result:
                tell("Nothing found.")
        case Item():
            yield result.where
            for name, value in result.fields.items():
                yield f"{name}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
        case AddReport():
            skipped = (f"Skipped {file.path}: {file.reason}" for file in result.skipped)
            tell_some(skipped, _SKIPPED_SHOWN, "`findsight status --skipped` lists the rest.")
            yield (
                f"{result.added:,} added, {result.updated:,} updated, {result.moved:,} moved, "
                f"{result.gone:,} gone, {len(result.skipped):,} skipped"
            )
        case RemoveReport():
            yield f"{result.removed:,} removed, {result.edited:,} of them edited"
        case CheckReport():
            yield from (f"Repaired: {repair}" for repair in result.repaired)
            yield from (f"Problem: {problem}" for problem in result.problems)
            if not result.problems:
                yield "The library is sound."
        case Status():
            yield from _status_lines(result)
        case DescriptorInfo(name, label, enabled, answers, _, writes, lacks):
            use = lacks or (f"writes the field {writes}" if writes else ", ".join(answers))
            yield f"{'on ' if enabled else 'off'}  {name:<22} {label:<28} {use}"
        case Skipped(path, reason):
            yield f"{path}\t{reason}"
        case list():
            yield from (line for part in result for line in lines(part))
        case _:
            yield str(result)


def _hit_line(hit: Hit) -> str:
    """Piped, just the path, for the next program."""
    if not sys.stdout.isatty():
        return hit.where
    part = hit.part and f"  {hit.part}"
    box = f"  box {','.join(map(str, hit.box))}" if hit.box else ""
    box += f"  “{hit.excerpt}”" if hit.excerpt else ""
    box += f"  and {len(hit.more):,} more" if hit.more else ""
    return f"{hit.score:.2f} {hit.id:>7}  {hit.where}{part}{box}"


def _status_lines(status: Status) -> Iterator[str]:
    yield f"Library      {status.library}"
    for root in status.roots:
        notes = [f"{root.files:,} files", *["offline"] * root.offline]
        notes += (f"without {pattern}" for pattern in root.excludes)
        yield f"Folder       {root.path} ({', '.join(notes)})"
    yield f"Model        {status.model}"
    if change := status.model_change:
        hint = "" if status.progress else "; `findsight add` goes on"
        yield f"Changing to  {change.to} ({change.done:,} of {change.total:,} described{hint})"
    yield f"Pictures     {status.items:,}"
    for label, count, hint in (
        ("Unread", status.unread, "`findsight add` reads them"),
        ("Undescribed", status.undescribed, "some descriptor has yet to reach them"),
        ("Skipped", status.skipped, "`findsight status --skipped` says why"),
        ("Removed", status.removed, "paths that stay out until you add them by name"),
        ("Gone", status.gone, "`findsight prune` forgets them"),
    ):
        if count:
            yield f"{label:<12} {count:,} ({hint})"
    if status.progress:
        yield f"Indexing     {_pace(status.progress)}"


def _harmless(text: str) -> str:
    """A file name must not be able to send control sequences to the terminal."""
    return "".join(
        ascii(letter)[1:-1] if unicodedata.category(letter) in ("Cc", "Cs") else letter
        for letter in text
    ).replace("\\t", "\t")
