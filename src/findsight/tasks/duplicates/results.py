"""What `library.duplicates` and `library.copies` return."""

from dataclasses import dataclass
from typing import Literal

from findsight.core.items import Item
from findsight.core.progress import Progress

Edit = Literal[
    "identical", "smaller", "larger", "cropped", "wider", "border",
    "mirrored", "turned", "tilted", "tones",
]  # fmt: skip


@dataclass(frozen=True)
class Copy:
    item: Item
    edits: list[Edit]  # that lead from the best copy to this one
    corners: list[tuple[float, float]] | None  # of a crop, as shares of the best copy's sides
    dismissed: bool


@dataclass(frozen=True)
class CopyGroup:
    key: int
    count: int
    copies: list[Copy]  # the best first
    chosen: bool  # whether a person chose the best


@dataclass(frozen=True)
class CopyReview:
    """Some of the groups that the last search found."""

    groups: list[CopyGroup]
    total: int  # groups
    extra: int  # items besides the best of each group
    next: int | None  # the `after` that gives the following groups
    notice: str | None


class Duplicates(list[list[Item]]):
    """Groups of copies, each with its best first."""

    notice: str | None = None  # why some may be missing


@dataclass(frozen=True)
class CopySearch:
    current: bool  # whether the last search saw the pictures that there are now
    progress: Progress | None  # of the search in the background, while it runs
    error: str | None  # why that failed
