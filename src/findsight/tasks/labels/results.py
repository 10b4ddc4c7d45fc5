"""What labelling returns."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from findsight.core.items import Hit, Item


@dataclass(frozen=True, kw_only=True)
class Voter(Hit):
    """A labelled picture that has voted."""

    labels: list[str]
    weight: float  # its share of the vote, from 0 to 1


@dataclass(frozen=True)
class RankedLabel:
    label: str
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Classification:
    """A suggestion, of which nothing is saved until it is accepted."""

    label: str | None = None  # None if nothing could vote; `problem` says why
    confidence: float = 0  # 0 to 1: its share of the vote × the root of its best voter's score
    candidates: list[RankedLabel] = dataclasses.field(default_factory=list)  # best first, in full
    neighbours: list[Voter] = dataclasses.field(default_factory=list, repr=False)
    field: str | None = None
    item: Item | None = None  # if the picture is in the library
    path: Path | None = None
    problem: str | None = None


class Suggestions(list[Classification]):
    total: int = 0  # of the pictures that were chosen, whatever `after` and `limit` leave out
    labelled: int = 0  # further ones, which were passed over for having a value


@dataclass(frozen=True)
class Acceptance:
    written: list[int]  # the ids of the items that were changed
    kept: list[int]  # those that have another value, which stays


@dataclass(frozen=True)
class FieldInUse:
    """A field that could serve as labels."""

    name: str
    labels: int  # different values
    is_editable: bool


@dataclass(frozen=True)
class Confusion:
    truth: str
    label: str
    count: int


@dataclass(frozen=True)
class Mistake:
    id: int
    truth: str
    label: str
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Validation:
    tested: int
    accuracy: float  # of the winner of each vote, before any backing off
    sure: int  # winners whose confidence is at least the option `sure`
    sure_accuracy: float | None
    backed_off: int  # labels that have wildcards
    irma_error: float | None  # the mean over the pictures; ImageCLEF reports the sum
    confusions: list[Confusion] = dataclasses.field(repr=False)  # right pairs too
    mistakes: list[Mistake] = dataclasses.field(repr=False)  # the most confident first
