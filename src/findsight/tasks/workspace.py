"""The open parts of a library, which every task works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from findsight.catalogue.history.recording import Changing, recording
from findsight.catalogue.view import Catalogue
from findsight.core.accounts import Role
from findsight.search.engine import Engine
from findsight.store.folder import Store


@dataclass(frozen=True)
class Workspace:
    store: Store
    catalogue: Catalogue
    engine: Engine
    author: str | None = None  # the account; None is whoever has the library's folder
    role: Role = "archivist"  # of that account

    @contextmanager
    def changing(self, summary: str) -> Iterator[Changing]:
        """One transaction of a person's work, such as "Imported a.csv", which can be undone."""
        with self.store.catalogue.write() as db, recording(db, summary, self.author) as change:
            yield change
        self.store.snapshots.is_wanted |= change.is_kept
