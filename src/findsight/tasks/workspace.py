"""The open parts of a library, which every task works with."""

from dataclasses import dataclass

from findsight.catalogue.view import Catalogue
from findsight.search.engine import Engine
from findsight.store.folder import Store


@dataclass(frozen=True)
class Workspace:
    store: Store
    catalogue: Catalogue
    engine: Engine
