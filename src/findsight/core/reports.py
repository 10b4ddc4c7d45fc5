"""What the verbs other than search return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from findsight.core.progress import Progress


@dataclass(frozen=True, order=True)
class Skipped(Sequence[Any]):
    """It unpacks as `path, reason`."""

    path: Path
    reason: str

    def __getitem__(self, index: Any) -> Any:
        return (self.path, self.reason)[index]

    def __len__(self) -> int:
        return 2


@dataclass
class AddReport:
    """Counts of files. `skipped` also lists what earlier runs skipped and is still as it was."""

    added: int = 0
    updated: int = 0
    moved: int = 0
    gone: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    notice: str | None = None  # why pictures are left without a description


@dataclass(frozen=True)
class RemoveReport:
    removed: int  # files
    edited: int  # of these, how many had someone's edits: `remove` keeps them, `prune` does not


@dataclass(frozen=True)
class CheckReport:
    repaired: list[str]
    problems: list[str]  # that could not be repaired


@dataclass(frozen=True)
class Root:
    """A folder or file that was added."""

    path: Path
    files: int
    offline: bool
    excludes: list[str]


@dataclass(frozen=True)
class ModelChange:
    """Until it is complete, the library's old model answers."""

    to: str
    done: int  # pictures
    total: int


@dataclass(frozen=True)
class Status:
    library: Path
    model: str  # that answers searches by subject, with its revision
    roots: list[Root]
    items: int  # pictures and pages that can be found
    undescribed: int  # of these, how many some descriptor has yet to reach
    unread: int  # files seen but not yet opened
    skipped: int
    gone: int  # files that have vanished, whose ids and edits stay until a prune
    removed: int  # paths that stay out until they are added by name
    revision: str  # differs after every change to the items
    progress: Progress | None  # while any process is indexing
    notice: str | None  # what stopped the last indexing short
    model_change: ModelChange | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class DescriptorInfo:
    name: str
    label: str
    enabled: bool
    answers: dict[str, float]  # kinds of query, each with the weight that it has by default
    options: dict[str, Any]  # with their defaults
    writes: str | None = None  # the field of an annotator, which answers no query itself
    lacks: str | None = None  # what must be installed before it can be switched on
