"""`library.export`."""

from typing import Any

from findsight.tasks.workspace import Workspace


def export(workspace: Workspace, *arguments: Any, **options: Any) -> Any:
    raise NotImplementedError
