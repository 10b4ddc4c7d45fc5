"""Queries, and the operators that combine them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import reduce
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from findsight.core.boxes import boxes_of
from findsight.core.errors import InputError, LimitError
from findsight.core.items import Item
from findsight.core.matching import KeypointScore, Matching
from findsight.core.paths import PathLike
from findsight.core.tolerance import Tolerance

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL import Image

    from findsight.search.preview import Preview

Area: TypeAlias = tuple[float, float, float, float]
Tint: TypeAlias = str | tuple[int, int, int]
PictureSource: TypeAlias = "PathLike | bytes | NDArray[Any] | Image.Image"

MAX_TEXT_CHARACTERS = 10_000
MAX_LEAVES = 256
MAX_DEPTH = 16
MAX_WITHIN_SECONDS = 86_400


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

    def then(self, other: Query | str, *, within: float = 10) -> Query:
        """A shot of this, and a later one of `other` that starts `within` seconds of its end."""
        return Then(self, Text(other) if isinstance(other, str) else other, within)

    @property
    def kind(self) -> str:
        """Such as "text" or "sketch"."""
        return type(self).__name__.lower()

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Visual(Query, Tolerance):
    """A query for how a picture looks.

    `using` names the descriptors, each with a weight or with options that may include "weight".
    `fuse` joins them by their scores or by their ranks.
    """

    using: str | Sequence[str] | Mapping[str, float | Mapping[str, Any]] | None = None
    fuse: Literal["score", "rank"] = "score"

    # Two queries with the same switches are still two queries.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        if self.fuse not in ("score", "rank"):
            raise InputError('fuse must be "score" or "rank"')
        if self.blank not in ("unknown", "empty"):
            raise InputError('blank must be "unknown" or "empty"')


@dataclass(frozen=True, eq=False)
class Example(Visual):
    """A picture to find more of: a path, bytes, an array, a PIL image, or a hit or its id.

    With a `box`, which is (x, y, width, height) in the pixels of the upright picture, it finds
    that very thing, and hits say where it is. With several boxes, a hit must hold each of them.
    `verify` is whether keypoints check the likeliest hits; by default they do if there is a box.
    `keypoints` names their score. `max_rotation`, in degrees, and `max_scale`, a factor in either
    direction, limit how the thing may differ.
    """

    source: PictureSource | Item | int | Preview
    _: KW_ONLY
    box: Area | Sequence[Area] | None = None
    verify: bool | None = None
    keypoints: KeypointScore = "geometry"
    max_rotation: float = 180
    max_scale: float | None = None
    position: bool = False
    size: bool = False
    blank: Literal["unknown", "empty"] = "empty"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "box", boxes_of(self.box) or None)
        # Limits and scores would mean nothing without keypoints.
        if self.matching != Matching() and self.verify is None:
            object.__setattr__(self, "verify", True)

    @property
    def matching(self) -> Matching:
        return Matching(
            score=self.keypoints, max_rotation=self.max_rotation, max_scale=self.max_scale
        )


@dataclass(frozen=True, eq=False)
class Drawn(Visual):
    """Areas are (x, y, width, height) as shares of the canvas, from 0 to 1."""

    source: Any
    _: KW_ONLY
    unknown: Sequence[Area] = ()  # where anything may be
    unwanted: Sequence[Area] = ()  # where what is drawn should not be in the picture


@dataclass(frozen=True, eq=False)
class Sketch(Drawn):
    """Lines: a picture of them, on a screen or on paper, or strokes of (x, y) on a `canvas`."""

    source: PictureSource | Sequence[Sequence[tuple[float, float]]]
    _: KW_ONLY
    canvas: tuple[float, float] | None = None  # width and height


@dataclass(frozen=True, eq=False)
class Paint(Drawn):
    """Patches of colour. What is transparent is not remembered."""

    source: PictureSource


@dataclass(frozen=True, eq=False)
class Colour(Visual):
    """Mostly one colour, such as "navy" or "#36c", or colours with their shares."""

    palette: Tint | Mapping[Tint, float] | Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Combination(Query):
    """What the operators make. Only a sum has weights other than 1."""

    operator: Literal["sum", "all", "any"]
    parts: tuple[tuple[float, Query], ...]

    def __post_init__(self) -> None:
        if not all(math.isfinite(weight) for weight, _ in self.parts):
            raise InputError("a weight must be a finite number")
        _check_size(self)

    def leaves(self) -> list[Query]:
        return [leaf for _, part in self.parts for leaf in part.leaves()]

    def depth(self) -> int:
        return 1 + max(part.depth() for _, part in self.parts)


@dataclass(frozen=True, eq=False)
class Then(Query):
    """What `then` makes. A hit is the first shot, and ends where the last one does."""

    first: Query
    second: Query
    within: float

    def __post_init__(self) -> None:
        if not isinstance(self.second, Query):
            raise InputError("what follows is a query or words; for a picture, use Example(…)")
        if not (isinstance(self.within, Real) and 0 <= float(self.within) <= MAX_WITHIN_SECONDS):
            raise InputError(f"within must lie between 0 and {MAX_WITHIN_SECONDS:,} seconds")
        _check_size(self)

    def then(self, other: Query | str, *, within: float = 10) -> Query:
        """A third follows the second."""
        return Then(self.first, self.second.then(other, within=within), self.within)

    def leaves(self) -> list[Query]:
        return self.first.leaves() + self.second.leaves()

    def depth(self) -> int:
        return 1 + max(self.first.depth(), self.second.depth())


def _check_size(query: Query) -> None:
    if len(query.leaves()) > MAX_LEAVES or query.depth() > MAX_DEPTH:
        raise LimitError(
            f"a query can have at most {MAX_LEAVES} parts, nested at most {MAX_DEPTH} deep"
        )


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
