"""The version of the format, and the steps that bring an older catalogue up to it."""

import sqlite3
from collections.abc import Callable

from findsight.core.errors import StorageError
from findsight.store.database import Database

STEPS: tuple[str, ...] = ()
"""SQL scripts, of which the first leads from version 1 to 2. A released one never changes."""

FORMAT_VERSION = 1 + len(STEPS)


def migrate(catalogue: Database, take_snapshot: Callable[[], object] = lambda: None) -> None:
    """Wholly or not at all. The caller keeps other processes from doing the same."""
    if steps := STEPS[catalogue.found_version() - 1 :]:
        take_snapshot()
        try:
            catalogue.migrate(steps)
        except sqlite3.Error as error:
            raise StorageError(
                f"cannot bring {catalogue.path} up to date ({error}); nothing was changed"
            ) from error
