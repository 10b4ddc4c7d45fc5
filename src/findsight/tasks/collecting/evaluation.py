"""`library.evaluate`."""

from typing import Any

from findsight.tasks.workspace import Workspace


def evaluate(workspace: Workspace, *arguments: Any, **options: Any) -> Any:
    raise NotImplementedError
