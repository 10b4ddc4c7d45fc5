"""`library.seen_by`: the same library, through one account's view and with that account's role."""

from __future__ import annotations

import copy
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.scopes import ScopedCatalogue, Scopes
from findsight.core.accounts import VISITOR, Account
from findsight.core.errors import LimitError
from findsight.core.items import Hits, Item
from findsight.core.reports import Status
from findsight.ingest.choices import Descriptors
from findsight.library import Library
from findsight.search.coverage import undescribed
from findsight.search.query import Query
from findsight.store.database import get_setting
from findsight.tasks.duplicates.copies import Copies
from findsight.tasks.duplicates.shared import SharedCopies
from findsight.tasks.workspace import Workspace

MAX_GUEST_HITS = 10_000

_KEPT_VIEWERS = 32

_FOR_EDITORS = (
    *("path", "original", "edit", "exporting", "clipping", "searches", "evaluate", "vectors"),
    *("edit_many", "history"),
    *("duplicates", "copies", "geotag", "classify", "labels", "manifestations"),
)
_FOR_ARCHIVISTS = (
    *("add", "include", "watch", "remove", "prune", "check", "skipped", "export", "clip"),
    *("accounts", "access", "shares", "seen_by"),
    *("crawl", "import_metadata", "import_upload", "write_sidecars", "save_lines"),
    *("backup", "backing_up", "restore", "recover", "snapshots", "sharded", "snapshots_at"),
)


class Viewers:
    """Keeps the libraries of the latest viewers, since each has an overview of its own."""

    def __init__(self, whole: Library) -> None:
        self._whole = whole
        self._scopes = Scopes(whole._catalogue)
        self._kept: dict[tuple[Account, int | None], Library] = {}
        self._lock = threading.Lock()

    def library_for(self, account: Account | str | None, shared: int | None) -> Library:
        if isinstance(account, str):
            account = self._whole.accounts.get(account)
        key = account or VISITOR, shared
        with self._lock:
            library = self._kept.pop(key, None) or ScopedLibrary(self._whole, self._scopes, *key)
            self._kept[key] = library
            if len(self._kept) > _KEPT_VIEWERS:
                del self._kept[next(iter(self._kept))]
        return library


class ScopedLibrary(Library):
    """It shares the files, the models and the engine of the `whole`, and closes with that."""

    def __init__(
        self, whole: Library, scopes: Scopes, account: Account, shared: int | None
    ) -> None:
        self._account, self._whole = account, whole
        self._store, self._model, self._encoders = whole._store, whole._model, whole._encoders
        self._device, self._choice = whole._device, whole._choice
        self._engine, self._viewers, self.accounts = whole._engine, whole._viewers, whole.accounts
        if account.role == "guest":
            self._store = copy.copy(whole._store)
            self._store.columns = whole._store.columns
            self._store.catalogue = whole._store.for_guests
        if account.role == "archivist":
            self._catalogue, self.explore = whole._catalogue, whole.explore
        else:
            self._catalogue = ScopedCatalogue(self._store.catalogue, scopes, account, shared)

    def __getattribute__(self, name: str) -> Any:
        if name in _FOR_EDITORS or name in _FOR_ARCHIVISTS:
            self._account.require("editor" if name in _FOR_EDITORS else "archivist")
        return super().__getattribute__(name)

    def close(self) -> None:
        pass

    def search(self, query: str | Query | None = None, **options: Any) -> Hits:
        if options.get("exact"):
            self._account.require("editor")
        self._limit(options.get("k", 0))
        hits = super().search(query, **options)
        if self._account.role == "guest":
            hits.notice = None  # it is about indexing, and may name a path
        return hits

    def items(self, ids: Sequence[int]) -> list[Item]:
        self._limit(len(ids))
        return super().items(ids)

    def picture(self, id: int, size: int = 2048) -> bytes:
        return self.preview(id) if self._account.role == "guest" else super().picture(id, size)

    def status(self) -> Status:
        """Folders and the work on them are the archivist's. Others learn only of their items."""
        from findsight.ingest.status import model_in_use

        if self._account.role == "archivist":
            return self._whole.status()
        with self._catalogue.view() as view:
            rules = get_setting(view.db, "access")
            return Status(
                library=Path(),
                model=model_in_use(view),
                roots=[],
                items=int(filter_mask(view, None).sum()),
                undescribed=undescribed(self._store, view),
                unread=0,
                skipped=0,
                gone=0,
                removed=0,
                revision=f"{view.table.removals}.{view.table.revision}.{rules}",
                progress=None,
                notice=None,
            )

    @cached_property
    def descriptors(self) -> Descriptors:
        is_archivist = self._account.role == "archivist"
        return self._whole.descriptors if is_archivist else Descriptors(self._store, None)

    @cached_property
    def copies(self) -> Copies:
        return SharedCopies(self._workspace, self._whole.copies)

    @property
    def _workspace(self) -> Workspace:
        return replace(super()._workspace, author=self._account.name, role=self._account.role)

    def _limit(self, count: object) -> None:
        if self._account.role == "guest" and isinstance(count, int) and count > MAX_GUEST_HITS:
            raise LimitError(f"a guest gets at most {MAX_GUEST_HITS:,} items at a time")
