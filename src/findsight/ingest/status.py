"""What a library holds, and how far indexing has come."""

import os
from pathlib import Path

import numpy as np

from findsight.catalogue.memo import once
from findsight.catalogue.node_table import Ids
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.subtrees import parents_of
from findsight.catalogue.view import View
from findsight.core.paths import IN_SUBTREE, is_within, subtree
from findsight.core.progress import Progress
from findsight.core.reports import ModelChange, Root, Status
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.entries import count_skipped, count_unread
from findsight.ingest.listing import is_vacant
from findsight.ingest.scope import Scope
from findsight.store.database import get_setting, scalar
from findsight.store.folder import Store
from findsight.store.models import Models
from findsight.store.read_only import refusal

_FILE_KINDS = [KINDS.index(kind) for kind in ("picture", "document", "video", "audio")]


def status(store: Store, view: View, undescribed: int) -> Status:
    """The page asks every second, so nothing here reads a row for each item."""
    db, table, scope = view.db, view.table, Scope(view.db)
    gone = view.ids("SELECT node FROM files WHERE NOT present")
    files = once(table, ("files by folder", len(gone)), lambda: _files_by_folder(view, gone))

    def files_below(root: str) -> int:
        folders = view.ids(f"SELECT node FROM folders WHERE {IN_SUBTREE}", subtree(root))
        return int(files[folders].sum())

    roots = [
        Root(
            Path(root),
            files=int(os.path.exists(root)) if is_file else files_below(root),
            offline=is_vacant(os.path.dirname(root) if is_file else root),
            excludes=[pattern for base, pattern in scope.exclusions if is_within(base, root)],
        )
        for root, is_file in scope.roots.items()
    ]
    progress = get_setting(db, "progress")
    return Status(
        library=store.folder,
        model=model_in_use(view),
        roots=roots,
        items=int(np.count_nonzero(table.shown & table.leaves)),
        undescribed=undescribed,
        unread=count_unread(db),
        skipped=count_skipped(db),
        gone=len(gone),
        removed=scalar(db, "SELECT count(*) FROM removed"),
        revision=f"{table.removals}.{table.revision}",
        progress=Progress(**progress) if progress and store.job_lock.is_held() else None,
        notice=str(refusal(store.folder)) if store.is_read_only else get_setting(db, "notice"),
        model_change=_model_change(store, view),
    )


def model_in_use(view: View) -> str:
    return str(Models.read(view.db).answering or MODEL_ID)


def _model_change(store: Store, view: View) -> ModelChange | None:
    if not (models := Models.read(view.db)).is_changing:
        return None
    done, total = 0, scalar(view.db, "SELECT count(*) FROM pictures")
    if models.wanted is None or models.wanted.calibration:
        done = store.columns.count(descriptor_named("subject", models.wanted).layout(MODEL_ID))
    return ModelChange(str(models.wanted or MODEL_ID), min(done, total), total)


def _files_by_folder(view: View, gone: Ids) -> Ids:
    is_file = np.any([view.table.kind == kind for kind in _FILE_KINDS], axis=0)
    is_file[gone] = False
    return np.bincount(parents_of(view)[is_file], minlength=len(view.table))
