"""Everything about a search apart from its query."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from findsight.core.errors import InputError, LimitError

MAX_HITS = 100_000
MAX_FACETS = 32


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    where: str | None = None
    k: int = 20
    offset: int = 0
    min_score: float | None = None
    exact: bool = False
    sort: str | None = None
    facets: Sequence[str] = ()

    def check(self) -> None:
        if not all(isinstance(n, Integral) and int(n) >= 0 for n in (self.k, self.offset)):
            raise InputError("k and offset must be whole numbers, 0 or more")
        if self.k > MAX_HITS:
            raise LimitError(f"k can be at most {MAX_HITS:,}; fetch more with offset")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise InputError("min_score must lie between 0 and 1")
        if len(self.facets) > MAX_FACETS:
            raise LimitError(f"a search can count at most {MAX_FACETS} facets")
