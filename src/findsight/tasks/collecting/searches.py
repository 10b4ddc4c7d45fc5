"""`library.searches`."""

from findsight.tasks.workspace import Workspace


class Searches:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
