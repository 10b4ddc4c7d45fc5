"""Keeping a library up to date while it is served.

Indexing runs in a process of its own: that can have a low priority, gives its memory back when it
is done, and is paused by simply ending it, since a run may be killed at any moment.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import watchfiles

from findsight.core.errors import StorageError
from findsight.core.paths import is_within
from findsight.ingest.indexing import leave_notice
from findsight.ingest.listing import is_vacant
from findsight.ingest.scope import Scope
from findsight.ingest.worker import REFUSED
from findsight.store.folder import Store
from findsight.store.models import Models

_POLL_SECONDS = 0.2
_ROOTS_SECONDS = 2

_log = logging.getLogger("findsight")


class Background:
    """A context manager. `paused` may be set at any time."""

    def __init__(
        self, store: Store, model: Path | None, rescan_seconds: float, device: str | None = None
    ) -> None:
        self.paused = False
        self._store = store
        self._model = model
        self._device = device
        self._rescan_seconds = rescan_seconds  # network shares do not report their changes
        self._due: set[str] = set()  # roots
        self._running: set[str] = set()
        self._missed_changes = False
        self._wanted_model = self._read_wanted_model()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._threads = [threading.Thread(target=t, daemon=True) for t in (self._work, self._watch)]
        if store.is_read_only:
            self._threads = []

    def __enter__(self) -> "Background":
        if self._threads:
            self.rescan()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        for thread in self._threads:
            thread.join()

    @property
    def is_busy(self) -> bool:
        with self._lock:
            return bool(self._due or self._running)

    def rescan(self, roots: set[str] | None = None) -> None:
        self._store.catalogue.require_writable()
        roots = set(self._scope().roots) if roots is None else roots
        with self._lock:
            self._due |= roots

    def _work(self) -> None:
        last_full_scan, rest = time.monotonic(), _POLL_SECONDS
        while not self._closing.wait(rest):
            try:
                if self._missed_changes or time.monotonic() - last_full_scan > self._rescan_seconds:
                    self._missed_changes = False
                    self.rescan()
                    self._store.snapshots.take_daily()
                    last_full_scan = time.monotonic()
                if (wanted := self._read_wanted_model()) != self._wanted_model:
                    self._wanted_model = wanted  # another process has chosen it
                    self.rescan()
                if self._due and not (self.paused or self._store.job_lock.is_held()):
                    self._index_what_is_due()
                rest = _POLL_SECONDS
            except (OSError, StorageError) as error:
                rest = min(max(2 * rest, _ROOTS_SECONDS), self._rescan_seconds)
                _log.warning("Indexing will be tried again: %s", error)
                leave_notice(self._store, f"{error}; it will be tried again")

    def _index_what_is_due(self) -> None:
        with self._lock:
            self._running, self._due = self._due, set()
        finished = False
        try:
            finished = self._index(self._running)
        finally:
            with self._lock:
                self._due |= set() if finished else self._running
                self._running = set()

    def _index(self, roots: set[str]) -> bool:
        """Returns False if the run had to give way."""
        command = [sys.executable, "-P", "-m", "findsight.ingest.worker", str(os.getpid())]
        command += [str(self._store.folder), str(self._model or ""), self._device or ""]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
            assert worker.stdin is not None
            with worker.stdin:
                worker.stdin.write(b"\0".join(map(os.fsencode, roots)))
            polls_wanted = 0  # the worker itself passes through the queue, so once is no sign
            while worker.poll() is None:
                polls_wanted = polls_wanted + 1 if self._store.job_lock.is_wanted() else 0
                if self._closing.wait(_POLL_SECONDS) or self.paused or polls_wanted > 1:
                    worker.kill()
                    return False
        if worker.returncode not in (0, REFUSED):
            raise ChildProcessError(f"indexing ended unexpectedly (status {worker.returncode})")
        return True

    def _watch(self) -> None:
        rest = 0.0
        while not self._closing.wait(rest):
            started = time.monotonic()
            try:
                roots = self._online_roots()
                self._watch_until_roots_change(roots)
                self.rescan(self._online_roots() ^ roots)
                rest = 0
            except (OSError, RuntimeError, StorageError) as error:
                # A name that is not UTF-8 stops the watcher once. Too many folders do so each time.
                _log.info("The watcher has stopped, and is started again: %s", error)
                keeps_failing = time.monotonic() - started < _ROOTS_SECONDS
                rest = min(2 * rest + 0.5, self._rescan_seconds) if keeps_failing else 0
                self._missed_changes = True

    def _watch_until_roots_change(self, roots: set[str]) -> None:
        if not roots:
            self._closing.wait(_ROOTS_SECONDS)
            return
        for changes in watchfiles.watch(
            *roots,
            watch_filter=lambda _, path: not is_within(path, str(self._store.folder)),
            step=300,
            stop_event=self._closing,
            rust_timeout=1000 * _ROOTS_SECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            scope = self._scope()
            folders = {os.path.dirname(path) for _, path in changes}
            changed = {scope.root_of(folder, is_folder=True) for folder in folders}
            self.rescan(roots & (changed | {path for _, path in changes}))
            if self._online_roots() != roots:
                return

    def _online_roots(self) -> set[str]:
        return {
            root
            for root, is_file in self._scope().roots.items()
            if (os.path.exists(root) if is_file else not is_vacant(root))
        }

    def _read_wanted_model(self) -> str:
        with self._store.catalogue.read() as db:
            return str(Models.read(db).wanted)

    def _scope(self) -> Scope:
        with self._store.catalogue.read() as db:
            return Scope(db)
