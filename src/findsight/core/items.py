"""What a search returns."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from findsight.core import notebook
from findsight.core.boxes import Box, Outline
from findsight.core.errors import FindsightError, NotFoundError
from findsight.core.fields import Value
from findsight.core.text import clock

if TYPE_CHECKING:
    import pandas as pd

Previews = Callable[[int, float | None], bytes]
"""Gives the JPEG of an item, by its id and moment."""

Naming = Literal["name", "stem", "path", "identifier", "id"]
"""How a list from outside the library refers to items."""

FormatName = Literal[
    "csv", "xlsx", "json", "zip", "pdf", "trec", "edl", "clips",
    "jsonl", "xmp", "dc", "ead", "mpeg7", "didl",
]  # fmt: skip
"""What an export can be."""

Weights = dict[str, dict[str, float]]
"""For each kind of query part, such as "sketch", the weight of each descriptor."""


@dataclass(frozen=True, kw_only=True)
class Item:
    """A file, a page or shot of one, a folder, or a description unit, which has no `path`.

    Its id survives moves, renames and edits.
    """

    id: int
    kind: str
    path: Path | None
    fields: dict[str, Value | list[Value]] = field(hash=False, repr=False)
    # Unlike the field, it is never that of a series or the like above it.
    title: str | None = field(default=None, repr=False)
    page: int | None = None  # counted from 1
    start: float | None = None  # of a shot, in seconds from the start of its video
    end: float | None = None
    moment: float | None = None  # of the keyframe that it shows, or that a hit matched
    sha256: str | None = field(default=None, repr=False)  # of the file, when it was last read
    offline: bool = field(default=False, repr=False)  # its drive was absent at the last look
    companions: tuple[Path, ...] = field(default=(), repr=False)  # such as a JPEG's RAW file

    @property
    def file(self) -> Path:
        """`path`, for work that cannot do without one."""
        if self.path is None:
            raise NotFoundError(f"item {self.id} is a description unit, and has no file")
        return self.path

    @property
    def name(self) -> str:
        """That of its file or folder. A unit goes by its title, or by the file that it awaits."""
        if self.path is not None:
            return self.path.name
        given = next(
            filter(None, map(self.fields.get, ("title", "name", "identifier"))), "Untitled"
        )
        return str(given[0] if isinstance(given, list) else given)

    @property
    def where(self) -> str:
        """Its path as text, or for a unit its level and title."""
        return str(self.path or f"[{self.fields.get('level', 'unit')}] {self.name}")

    @property
    def part(self) -> str:
        """Which part of its file it is, such as "page 3" or "0:04.2–0:09.0". Else empty."""
        if self.start is not None and self.end is not None:
            return f"{clock(self.start, 1)}–{clock(self.end, 1)}"
        return f"page {self.page}" if self.page else ""


@dataclass(frozen=True, kw_only=True)
class Hit(Item):
    """An item with a score from 0 to 1. From 0.5 up, it is a good match."""

    score: float
    # Where it holds the region of an example, in the pixels of the upright picture.
    box: Box | None = None
    outlines: tuple[Outline, ...] = field(default=(), repr=False)  # one for each region
    # In a grouped search, the ids of the other good matches in its video or document, best first.
    more: tuple[int, ...] = field(default=(), repr=False)
    excerpt: str | None = None  # the line, written or spoken, that holds the query's words


@dataclass(frozen=True)
class Line:
    """What was typed into one search box."""

    words: str
    where: str


@dataclass(frozen=True)
class FacetCount:
    value: str
    count: int
    where: str  # the filter that narrows the results to these


class Hits(list[Hit]):
    """The hits that were asked for, with what is known about the whole result."""

    total: int = 0  # how far `offset` can go
    facets: dict[str, list[FacetCount]]
    suggestion: str | None = None  # the same words, spelt as in the catalogue
    notice: str | None = None  # why the result may be incomplete
    weights: Weights  # what feedback="reweigh" has learnt
    _previews: Previews | None = None

    def shown_by(self, previews: Previews | None) -> Self:
        """Take thumbnails from `previews`, or with None show none."""
        self._previews = previews
        return self

    def preview(self, hit: Hit) -> bytes | None:
        """A small JPEG, if the hit has a picture and is still in the library."""
        with suppress(FindsightError):
            return self._previews(hit.id, hit.moment) if self._previews else None
        return None

    def to_frame(self) -> "pd.DataFrame":
        """A row for each hit, indexed by id, with a column for each field. It needs pandas."""
        return notebook.to_frame(self)

    def _repr_html_(self) -> str:
        return notebook.to_html(self)

    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        if isinstance(place, slice):  # so that a notebook shows `hits[:5]` as pictures too
            vars(found := Hits(found)).update(vars(self))
        return found

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_previews": None}  # an open library cannot be pickled


@dataclass(frozen=True)
class Reason:
    """What one descriptor makes of one part of a query and one item."""

    part: str  # such as "text", "example", "sketch", "unwanted paint" or "marks"
    part_number: int | None  # counted from 0, in the order of the query
    descriptor: str
    label: str
    weight: float  # within the part
    share: float  # of all that moved the score; below 0 where it lowered it
    score: float
    layers: dict[str, bytes] = field(repr=False)  # PNGs to stretch over the picture, by caption


@dataclass(frozen=True)
class Tracing:
    """A line drawing: `Sketch(tracing.strokes, canvas=tracing.canvas)` searches with it."""

    strokes: list[list[tuple[float, float]]]
    canvas: tuple[int, int]
