"""`library.explore`."""

from findsight.tasks.workspace import Workspace


class Explore:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
