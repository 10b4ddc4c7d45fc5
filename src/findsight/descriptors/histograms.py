"""The base of descriptors that count colours, wherever in the picture those are."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors.base import Context, Palette, Picture
from findsight.descriptors.calibration import SAME
from findsight.descriptors.colour_spaces import to_lab
from findsight.descriptors.distances import Floats, intersection
from findsight.descriptors.samples import Sample, painting_sample, picture_sample
from findsight.descriptors.vectors import Variant, VectorDescriptor, VectorProbe

_LIKE = 25  # the ΔE at which two colours are 60% alike
_LEVELS = np.linspace(0, 255, 52).astype(np.uint8)  # of each channel: enough to reach every bin


class PaletteProbe(NamedTuple):
    shares: Floats  # (colours,)
    claims: Floats  # (colours, bins): how much of each bin counts as each colour


class ColourHistogram(VectorDescriptor):
    """A subclass says which bin a colour falls into, and how the counts become a row."""

    answers: ClassVar = {"example": 0, "paint": 0, "colour": 0}
    tolerates = frozenset({"mirror", "rotation"})

    @abstractmethod
    def bins_of(self, rgb: NDArray[np.uint8]) -> NDArray[np.intp]:
        """The bin of each colour: (..., 3) → (...)."""

    @abstractmethod
    def measure(self, sample: Sample) -> NDArray[Any]:
        """The row for the known pixels of `sample`."""

    @abstractmethod
    def amounts(self, rows: NDArray[Any]) -> Floats:
        """How much of each bin there is, in any unit: (count, bins)."""

    def describe(self, picture: Picture) -> NDArray[Any]:
        return self.measure(picture_sample(picture.image))

    def shares_of(self, sample: Sample) -> NDArray[np.float64]:
        """Each bin's share of the known pixels. Every second row and column is enough for that."""
        bins, weights = self.bins_of(sample.rgb[::2, ::2]), sample.weights[::2, ::2]
        counts = np.bincount(bins.ravel(), weights.ravel(), self.shape[0])
        return np.asarray(counts / max(counts.sum(), 1e-9), np.float64)

    def placements(self, drawing: Drawing, tolerance: Tolerance) -> Iterator[Drawing]:
        yield drawing

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        row = self.measure(painting_sample(drawing, context.tolerance))
        return self.example_variants(row, context)

    def probe_colour(self, palette: Palette, context: Context) -> PaletteProbe:
        """Each colour claims its own bin and part of those near it, since names are vague."""
        colours = np.array([colour for colour, _ in palette], np.uint8)
        claims = self.likeness(to_lab(colours))
        claims[np.arange(len(colours)), self.bins_of(colours)] = 1
        # No pixel counts twice, and it goes mostly to the colour that it is most like.
        eager = claims**4
        claims *= eager / np.maximum(eager.sum(axis=0), np.float32(1e-20))
        return PaletteProbe(np.array([share for _, share in palette], np.float32), claims)

    def score(self, probe: VectorProbe | PaletteProbe, rows: NDArray[Any]) -> Floats:
        if isinstance(probe, VectorProbe):
            return super().score(probe, rows)
        amounts = np.ascontiguousarray(self.amounts(rows))
        totals = np.maximum(np.einsum("ij->i", amounts), np.float32(1e-9))
        found = np.einsum("ij,kj->ik", amounts, probe.claims) / totals[:, None]
        missing = intersection(probe.shares, found, np.ones_like(probe.shares))
        # Half of the palette makes a good match, and a fifth is no better than chance.
        return np.float32(SAME) - np.float32(2.2) * missing

    def likeness(self, lab: Floats) -> Floats:
        """How alike each of these colours and each bin are, from 0 to 1: (colours, bins)."""
        squares: Floats = np.square(lab[:, None] - self.centres).sum(axis=2)
        return np.exp(squares / np.float32(-2 * _LIKE**2))

    @cached_property
    def centres(self) -> Floats:
        """The mean colour of each bin, in CIELAB: (bins, 3)."""
        lattice = np.stack(np.meshgrid(_LEVELS, _LEVELS, _LEVELS), axis=-1).reshape(-1, 3)
        greys = np.arange(256, dtype=np.uint8).repeat(3).reshape(-1, 3)
        colours = np.concatenate([lattice, greys])
        bins, count = self.bins_of(colours), self.shape[0]
        sums = np.stack([np.bincount(bins, channel, count) for channel in to_lab(colours).T], 1)
        return np.asarray(sums / np.maximum(np.bincount(bins, None, count), 1)[:, None], np.float32)
