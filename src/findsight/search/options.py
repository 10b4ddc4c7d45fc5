"""Everything about a search apart from its query."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal, Self, TypeAlias, TypedDict, get_args

from findsight.core.errors import InputError, LimitError
from findsight.core.items import Item

MAX_HITS = 100_000
MAX_FACETS = 32
MAX_MARKS = 2_000

Method: TypeAlias = Literal["learn", "move", "expand", "reweigh", "hide"]
Items: TypeAlias = Iterable[Item | int] | Item | int


class GivenMarks(TypedDict, total=False):
    """`Marks` as keyword arguments."""

    relevant: Items
    irrelevant: Items
    targets: Mapping[int, float] | None
    feedback: Method


@dataclass(frozen=True, kw_only=True)
class Marks:
    """What the searcher has said of earlier hits, by their ids, and how to learn from it."""

    relevant: Sequence[int] = ()
    irrelevant: Sequence[int] = ()
    targets: Mapping[int, float] = field(default_factory=dict)  # the scores they should have
    feedback: Method = "learn"

    @classmethod
    def given(cls, **options: Any) -> Self:
        """From the looser forms that verbs take, such as one hit for a list of ids."""
        for name in ("relevant", "irrelevant"):
            options[name] = ids_of(options.get(name, ()))
        options["targets"] = options.get("targets") or {}
        if isinstance(options.get("facets"), str):
            options["facets"] = [options["facets"]]
        return cls(**options)

    def check(self) -> None:
        if self.feedback not in get_args(Method):
            raise InputError(f"feedback must be one of {', '.join(get_args(Method))}")
        marked = [*self.relevant, *self.irrelevant, *self.targets]
        if len(marked) > MAX_MARKS:
            raise LimitError(f"a search can have at most {MAX_MARKS:,} marks")
        if not all(isinstance(id, Integral) for id in marked):
            raise InputError("marks are hits or their ids")
        for id in set(self.relevant).intersection(self.irrelevant):
            raise InputError(f"item {id} is marked both relevant and irrelevant")
        if not all(isinstance(s, Real) and 0 <= float(s) <= 1 for s in self.targets.values()):
            raise InputError("a target is a score from 0 to 1")


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Marks):
    where: str | None = None
    k: int = 20
    offset: int = 0
    min_score: float | None = None
    exact: bool = False
    sort: str | None = None
    facets: Sequence[str] = ()
    diverse: bool = False
    group: bool = False

    def check(self) -> None:
        super().check()
        if not all(isinstance(n, Integral) and int(n) >= 0 for n in (self.k, self.offset)):
            raise InputError("k and offset must be whole numbers, 0 or more")
        if self.k > MAX_HITS:
            raise LimitError(f"k can be at most {MAX_HITS:,}; fetch more with offset")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise InputError("min_score must lie between 0 and 1")
        if self.diverse and self.sort:
            raise InputError("diverse and sort are two orders; choose one")
        if len(self.facets) > MAX_FACETS:
            raise LimitError(f"a search can count at most {MAX_FACETS} facets")


def ids_of(items: Items) -> list[int]:
    """Items, hits or ids, or a single one."""
    several = items if isinstance(items, Iterable) else [items]
    return [item.id if isinstance(item, Item) else item for item in several]
