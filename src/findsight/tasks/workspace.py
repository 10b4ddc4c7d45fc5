"""The open parts of a library, which every task works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from findsight.catalogue.history.recording import Changing, recording
from findsight.catalogue.publishing import refuse_publishing
from findsight.catalogue.view import Catalogue
from findsight.core.accounts import ROLES, Role
from findsight.core.errors import ForbiddenError
from findsight.search.engine import Engine
from findsight.store.folder import Store


@dataclass(frozen=True)
class Workspace:
    store: Store
    catalogue: Catalogue
    engine: Engine
    author: str | None = None  # the account; None is whoever has the library's folder
    role: Role = "archivist"  # of that account

    def require(self, role: Role, doing: str) -> None:
        """`doing` completes the refusal, as in "erase the history"."""
        if ROLES.index(self.role) < ROLES.index(role):
            raise ForbiddenError(f"only an {role} can {doing}")

    @contextmanager
    def changing(self, summary: str, *, only_adds: bool = False) -> Iterator[Changing]:
        """One transaction of a person's work, such as "Imported a.csv", which can be undone.

        One that `only_adds` to nodes that it has just read is spared the checking of references.
        """
        catalogue = self.store.catalogue
        write = catalogue.write_unchecked if only_adds else catalogue.write
        with write() as db:
            with recording(db, summary, self.author) as change:
                yield change
            if self.role != "archivist":
                refuse_publishing(db, change.id)
        self.store.snapshots.is_wanted |= change.is_kept
