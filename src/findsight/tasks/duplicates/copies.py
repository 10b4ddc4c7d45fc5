"""`library.copies`."""

from typing import Any

from findsight.tasks.workspace import Workspace


class Copies:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def groups(self, *arguments: Any, **options: Any) -> Any:
        raise NotImplementedError
