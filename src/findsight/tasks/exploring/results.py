"""What exploring returns."""

from dataclasses import dataclass, field

from findsight.core.items import Hit, Item


@dataclass(frozen=True, kw_only=True)
class Neighbour(Hit):
    """The nearest picture under some weightings of the descriptors. `score` is at `weights`."""

    ring: int  # 1 for the nearest; 2 for those that are nearest once ring 1 is taken away, …
    support: float  # the share of the weightings that it wins in its ring
    weights: dict[str, float] = field(hash=False)  # their mean, as `Example(using=…)` takes it


@dataclass(frozen=True, kw_only=True)
class Hub(Item):
    """A picture that many others have as a neighbour."""

    share: float  # of a sample of the pictures, those that lead to it


@dataclass(frozen=True)
class Spot:
    """Counted from 0 at the top left."""

    id: int
    column: int
    row: int


@dataclass(frozen=True)
class Arrangement:
    """Pictures on a grid, at most one in a cell. Gaps lie between unlike groups."""

    columns: int
    rows: int
    spots: list[Spot]


@dataclass(frozen=True)
class Cell:
    column: int
    row: int
    count: int
    hits: int  # how many of them match the search
    cover: Item  # the best hit, or else the most typical picture


@dataclass(frozen=True)
class Overview:
    """The whole collection at one level of zoom. Each further level splits a cell in four."""

    level: int
    levels: int
    columns: int
    rows: int
    total: int
    hits: int | None  # None without a search
    cells: list[Cell]  # those that hold pictures, row by row


@dataclass(frozen=True)
class CellContents:
    """The hits come first, from the best. The others follow, from the most typical."""

    items: list[Item]
    count: int
    hits: int
