"""From any distance to strengths, by how far a query is from pictures that are unrelated to it.

Those pictures are a descriptor's *references*: a few rows that stand for photos at large. Each
query is measured against them with its own options and weights, so no constant depends on either.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Descriptor, Picture
from findsight.descriptors.distances import Floats

REFERENCE_FOLDER = Path(__file__).with_name("references")
REFERENCE_COUNT = 48

SAME = 1.8  # the strength at distance 0
_GOOD = 0.7  # the strength that one in 100 unrelated pictures should reach
_LOSS = 1 - _GOOD / SAME
_ONE_IN_100 = 2.33  # standard deviations


class Scale(NamedTuple):
    """Strength = SAME · (1 − (distance / typical) ^ power), or a straight line down to 0.7."""

    typical: float
    power: float

    @classmethod
    def of(cls, unrelated: Floats) -> "Scale":
        """The scale for a query with these distances to the references, taken as log-normal."""
        typical = typical_distance(unrelated)
        logs = np.log(np.maximum(unrelated / typical, 0.1))
        power = -np.log(_LOSS) / (_ONE_IN_100 * max(float(logs.std()), 1e-6))
        return cls(typical, float(np.clip(power, 0.25, 4)))

    def strengths(self, distances: Floats) -> Floats:
        ratios = np.minimum(distances, np.float32(100 * self.typical)) / np.float32(self.typical)
        losses = ratios ** np.float32(self.power)
        if self.power > 1:
            # That curve is flat at first, and would call a picture that is half as far "the same".
            losses = np.maximum(losses, ratios * np.float32(_LOSS ** (1 - 1 / self.power)))
        return np.maximum(SAME * (1 - losses), np.float32(-SAME))


def typical_distance(unrelated: Floats) -> float:
    """Their median, or failing that any number above 0."""
    return float(np.median(unrelated) or unrelated.mean() or 1)


@cache
def references(descriptor: Descriptor) -> NDArray[Any]:
    """The shipped rows. A descriptor that has none gets those of made-up pictures."""
    file = REFERENCE_FOLDER / f"{descriptor.name}.npz"
    if file.exists():
        with np.load(file) as stored:
            rows: NDArray[Any] = stored["rows"]
            if stored["version"] == descriptor.version and rows.shape[1:] == descriptor.shape:
                return rows
    pictures = map(dead_leaves, range(REFERENCE_COUNT))
    return np.array([descriptor.describe(picture) for picture in pictures], descriptor.dtype)


def dead_leaves(seed: int) -> Picture:
    """Discs that hide each other, which have the statistics of photos (Lee and Mumford, 2001)."""
    from PIL import Image, ImageDraw

    random = np.random.default_rng(seed)
    tint = random.normal(120, 35) + random.normal((8, 0, -12), 15)
    shades = random.normal(0, 50, (200, 1)) + random.normal(0, 14, (200, 3))
    image = Image.new("RGB", (256, 192), tuple(np.clip(tint, 0, 255).astype(int).tolist()))
    draw = ImageDraw.Draw(image)
    for rank, colour in enumerate(np.clip(tint + shades, 0, 255).astype(int).tolist(), start=1):
        centre = (random.random(2) * image.size).tolist()
        draw.circle(centre, 150 * rank ** -random.uniform(0.5, 0.9), tuple(colour))
    return Picture(image)
