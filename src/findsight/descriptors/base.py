"""The one interface behind which every way of comparing pictures sits.

A descriptor scores in *strengths*, a scale that all of them share so that they can be added up:
an unrelated picture is near 0 or below, a true match near 1, and the same picture 1.5 or more.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.encoding import Encoding
from findsight.core.layout import Layout
from findsight.core.models import OtherModel
from findsight.core.tolerance import Tolerance

if TYPE_CHECKING:
    from PIL import Image

Palette = Sequence[tuple[tuple[int, int, int], float]]
"""sRGB colours, each with its share of the picture. What the shares leave may be anything."""


@dataclass(frozen=True, eq=False)
class Picture:
    """What a descriptor describes. `encoding` is there if the descriptor `needs_encoder`."""

    image: Image.Image
    encoding: Encoding | None = None


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Context:
    """What a probe may depend on, besides the query's own pixels."""

    tolerance: Tolerance
    options: Any  # an instance of the descriptor's `Options`
    encode: Callable[[Sequence[Image.Image]], list[Encoding]]  # remembers its last few results

    def __reduce__(self) -> tuple[Any, ...]:
        """In a probe that goes to a cluster's worker, it has only what scoring needs."""
        allowed = {field.name: getattr(self.tolerance, field.name) for field in fields(Tolerance)}
        return Context, (Tolerance(**allowed), self.options, None)


class Descriptor(ABC):
    """Turns a picture into a row of numbers, and scores rows against the *probe* of a query.

    It implements `probe_…` for each kind of query that it `answers`. Any method may be called
    from several threads at once, and a row's score must not depend on the other rows.
    """

    name: ClassVar[str]
    label: ClassVar[str]  # in plain words
    version: ClassVar[int] = 1  # raise it, and stored rows are made again
    dtype: ClassVar[str] = "<f4"
    shape: tuple[int, ...]
    reads: ClassVar[Literal["preview", "sound", "frames"]] = "preview"  # else see `recorded`
    needs_encoder: ClassVar[bool] = False
    model: str | OtherModel | None = None  # of that encoder, such as `DINOV2`; None is SigLIP 2

    answers: ClassVar[Mapping[str, float]] = {"example": 0}
    """Of "text", "example", "sketch", "paint" and "colour", each with its default weight."""

    Options: ClassVar[type] = NoOptions
    """A dataclass of what a query may set. It raises ValueError for values out of range."""

    tolerates: ClassVar[frozenset[str]] = frozenset()
    """Which of "mirror" and "rotation" its probes allow for. For the others, the search mirrors
    or turns the query and takes the best score. Position and size are always up to the probes."""

    compact_size: ClassVar[int] = 0  # bytes of `compact`; with 0, `estimate` gets whole rows
    depth: ClassVar[int] = 2000  # how many of the best estimates are scored

    @abstractmethod
    def describe(self, picture: Picture) -> NDArray[Any]:
        """One row, of `shape`."""

    @abstractmethod
    def score(self, probe: Any, rows: NDArray[Any]) -> NDArray[np.float32]:
        """The strength of each of `rows`, which have the shape (count, *shape)."""

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        """What `estimate` reads of `rows`: (count, compact_size) bytes, stored beside them."""
        raise NotImplementedError

    def estimate(self, probe: Any, codes: NDArray[Any]) -> NDArray[np.float32]:
        """Roughly what `score` gives, quickly enough for every picture. `codes` is read-only."""
        return self.score(probe, codes)

    def probe_example(self, row: NDArray[Any], context: Context) -> Any:
        """The probe that finds pictures like the one that `row` describes."""
        return row

    def probe_text(self, embedding: NDArray[np.float32]) -> Any:
        raise NotImplementedError

    def probe_sketch(self, lines: Drawing, context: Context) -> Any:
        raise NotImplementedError

    def probe_paint(self, patches: Drawing, context: Context) -> Any:
        raise NotImplementedError

    def probe_colour(self, palette: Palette, context: Context) -> Any:
        raise NotImplementedError

    def illustrate(
        self, probe: Any, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        """Why `image` matched: RGBA layers to stretch over it, by captions such as "Edges"."""
        return {}

    def export(self, rows: NDArray[Any]) -> NDArray[Any]:
        """`rows` as `Library.vectors` gives them, where they are stored in a more compact form."""
        return rows

    def layout(self, model: str) -> Layout:
        maker = f"{self.version} {self.model or model}" if self.needs_encoder else str(self.version)
        return Layout(
            self.name, maker, self.dtype, self.shape, None, self.compact_size, self.compact
        )


class Projection(NamedTuple):
    """The probe whose strengths are `rows @ direction + offset`."""

    direction: NDArray[np.float32]
    offset: float


class LinearDescriptor(Descriptor):
    """One whose probes are projections. The bit matrix bounds these with no further code."""

    def axis(self) -> NDArray[np.float32]:
        """A unit vector that most probes lean towards, if there is one. It tightens the scan."""
        return np.zeros(self.shape, np.float32)

    def layout(self, model: str) -> Layout:
        return replace(super().layout(model), axis=self.axis())

    def score(self, probe: Projection, rows: NDArray[Any]) -> NDArray[np.float32]:
        # Unlike BLAS, einsum gives a row the same bits wherever in a batch it stands.
        products: NDArray[np.float32] = np.einsum("ij,j->i", rows, probe.direction)
        return products + np.float32(probe.offset)
