"""The one interface behind which every way of comparing pictures sits.

A descriptor scores in *strengths*, a scale that all of them share so that they can be added up:
an unrelated picture is near 0 or below, a true match near 1, and the same picture 1.5 or more.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.encoding import Encoding
from findsight.core.layout import Layout

if TYPE_CHECKING:
    from PIL import Image


@dataclass(frozen=True, eq=False)
class Picture:
    """What a descriptor describes. `encoding` is there if the descriptor `needs_encoder`."""

    image: "Image.Image"
    encoding: Encoding | None = None


class Descriptor(ABC):
    """Turns a picture into a row of numbers, and scores rows against the *probe* of a query."""

    name: ClassVar[str]
    label: ClassVar[str]  # in plain words
    version: ClassVar[int] = 1  # raise it, and stored rows are made again
    dtype: ClassVar[str] = "<f4"
    shape: ClassVar[tuple[int, ...]]
    needs_encoder: ClassVar[bool] = False
    on_by_default: ClassVar[bool] = False
    answers: ClassVar[Mapping[str, float]] = {"example": 0}
    """The kinds of query that it can answer, each with its weight where the query names none."""

    @abstractmethod
    def describe(self, picture: Picture) -> NDArray[Any]:
        """One row, of `shape`."""

    @abstractmethod
    def score(self, probe: Any, rows: NDArray[Any]) -> NDArray[np.float32]:
        """The strength of each of `rows`, which have the shape (count, *shape)."""

    def probe_example(self, row: NDArray[Any]) -> Any:
        """The probe that finds pictures like the one that `row` describes."""
        return row

    def probe_text(self, embedding: NDArray[np.float32]) -> Any:
        """The probe for words, from the encoder's embedding of them."""
        raise NotImplementedError

    def export(self, rows: NDArray[Any]) -> NDArray[Any]:
        """`rows` as `Library.vectors` gives them, where they are stored in a more compact form."""
        return rows

    def layout(self, model: str) -> Layout:
        maker = f"{self.version} {model}" if self.needs_encoder else str(self.version)
        return Layout(self.name, maker, self.dtype, self.shape)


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
