"""The base of descriptors that are a vector, compared by a distance that the query may choose."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors import distances
from findsight.descriptors.base import Context, Descriptor
from findsight.descriptors.calibration import Scale, references, typical_distance
from findsight.descriptors.distances import Floats

Distance = Literal["minkowski", "quadratic", "intersection", "cosine"]

_SHIFT = 0.1  # of the canvas
_SHIFTS = [(x * _SHIFT, y * _SHIFT) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
_ZOOMS = (0.8, 1.25)
_BLOCK = 2**17  # numbers


@dataclass(frozen=True, kw_only=True)
class VectorOptions:
    """`exponent`, `cap` and `dead_zone` shape the Minkowski distance, in the vector's own units."""

    distance: Distance = "minkowski"
    exponent: float = 1
    cap: float | None = None  # no dimension differs by more than this
    dead_zone: float = 0  # this much of each difference is free

    def __post_init__(self) -> None:
        if not (0.25 <= self.exponent <= 100 or self.exponent == math.inf):
            raise ValueError("the exponent must be between 0.25 and 100, or infinite")
        if self.cap is not None and not 1e-6 <= self.cap <= 1e9:
            raise ValueError("the cap must be between 0.000001 and 1,000,000,000")
        if not 0 <= self.dead_zone <= 1e9:
            raise ValueError("the dead zone must be between 0 and 1,000,000,000")


class Variant(NamedTuple):
    """One reading of a query. Both arrays have the shape of one of the descriptor's vectors."""

    vector: NDArray[Any]
    weights: NDArray[Any] | float = 1  # 0 where the query says nothing


@dataclass(frozen=True, eq=False)
class VectorProbe:
    context: Context
    variants: Sequence[tuple[Floats, Floats]]  # each a vector and its weights
    units: Floats  # what each variant's distances are divided by
    scale: Scale


class VectorDescriptor(Descriptor):
    """A subclass needs only `describe`, and `drawn_variants` if it answers drawings.

    A picture's distance is the smallest between any variant of the query and any of its vectors.
    """

    Options: ClassVar[type] = VectorOptions

    def vectors(self, rows: NDArray[Any], context: Context) -> NDArray[Any]:
        """What is compared of `rows`: (count, dimensions), or (count, variants, dimensions)."""
        return rows.reshape(len(rows), math.prod(self.shape))

    def weights(self, context: Context) -> NDArray[Any] | float:
        """The weight of each dimension, which a variant's own weights multiply."""
        return 1

    def affinity(self, context: Context) -> Floats:
        """How alike the dimensions are, for `distances.quadratic`. By default, not at all."""
        return np.ones((1, 1), np.float32)

    def example_variants(self, row: NDArray[Any], context: Context) -> list[Variant]:
        """By default, the first of the row's own vectors."""
        vectors = self.vectors(row[None], context)[0]
        return [Variant(vectors.reshape(-1, vectors.shape[-1])[0])]

    def drawn_variants(self, drawing: Drawing, context: Context) -> list[Variant]:
        """The readings of a drawing at one of its `placements`."""
        raise NotImplementedError

    def placements(self, drawing: Drawing, tolerance: Tolerance) -> Iterator[Drawing]:
        """The drawing, then copies that are moved or resized as far as the tolerance allows."""
        yield drawing
        moves = [(x, y, 1.0) for x, y in _SHIFTS] * tolerance.position
        moves += [(0, 0, zoom) for zoom in _ZOOMS] * tolerance.size
        drawn = np.count_nonzero(drawing.pixels[..., 3])
        for x, y, zoom in moves:
            copy = moved(drawing, x, y, zoom)
            if np.count_nonzero(copy.pixels[..., 3]) >= drawn * zoom**2 / 2:  # mostly on the canvas
                yield copy

    def distance(self, query: Floats, vectors: Floats, weights: Floats, context: Context) -> Floats:
        options: VectorOptions = context.options
        if options.distance == "quadratic":
            return distances.quadratic(query, vectors, weights, self.affinity(context))
        if options.distance == "intersection":
            return distances.intersection(query, vectors, weights)
        if options.distance == "cosine":
            return distances.cosine(query, vectors, weights)
        return distances.minkowski(
            query,
            vectors,
            weights,
            exponent=options.exponent,
            cap=options.cap,
            dead_zone=options.dead_zone,
        )

    def probe_example(self, row: NDArray[Any], context: Context) -> VectorProbe:
        return self.probe(self.example_variants(row, context), context)

    def probe_sketch(self, lines: Drawing, context: Context) -> VectorProbe:
        return self._probe_drawing(lines, context)

    def probe_paint(self, patches: Drawing, context: Context) -> Any:
        return self._probe_drawing(patches, context)

    def probe(self, variants: Sequence[Variant], context: Context) -> VectorProbe:
        """The probe for the best of `variants`. Without any weight, it scores every row 0."""
        weighed = []
        for vector, own_weights in variants:
            weights = np.broadcast_to(own_weights, vector.shape).ravel() * self.weights(context)
            if weights.any():
                weighed.append((np.array(vector, np.float32).ravel(), weights.astype(np.float32)))
        if not weighed:
            return VectorProbe(context, [], np.ones(0, np.float32), Scale(1, 1))
        unrelated = self._distances(weighed, references(self), context)
        # Variants weigh different areas, so each is measured in its own typical distance.
        units = np.array([[typical_distance(own)] for own in unrelated], np.float32)
        return VectorProbe(context, weighed, units, Scale.of((unrelated / units).min(axis=0)))

    def score(self, probe: VectorProbe, rows: NDArray[Any]) -> Floats:
        def nearest(block: NDArray[Any]) -> Floats:
            found = self._distances(probe.variants, block, probe.context)
            return np.asarray((found / probe.units).min(axis=0), np.float32)

        if not probe.variants:
            return np.zeros(len(rows), np.float32)
        return probe.scale.strengths(in_blocks(nearest, rows))

    def _probe_drawing(self, drawing: Drawing, context: Context) -> VectorProbe:
        placed = self.placements(drawing, context.tolerance)
        return self.probe([v for one in placed for v in self.drawn_variants(one, context)], context)

    def _distances(
        self, variants: Sequence[tuple[Floats, Floats]], rows: NDArray[Any], context: Context
    ) -> Floats:
        """From each variant to the nearest vector of each row: (variants, count)."""
        vectors = np.asarray(self.vectors(rows, context), np.float32)
        flat = vectors.reshape(-1, vectors.shape[-1])
        found = np.array([self.distance(one, flat, weights, context) for one, weights in variants])
        nearest: Floats = found.reshape(len(variants), len(rows), -1).min(axis=2)
        return nearest


def in_blocks(score: Callable[[NDArray[Any]], Floats], rows: NDArray[Any]) -> Floats:
    """`score` of a few rows at a time, so that its temporaries stay in the cache."""
    scores = np.empty(len(rows), np.float32)
    step = max(1, _BLOCK // math.prod(rows.shape[1:]))
    for start in range(0, len(rows), step):
        scores[start : start + step] = score(rows[start : start + step])
    return scores


def moved(drawing: Drawing, across: float, down: float, zoom: float = 1) -> Drawing:
    """Zoomed about its centre, then shifted by shares of the canvas. What comes in is unknown."""

    def sources(size: int, shift: float) -> NDArray[np.intp]:
        centres = (np.arange(size) + 0.5 - size * (0.5 + shift)) / zoom + size / 2
        return np.clip(np.floor(centres), -1, size).astype(np.intp) + 1

    height, width = drawing.known.shape
    rows, columns = sources(height, down), sources(width, across)
    pixels, known = np.pad(drawing.pixels, ((1, 1), (1, 1), (0, 0))), np.pad(drawing.known, 1)
    return Drawing(pixels.take(rows, 0).take(columns, 1), known.take(rows, 0).take(columns, 1))
