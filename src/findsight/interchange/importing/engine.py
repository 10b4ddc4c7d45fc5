"""Importing: all catalogues are read and planned first, and then applied as one change."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from itertools import chain
from typing import get_args

from findsight.catalogue.comments.writing import insert_comment
from findsight.catalogue.file_names import FileNames
from findsight.catalogue.filter_syntax import parse_filter
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.node_table import Mask
from findsight.catalogue.nodes import revision_of
from findsight.catalogue.statements import drop_unused_units, restate
from findsight.catalogue.values import Source
from findsight.core import imports
from findsight.core.errors import InputError
from findsight.core.imports import ImportOptions, ImportReport
from findsight.core.text import readable
from findsight.interchange.importing.batch import Batch, drop_deleted
from findsight.interchange.importing.cleaning import clean_records
from findsight.interchange.importing.planning import Plan, Planning
from findsight.interchange.records import Record
from findsight.store.bulk import MANY, insert_columns, roomy, set_aside
from findsight.store.database import scalar
from findsight.tasks.workspace import Workspace

_FILES = "(kind:picture OR kind:document OR kind:video OR kind:audio)"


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
    with file_names(workspace, options) as (db, files):
        revision = revision_of(db)
        plans = [Planning(db, batch, options).plan(files) for batch in batches]
    if options.dry_run or all(plan.is_empty for plan in plans):
        return _total(plans, options, None)
    among = _among(workspace, options)
    others = f" and {len(batches) - 1:,} more" if len(batches) > 1 else ""
    summary = f"Imported {batches[0].name}{others}"
    workspace.store.snapshots.take("import")
    only_adds = len(plans) == 1 and plans[0].only_adds and len(plans[0].said) >= MANY
    with workspace.changing(summary, only_adds=only_adds) as change, roomy(db := change.db):
        files = FileNames(db, among)
        for number, batch in enumerate(batches):
            if revision_of(db) != revision:  # by the batch before, or by another process
                files.forget_identifiers()
                plans[number] = Planning(db, batch, options).plan(files)
            if only_adds and not plans[number].only_adds:
                raise InputError(f"someone else has just imported {batch.name}; try again")
            _apply(db, plans[number])
    return _total(plans, options, change.id)


def _check(options: ImportOptions) -> None:
    for name in ("repeated", "namesakes", "conflicts"):
        if getattr(options, name) not in (choices := get_args(getattr(imports, name.title()))):
            raise InputError(f"{name} is one of {', '.join(choices)}")


def _among(workspace: Workspace, options: ImportOptions) -> Mask | None:
    if not options.where:
        return None
    parse_filter(options.where)  # by itself, so that a fault is shown at its own position
    with workspace.catalogue.view() as view:
        return filter_mask(view, f"{_FILES} AND ({options.where})")


@contextmanager
def file_names(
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
    for remark in plan.remarks:
        insert_comment(db, remark)
    withdrawn_here = [node for node, statement in plan.said.items() if statement is None]
    drop_unused_units(db, chain(withdrawn_here, *plan.withdrawn_elsewhere.values()))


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
