"""`library.albums`."""

from findsight.tasks.workspace import Workspace


class Albums:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
