"""`library.labels`."""

from typing import Any

from findsight.tasks.workspace import Workspace


class Labels:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def classify(self, *arguments: Any, **options: Any) -> Any:
        raise NotImplementedError
