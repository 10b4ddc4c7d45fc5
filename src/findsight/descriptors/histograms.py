"""The base of descriptors that count colours, wherever in the picture those are."""

from abc import abstractmethod
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors.base import Context, Palette, Picture
from findsight.descriptors.calibration import SAME, Scale, references
from findsight.descriptors.colour_spaces import to_lab
from findsight.descriptors.distances import Floats, intersection
from findsight.descriptors.samples import painting_sample, picture_sample
from findsight.descriptors.vectors import VectorDescriptor, VectorProbe, in_blocks

_LIKE = 25  # the ΔE at which two colours are 60% alike
_PAINTED_COLOURS = 16
_LEVELS = np.linspace(0, 255, 52).astype(np.uint8)  # of each channel: enough to reach every bin


class PaletteProbe(NamedTuple):
    shares: Floats  # (colours,)
    claims: Floats  # (colours, bins): how much of each bin counts as each colour
    scale: Scale


class ColourHistogram(VectorDescriptor):
    """A subclass says which bin a colour falls into, and what a row says of each bin.

    Examples are compared as vectors. A palette or a painting asks for at least its share of each of
    its colours, since flat, misjudged colours rarely fall into the very bins that a photo fills.
    """

    answers: ClassVar = {"example": 0, "paint": 0, "colour": 0}
    tolerates = frozenset({"mirror", "rotation"})

    @abstractmethod
    def bins_of(self, rgb: NDArray[np.uint8]) -> NDArray[np.intp]:
        """The bin of each colour: (..., 3) → (...)."""

    @abstractmethod
    def amounts(self, rows: NDArray[Any]) -> Floats:
        """How much of each bin there is, in any unit: (count, bins)."""

    def shares_of(self, picture: Picture) -> NDArray[np.float64]:
        """Each bin's share of the picture. Every second row and column is enough for that."""
        bins = self.bins_of(picture_sample(picture.image).rgb[::2, ::2])
        return np.bincount(bins.ravel(), minlength=self.shape[0]) / bins.size

    def probe_paint(self, patches: Drawing, context: Context) -> PaletteProbe:
        rgb, weights = painting_sample(patches, context.tolerance)
        shares, colours = self._means(rgb.reshape(-1, 3), rgb.reshape(-1, 3), weights.ravel())
        largest = np.argsort(-shares, kind="stable")[:_PAINTED_COLOURS]
        return self._probe_palette(np.rint(colours[largest]), shares[largest] / weights.size)

    def probe_colour(self, palette: Palette, context: Context) -> PaletteProbe:
        colours, shares = zip(*palette, strict=True)
        return self._probe_palette(np.array(colours), np.array(shares))

    def score(self, probe: VectorProbe | PaletteProbe, rows: NDArray[Any]) -> Floats:
        if isinstance(probe, VectorProbe):
            return super().score(probe, rows)
        missing = in_blocks(partial(self._missing, probe.shares, probe.claims), rows)
        # A good match has half of the palette, and also more of it than other photos have.
        return np.minimum(SAME - 2.2 * missing, probe.scale.strengths(missing), dtype=np.float32)

    def likeness(self, lab: Floats) -> Floats:
        """How alike each of these colours and each bin are, from 0 to 1: (colours, bins)."""
        squares: Floats = np.square(lab[:, None] - self.centres).sum(axis=2)
        return np.asarray(np.exp(-squares / (2 * _LIKE**2)), np.float32)

    @cached_property
    def centres(self) -> Floats:
        """The mean colour of each bin, in CIELAB: (bins, 3)."""
        lattice = np.stack(np.meshgrid(_LEVELS, _LEVELS, _LEVELS), axis=-1).reshape(-1, 3)
        greys = np.arange(256, dtype=np.uint8).repeat(3).reshape(-1, 3)
        colours = np.concatenate([lattice, greys])
        return self._means(colours, to_lab(colours), np.ones(len(colours)))[1]

    def _means(
        self, rgb: NDArray[np.uint8], values: NDArray[Any], weights: NDArray[Any]
    ) -> tuple[Floats, Floats]:
        """The weight that falls into each bin, and the mean of its `values` (pixels, 3)."""
        bins, count = self.bins_of(rgb), self.shape[0]
        totals = np.bincount(bins, weights, count).astype(np.float32)
        sums = np.stack([np.bincount(bins, weights * channel, count) for channel in values.T], 1)
        return totals, np.asarray(sums / np.maximum(totals, 1e-9)[:, None], np.float32)

    def _probe_palette(self, colours: NDArray[Any], shares: NDArray[Any]) -> PaletteProbe:
        """Each colour claims its own bin, and part of those near it."""
        colours, shares = colours[shares > 0].astype(np.uint8), shares[shares > 0].astype("f4")
        own_bins = self.centres[self.bins_of(colours)]
        claims = np.maximum(self.likeness(to_lab(colours)), self.likeness(own_bins))
        # No pixel counts twice, and it goes mostly to the colour that it is most like.
        eager = claims**4
        claims *= eager / np.maximum(eager.sum(axis=0), np.float32(1e-20))
        claims[claims < 1e-6] = 0  # tinier numbers are slow
        scale = Scale.of(self._missing(shares, claims, references(self)))
        return PaletteProbe(shares, claims, scale)

    def _missing(self, shares: Floats, claims: Floats, rows: NDArray[Any]) -> Floats:
        amounts = np.ascontiguousarray(self.amounts(rows))
        totals = np.maximum(np.einsum("ij->i", amounts), np.float32(1e-9))
        found = np.einsum("ij,kj->ik", amounts, claims) / totals[:, None]
        return intersection(shares, found, np.ones_like(shares))
