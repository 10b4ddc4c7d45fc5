"""How far indexing, or other long work, has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """A picture is first read, which lets it be browsed, and then described for visual search."""

    done: int = 0  # pictures described in this run
    total: int = 0  # grows while folders are still being listed
    unread: int = 0  # files that have no preview yet
    per_second: float | None = None
    seconds_left: float | None = None
    message: str | None = None  # what holds things up, such as the download of the model
    unit: str = "pictures"  # that `done` and `total` count


OnProgress = Callable[[Progress], None]
"""Is told now and then how far the work has come, and can cancel it by raising."""
