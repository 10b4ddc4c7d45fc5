"""How pictures are to be labelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict, get_args

from findsight.core.checks import require_count, require_share
from findsight.core.errors import InputError, LimitError

MAX_NEIGHBOURS = 500
MAX_WORDS = 1_000

Vote: TypeAlias = Literal["fitted", "steep", "distance", "plain"]
HierarchyName: TypeAlias = Literal["flat", "path", "code"]
Using: TypeAlias = str | list[str] | dict[str, float | dict[str, Any]]


class Choices(TypedDict, total=False):
    """The keywords that make a `Method`."""

    field: str | None
    among: str | None
    words: Sequence[str]
    using: Using | None
    vote: Vote | None
    k: int | None
    exact: bool
    hierarchy: HierarchyName | None
    sure: float
    supercode: int
    supercode_below: float


@dataclass(frozen=True, kw_only=True)
class Method:
    field: str | None = None  # that holds the labels; without `words`, "folder" by default
    among: str | None = None  # a filter that the voters pass
    words: Sequence[str] = ()  # labels to choose from by their meaning, in place of a vote
    using: Using | None = None  # descriptors, as for an example; by default "subject"
    vote: Vote | None = None  # by default "fitted" for embeddings, and else "steep"
    k: int | None = None  # voters; each vote has its own default
    exact: bool = False
    hierarchy: HierarchyName | None = None  # by default, as the labels look
    sure: float = 0.5  # the confidence that a level of a hierarchy needs
    supercode: int = 0  # if set, the label is what this many nearest have in common
    supercode_below: float = 1  # but only where the nearest scores no more than this

    def check(self) -> None:
        for name, given, kind in (
            ("vote", self.vote, Vote),
            ("hierarchy", self.hierarchy, HierarchyName),
        ):
            if given is not None and given not in get_args(kind):
                raise InputError(f"{name} must be one of {', '.join(get_args(kind))}")
        if self.k is not None:
            require_count("k", self.k, least=1)
        require_count("supercode", self.supercode)
        if max(self.k or 0, self.supercode) > MAX_NEIGHBOURS:
            raise LimitError(f"at most {MAX_NEIGHBOURS} neighbours can vote")
        require_share("sure", self.sure)
        require_share("supercode_below", self.supercode_below)
        if isinstance(self.words, str) or not all(isinstance(word, str) for word in self.words):
            raise InputError('words is a list of labels, such as ["cat", "dog"]')
        if len(self.words) > MAX_WORDS:
            raise LimitError(f"there can be at most {MAX_WORDS:,} words to choose from")
        if self.words and (self.using or self.vote or self.k or self.supercode):
            raise InputError("words take no neighbours, so no using, vote, k or supercode")
