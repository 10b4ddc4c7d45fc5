"""TREC runs: lines of `topic Q0 document rank score tag`, as trec_eval reads them."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import quote

from findsight.catalogue.naming import items_named
from findsight.catalogue.view import View
from findsight.core.items import Hit, Item, Naming
from findsight.interchange.job import Job

DEPTH = 1000
RUN_SUFFIXES = (".run", ".trec", ".txt")

_STEP = 1e-6  # which the single precision of trec_eval still tells apart
NAMED_AT_ONCE = 10_000
_UNSAFE = re.compile(r"[\s\x00-\x1f\ud800-\udfff]+")


def write_run(job: Job) -> Iterator[bytes]:
    def ranking() -> Iterator[tuple[str, float]]:
        for items in job.batches(NAMED_AT_ONCE):
            with job.workspace.catalogue.view() as view:
                names = document_names(view, items, job.documents)
            for item, name in zip(items, names, strict=True):
                if name.startswith("id:") and job.documents == "identifier":
                    reason = f"it has no identifier of its own, and is listed as {name}"
                    job.skip(item, reason)
                job.report.exported += 1
                yield name, item.score if isinstance(item, Hit) else 1

    lines = run_lines(job.topic, ranking())
    return iter(lambda: b"".join(islice(lines, NAMED_AT_ONCE)), b"")


def run_lines(topic: str, ranking: Iterable[tuple[str, float]]) -> Iterator[bytes]:
    """trec_eval ignores ranks and sorts by score, so each score is made lower than the last."""
    last = math.inf
    for rank, (name, score) in enumerate(ranking, 1):
        last = min(round(score, 6), last - _STEP)
        yield f"{_word(topic)} Q0 {_word(name)} {rank} {last:.6f} findsight\n".encode()


def document_names(view: View, items: list[Item], by: Naming) -> list[str]:
    """A name that means only that item: the one asked for, else its path, else `id:42`."""
    if by == "id":
        return [str(item.id) for item in items]
    names = [f"id:{item.id}" for item in items]
    unnamed = list(range(len(items)))
    ways: list[Naming] = [by, "path"] if by in ("name", "stem") else [by]
    for way in ways:
        proposed = {place: _name(items[place], way) for place in unnamed}
        meant = items_named(view, proposed.values(), way)
        unnamed = [place for place, name in proposed.items() if meant[name] != [items[place].id]]
        for place in proposed.keys() - unnamed:
            names[place] = proposed[place]
    return names


def _name(item: Item, by: Naming) -> str:
    if by == "identifier":
        name = str(item.fields.get("identifier", ""))
    elif item.path is None:
        name = ""
    else:
        name = item.path.as_posix() if by == "path" else getattr(item.path, by)
    if item.kind == "shot":
        return f"{name}#shot={item.fields['shot']}"
    return f"{name}#page={item.page}" if item.page else name


def _word(text: str) -> str:
    return _UNSAFE.sub(lambda unsafe: quote(os.fsencode(unsafe[0])), text) or "-"
