"""Exports that wait to be fetched. A browser streams to disk only what it gets by an address."""

import secrets

from findsight.interchange.exporting import Export
from findsight.server.shelf import Shelf


class Downloads(Shelf[Export]):
    def __init__(self) -> None:
        super().__init__(16, if_gone="that export is no longer kept; ask for it again")

    def put(self, export: Export) -> str:
        return self._keep(secrets.token_hex(16), export)
