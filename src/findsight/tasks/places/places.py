"""`library.places`."""

from typing import Any

from findsight.tasks.workspace import Workspace


class Places:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def suggest(self, *arguments: Any, **options: Any) -> Any:
        raise NotImplementedError
