"""The folder that is a library."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from findsight.core.errors import StorageError
from findsight.core.paths import PathLike, checked
from findsight.store.database import DamagedError, Database, get_setting, set_setting
from findsight.store.disk import refuse_network_share
from findsight.store.guests import GuestDatabase
from findsight.store.job_lock import JobLock
from findsight.store.keypoints import KeypointCache
from findsight.store.migrations import FORMAT_VERSION, migrate
from findsight.store.playback import PlaybackCache
from findsight.store.previews import Previews
from findsight.store.snapshots import Snapshots

if TYPE_CHECKING:
    from findsight.store.columns import Columns

CATALOGUE_NAME = "findsight.sqlite"


def open_catalogue(path: Path) -> Database:
    return Database(
        path,
        Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"),
        version=FORMAT_VERSION,
        remedy="`findsight restore` puts back a backup, or one that `findsight snapshots` lists.",
    )


class Store:
    """The catalogue is the only truth. Previews and columns can be rebuilt."""

    def __init__(self, folder: PathLike, *, may_be_damaged: bool = False) -> None:
        self.folder = Path(os.path.realpath(checked(folder)))
        refuse_network_share(self.folder)
        try:
            # Previews show the pictures, so other users of the computer are kept out.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                f"cannot create a library at {self.folder}: {error.strerror}"
            ) from error
        self.catalogue = open_catalogue(self.folder / CATALOGUE_NAME)
        self.catalogue.refuse_newer()
        self.is_read_only = self.catalogue.is_read_only
        # For large passing files. The system's own folder may be in memory.
        self.scratch = None if self.is_read_only else self.folder
        self.for_guests = GuestDatabase(self.catalogue)
        self.previews = Previews(self.folder / "previews.sqlite")
        self.keypoints = KeypointCache(self.folder / "keypoints.sqlite", self.previews)
        self.playback = PlaybackCache(self.folder / "playback")
        self.snapshots = Snapshots(self.folder / "snapshots", self.catalogue)
        self.job_lock = JobLock(self.catalogue)
        if not may_be_damaged:
            if self.has_lost_catalogue():  # an empty one would hide the loss
                raise DamagedError(
                    f"{self.catalogue.path} is missing or empty. {self.catalogue.remedy}"
                    f" To start anew, delete {self.folder}"
                )
            # This creates the file, or finds out that it is unusable.
            if self.catalogue.found_version() < FORMAT_VERSION:
                with self.job_lock.hold():
                    migrate(self.catalogue, lambda: self.snapshots.take("upgrade"))

    def model_folder(
        self, chosen: PathLike | None, is_usable: Callable[[Path], bool]
    ) -> Path | None:
        """The model folder `chosen` now, remembered if usable, or else the last, if it exists."""
        with self.catalogue.read() as db:
            remembered = get_setting(db, "model_folder")
        if chosen is None:
            return Path(remembered) if remembered and Path(remembered).is_dir() else None
        folder = Path(os.path.realpath(checked(chosen)))
        if str(folder) != remembered and not self.is_read_only and is_usable(folder):
            with self.catalogue.write() as db:
                set_setting(db, "model_folder", str(folder))
        return folder

    @cached_property
    def columns(self) -> "Columns":
        from findsight.store.columns import Columns

        return Columns(self.folder / "descriptors", self.catalogue)

    def has_lost_catalogue(self) -> bool:
        path, is_used = self.catalogue.path, self.previews.database.path.exists()
        return is_used and not (path.exists() and path.stat().st_size)

    def close(self) -> None:
        if self.snapshots.is_wanted:
            self.snapshots.take_daily()
        vars(self).pop("columns", None)  # which unmaps their files
        self.catalogue.close()
        self.for_guests.close()
        self.previews.database.close()
        self.keypoints.database.close()
