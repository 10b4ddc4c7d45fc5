"""Importing: all catalogues are read and planned first, and then applied as one change."""

import gc
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import get_args

from findsight.catalogue.file_names import FileNames
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.node_table import Mask
from findsight.catalogue.nodes import revision_of
from findsight.catalogue.statements import drop_unused_units, restate
from findsight.catalogue.values import Source
from findsight.core import imports
from findsight.core.errors import FindsightError, InputError
from findsight.core.imports import ImportOptions, ImportReport
from findsight.core.paths import PathLike, checked
from findsight.core.reports import Skipped
from findsight.core.text import readable
from findsight.interchange.importing.batch import Batch, drop_deleted
from findsight.interchange.importing.cleaning import clean_records
from findsight.interchange.importing.planning import Plan, Planning
from findsight.interchange.importing.readers import SUFFIXES, reader_of
from findsight.interchange.importing.spreadsheets import read_table
from findsight.interchange.records import Record
from findsight.store.bulk import insert_columns, roomy, set_aside
from findsight.store.database import scalar
from findsight.tasks.workspace import Workspace

_UNPORTABLE = re.compile(r'[\0-\x1f<>:"|?*]|^(con|prn|aux|nul|com\d|lpt\d)\b', re.IGNORECASE)
_FILES = "(kind:picture OR kind:document OR kind:video OR kind:audio)"


def import_files(
    workspace: Workspace, sources: Sequence[PathLike], options: ImportOptions
) -> ImportReport:
    """A named file that cannot be read stops the import. One inside a folder is only reported."""
    skipped, batches = [], []
    paths = [pair for source in sources for pair in _files_at(source)]
    if options.name and len(paths) > 1:
        raise InputError("a name can be given to only one catalogue at a time")
    with _without_collecting():
        with _matching(workspace, options) as (_, files):
            for path, is_named in paths:
                batch = Batch(readable(path.name), readable(os.path.realpath(path)))
                try:
                    if is_named or path.suffix.lower() in SUFFIXES or reader_of(path):
                        batches.append(_read(batch, path, files, options))
                except FindsightError as error:
                    if is_named:
                        raise
                    skipped.append(Skipped(path, str(error)))
        if not batches:
            cause = f": {skipped[0].reason}" if skipped else ""
            raise InputError(f"found no catalogue that can be imported{cause}")
        report = import_batches(workspace, batches, options)
    report.skipped = skipped
    return report


def import_upload(
    workspace: Workspace, content: bytes, file_name: str, options: ImportOptions
) -> ImportReport:
    """Import a file that is given as bytes. Its name only serves to know it again."""
    name = _UNPORTABLE.sub("_", re.split(r"[/\\]", readable(file_name))[-1]).strip(". ")
    name = name.encode()[-200:].decode(errors="ignore") or "catalogue"
    with tempfile.TemporaryDirectory() as scratch, _without_collecting():
        (path := Path(scratch, name)).write_bytes(content)  # a sidecar's name tells its picture
        with _matching(workspace, options) as (_, files):
            batch = _read(Batch(name, None), path, files, options)
        return import_batches(workspace, [batch], options)


def import_records(
    workspace: Workspace,
    records: Iterable[Record],
    source: str,
    options: ImportOptions | None = None,
    *,
    complete: bool = True,
) -> ImportReport:
    """Import records from `source`, such as an address, by which a later import corrects these.

    Unless they are `complete`, what the source gave before and lacks now stays as it is.
    """
    batch = Batch(source, source, list(records), complete)
    return import_batches(workspace, [batch], options or ImportOptions())


def import_batches(
    workspace: Workspace, batches: list[Batch], options: ImportOptions
) -> ImportReport:
    _check(options)
    drop_deleted(batches)
    for batch in batches:
        if options.name:
            batch.name, batch.place = readable(options.name), f"name:{readable(options.name)}"
        if not batch.is_clean:
            clean_records(batch, batch.records, options.day_first)
    with _matching(workspace, options) as (db, files):
        revision = revision_of(db)
        plans = [Planning(db, batch, options).plan(files) for batch in batches]
    if options.dry_run or all(plan.is_empty for plan in plans):
        return _total(plans, options, None)
    among = _among(workspace, options)
    others = f" and {len(batches) - 1:,} more" if len(batches) > 1 else ""
    summary = f"Imported {batches[0].name}{others}"
    workspace.store.snapshots.take("import")
    with workspace.changing(summary) as change, roomy(db := change.db):
        for number, batch in enumerate(batches):
            if revision_of(db) != revision:  # by the batch before, or by another process
                plans[number] = Planning(db, batch, options).plan(FileNames(db, among))
            _apply(db, plans[number])
    return _total(plans, options, change.id)


def _files_at(source: PathLike) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named itself."""
    if not (path := Path(checked(source))).is_dir():
        yield path, True
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found = (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from ((file, False) for file in found if file.is_file())


def _read(batch: Batch, path: Path, files: FileNames, options: ImportOptions) -> Batch:
    if reader := reader_of(path):
        batch.records = list(reader.read(path))
    else:
        read_table(batch, path, files, options)
    return batch


def _check(options: ImportOptions) -> None:
    for name in ("repeated", "namesakes", "conflicts"):
        if getattr(options, name) not in (choices := get_args(getattr(imports, name.title()))):
            raise InputError(f"{name} is one of {', '.join(choices)}")


def _among(workspace: Workspace, options: ImportOptions) -> Mask | None:
    if not options.where:
        return None
    with workspace.catalogue.view() as view:
        return filter_mask(view, f"{_FILES} AND ({options.where})")


@contextmanager
def _matching(
    workspace: Workspace, options: ImportOptions
) -> Iterator[tuple[sqlite3.Connection, FileNames]]:
    among = _among(workspace, options)
    with workspace.catalogue.view() as view:
        yield view.db, FileNames(view.db, among)


def _apply(db: sqlite3.Connection, plan: Plan) -> None:
    if plan.is_empty:
        return
    revision = revision_of(db)[1]
    catalogue = plan.catalogue or scalar(
        db,
        "INSERT INTO catalogues (name, place) VALUES (?, ?) RETURNING id",
        [plan.batch.name, plan.batch.place],
    )
    if plan.new_units:
        ids, parents, positions = map(list, zip(*plan.new_units, strict=True))
        revisions = list(range(revision + 1, revision + 1 + len(ids)))
        with set_aside(db, "node_added"):
            insert_columns(
                db,
                "nodes",
                kind="unit",
                id=ids,
                parent=parents,
                position=positions,
                revision=revisions,
            )
    restate(db, catalogue, plan.said, revised=revision)
    for other, withdrawn in plan.withdrawn_elsewhere.items():
        restate(db, other, withdrawn)
    set_many_fields(db, Source.PERSON, plan.overruled)
    for said in (plan.said, *plan.withdrawn_elsewhere.values()):
        drop_unused_units(db, [node for node, statement in said.items() if statement is None])


def _total(plans: list[Plan], options: ImportOptions, change: int | None) -> ImportReport:
    total = ImportReport()
    for part in (report for plan in plans for report in (plan.batch.report, plan.report)):
        for name in (field.name for field in fields(total) if field.name != "change"):
            setattr(total, name, getattr(total, name) + getattr(part, name))
    described = {node for plan in plans for node in plan.described}
    beside = {node: path for plan in plans for node, path in plan.beside.items()}
    total.undescribed = [path for node, path in beside.items() if node not in described]
    total.dry_run, total.change = options.dry_run, change
    return total


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The collector would search the millions of new lists for cycles again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
