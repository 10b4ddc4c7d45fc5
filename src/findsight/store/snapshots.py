"""Copies of the catalogue that a library keeps of itself, against mistakes and damage."""

import builtins
import logging
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import cast, get_args

from findsight.core.errors import NotFoundError, StorageError
from findsight.core.replacing import replacing
from findsight.core.snapshots import Occasion, Snapshot
from findsight.store.database import Database, exclusive, scalar
from findsight.store.disk import has_space

KEPT_DAILY = 7
KEPT_OF_OTHERS = 3  # for each occasion, so that a run of imports pushes out nothing else
MAX_BYTES = 2 << 30
MAX_CATALOGUES = 3  # their size in all, where that is more than MAX_BYTES

_DAY = 86_400
_WAIT_SECONDS = 600
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(rf"(\d{{8}}T\d{{6}}\.\d{{6}}Z)-({'|'.join(get_args(Occasion))})\.sqlite")

_log = logging.getLogger("findsight")


class Snapshots:
    """The library's own copies of its catalogue. `Library.restore` takes the name of one."""

    def __init__(self, folder: Path, catalogue: Database) -> None:
        self.folder = folder
        self.is_wanted = False  # this process has changed something
        self._catalogue = catalogue

    def list(self) -> builtins.list[Snapshot]:
        """The snapshots, newest first."""
        found = []
        for path in sorted(self.folder.glob("*.sqlite"), reverse=True):
            try:
                if match := _NAME.fullmatch(path.name):
                    taken = datetime.strptime(match[1], _STAMP).replace(tzinfo=UTC)
                    occasion = cast(Occasion, match[2])
                    found.append(Snapshot(path.name, taken, occasion, path.stat().st_size, path))
            except (FileNotFoundError, ValueError):  # rotated just now, or not one of ours
                continue
        return found

    def named(self, name: str) -> Snapshot:
        """The snapshot of this name."""
        for snapshot in self.list():
            if snapshot.name == name:
                return snapshot
        raise NotFoundError(f"there is no snapshot {name[:80]!r}")

    def take(self, occasion: Occasion) -> Snapshot:
        """Take a snapshot now.

        Call it outside a transaction. Others go on reading and writing meanwhile.
        """
        with self._locked():
            return self._take(occasion)

    def take_daily(self) -> None:
        """Take one if people have changed something since the last, and that is a day old."""
        self.is_wanted = False
        try:
            if not self._catalogue.is_read_only and self._is_due():
                with self._locked():
                    if self._is_due():
                        self._take("daily")
        except StorageError as error:
            _log.warning("%s", error)

    def amend(self, change: Callable[[Path], None]) -> None:
        """Apply `change` to each. One that it fails on, or could not trust, is deleted."""
        if not self.folder.is_dir():
            return
        with self.scratch(), self._locked():
            for snapshot in self.list():
                with suppress(StorageError, sqlite3.Error):
                    if snapshot.occasion != "damaged":
                        change(snapshot.path)
                        continue
                snapshot.path.unlink()

    def clear(self) -> int:
        """Delete all snapshots, and count them."""
        with self._locked():
            for snapshot in (snapshots := self.list()):
                snapshot.path.unlink()
        return len(snapshots)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A path for a passing copy of the catalogue. One process at a time has it."""
        if self._catalogue.is_read_only:
            with tempfile.TemporaryDirectory() as folder:
                yield Path(folder, "scratch")
        else:
            with self._locked("scratch"):
                yield self.folder / "scratch"

    @contextmanager
    def _locked(self, name: str = "partial") -> Iterator[None]:
        """The files of that name are the holder's, and are deleted even after a kill."""

        def tidy() -> None:
            for suffix in ("", "-journal", "-wal", "-shm"):
                (self.folder / f"{name}{suffix}").unlink(missing_ok=True)

        self._catalogue.require_writable()
        try:
            self.folder.mkdir(exist_ok=True)
            with exclusive(self.folder / f"{name}.lock", seconds=_WAIT_SECONDS) as is_held:
                if not is_held:
                    raise StorageError("another process is still copying the catalogue")
                tidy()
                try:
                    yield
                finally:
                    tidy()
        except OSError as error:
            raise StorageError(f"cannot copy the catalogue: {error.strerror}") from error

    def _is_due(self) -> bool:
        last = max((snapshot.time.timestamp() for snapshot in self.list()), default=0)
        with self._catalogue.read() as db:
            changed = scalar(db, "SELECT time FROM changes ORDER BY id DESC") or 0
        return changed > last and time.time() - last >= _DAY

    def _take(self, occasion: Occasion) -> Snapshot:
        size = self._catalogue.path.stat().st_size
        if not has_space(self.folder, size):
            raise StorageError(
                f"there is no room for a snapshot of the catalogue ({size >> 20} MB) on the disk "
                f"that holds {self.folder}; free some space"
            )
        name = f"{datetime.now(UTC).strftime(_STAMP)}-{occasion}.sqlite"
        with replacing(self.folder / name, self.folder / "partial") as partial:
            if occasion == "damaged":  # SQLite would not read it
                shutil.copyfile(self._catalogue.path, partial)
            else:
                self._catalogue.copy_to(partial)
        taken = self.named(name)
        self._rotate(taken)
        return taken

    def _rotate(self, taken: Snapshot) -> None:
        room = max(MAX_BYTES, MAX_CATALOGUES * taken.size) - taken.size
        kept = [taken.occasion]
        for snapshot in self.list():
            if snapshot == taken:
                continue
            most = KEPT_DAILY if snapshot.occasion == "daily" else KEPT_OF_OTHERS
            if kept.count(snapshot.occasion) < most and snapshot.size <= room:
                kept.append(snapshot.occasion)
                room -= snapshot.size
            else:
                snapshot.path.unlink()
