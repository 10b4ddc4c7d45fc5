"""Queries, and the operators that combine them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from findsight.core.errors import InputError, LimitError
from findsight.core.items import Item
from findsight.core.paths import PathLike

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL import Image

MAX_TEXT_CHARACTERS = 10_000
MAX_LEAVES = 256
MAX_DEPTH = 16


class Query:
    """`a + 0.5 * b - c` weighs the parts, `a & b` asks for both, and `a | b` for either."""

    __array_ufunc__ = None  # so that a NumPy number times a query comes to __rmul__

    def __add__(self, other: Query) -> Query:
        return _join("sum", self, other)

    def __and__(self, other: Query) -> Query:
        return _join("all", self, other)

    def __or__(self, other: Query) -> Query:
        return _join("any", self, other)

    def __sub__(self, other: Query) -> Query:
        return self + -other if isinstance(other, Query) else NotImplemented

    def __neg__(self) -> Query:
        return -1 * self

    def __mul__(self, weight: float) -> Query:
        if not isinstance(weight, Real):
            return NotImplemented
        return Combination("sum", tuple((float(weight) * w, q) for w, q in _parts("sum", self)))

    __rmul__ = __mul__

    def leaves(self) -> list[Query]:
        return [self]

    def depth(self) -> int:
        return 0


@dataclass(frozen=True)
class Text(Query):
    """Words, which find both what pictures show and what is written about them."""

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not self.text.strip():
            raise InputError("a text query needs some words")
        if len(self.text) > MAX_TEXT_CHARACTERS:
            raise LimitError(f"a text query can have at most {MAX_TEXT_CHARACTERS:,} characters")


@dataclass(frozen=True)
class Preview:
    """A picture reduced exactly as an indexed file is, so that a picture matches itself."""

    jpeg: bytes

    @classmethod
    def of(cls, source: Any) -> Preview:
        from findsight.media.previews import preview_of

        return source if isinstance(source, Preview) else cls(preview_of(source))


@dataclass(frozen=True, eq=False)
class Example(Query):
    """A picture to find more of: a path, bytes, an array, a PIL image, or a hit or its id."""

    source: PathLike | bytes | NDArray[Any] | Image.Image | Item | int | Preview


@dataclass(frozen=True, eq=False)
class Combination(Query):
    """What the operators make. Only a sum has weights other than 1."""

    operator: Literal["sum", "all", "any"]
    parts: tuple[tuple[float, Query], ...]

    def __post_init__(self) -> None:
        if not all(math.isfinite(weight) for weight, _ in self.parts):
            raise InputError("a weight must be a finite number")
        if len(self.leaves()) > MAX_LEAVES or self.depth() > MAX_DEPTH:
            raise LimitError(
                f"a query can have at most {MAX_LEAVES} parts, nested at most {MAX_DEPTH} deep"
            )

    def leaves(self) -> list[Query]:
        return [leaf for _, part in self.parts for leaf in part.leaves()]

    def depth(self) -> int:
        return 1 + max(part.depth() for _, part in self.parts)


def query_of(words: str, *others: Query) -> Query | None:
    """The sum of whatever a form or a command line gives."""
    parts = [Text(words), *others] if words.strip() else others
    return reduce(Query.__add__, parts) if parts else None


def _join(operator: Literal["sum", "all", "any"], left: Query, right: Query) -> Query:
    if not isinstance(right, Query):
        raise TypeError(f"a query combines only with a query, not with {type(right).__name__}")
    return Combination(operator, _parts(operator, left) + _parts(operator, right))


def _parts(operator: str, query: Query) -> tuple[tuple[float, Query], ...]:
    """Flattened, so that a long chain of one operator is not a deep tree."""
    if isinstance(query, Combination) and query.operator == operator:
        return query.parts
    return ((1.0, query),)
