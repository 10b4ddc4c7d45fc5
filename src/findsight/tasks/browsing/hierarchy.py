"""`library.browse`."""

from findsight.tasks.workspace import Workspace


class Browse:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
