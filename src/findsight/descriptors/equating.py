"""Putting another model's cosines on the scale of the default's, without any photos.

Both models are shown the same made-up pictures and unrelated captions. The default's cosines for
the strengths 0 and 1 are then carried over, as the marks of two exams are equated: for words by
the mean and the deviation, and for pictures by the distance from 1, since that is the same picture.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from findsight.core.models import Calibration
from findsight.descriptors.calibration import dead_leaves
from findsight.descriptors.distances import Floats
from findsight.descriptors.methods.subject import Subject

CAPTIONS = (
    *("a dog running on a beach", "two children playing in a garden", "a portrait of an old man"),
    *("a woman riding a bicycle", "a crowd at a football match", "a wedding", "a soldier"),
    *("a church with a tall tower", "a harbour with fishing boats", "a steam train on a bridge"),
    *("snowy mountains", "a waterfall in a forest", "cows in a field", "a bird on a branch"),
    *("a plate of pasta", "a kitchen", "a red car parked in a street", "a cat asleep on a sofa"),
    *("a man climbing a rock", "workers in a factory", "a violin", "a market stall with fruit"),
    *("an aeroplane", "a horse pulling a cart"),
)
_SIGNS = ("Invoice 2041", "EXIT", "Menu", "x + y = 7", "Chapter One", "Sale 50%")


class Yardsticks(NamedTuple):
    picture_distance: float  # 1 − the mean cosine between two of the pictures
    text_mean: float  # of the cosines between captions and pictures
    text_deviation: float

    @classmethod
    def of(cls, pictures: Floats, texts: Floats) -> "Yardsticks":
        between = (pictures @ pictures.T)[np.triu_indices(len(pictures), 1)]
        across = texts @ pictures.T
        return cls(1 - float(between.mean()), float(across.mean()), float(across.std()))


DEFAULT = Yardsticks(0.2923, 0.0114, 0.0276)  # from `scripts/fit_yardsticks.py`


def equate(pictures: Floats, texts: Floats) -> Calibration:
    """From a model's embeddings of `made_up_pictures` and of `CAPTIONS`."""
    own = Yardsticks.of(pictures, texts)
    stretch = max(own.text_deviation, 1e-4) / DEFAULT.text_deviation
    ratio = max(own.picture_distance, 1e-3) / DEFAULT.picture_distance
    text = [own.text_mean + stretch * (c - DEFAULT.text_mean) for c in Subject.text_cosines]
    picture = [1 - ratio * (1 - cosine) for cosine in Subject.picture_cosines]
    means = (tuple(v.mean(axis=0, dtype=float).round(6).tolist()) for v in (texts, pictures))
    return Calibration((text[0], text[1]), (picture[0], picture[1]), *means)


def made_up_pictures() -> list[Image.Image]:
    kinds = _leaves, _clouds, _sign, _shape
    return [kind(np.random.default_rng(seed), seed) for seed, kind in product(range(6), kinds)]


def _leaves(random: np.random.Generator, seed: int) -> Image.Image:
    return dead_leaves(seed).image.filter(ImageFilter.GaussianBlur(2 * (seed % 3)))


def _clouds(random: np.random.Generator, seed: int) -> Image.Image:
    """From soft patches to grain, and from upright stripes to level ones."""
    shape = 2 ** (seed + 1), 2 ** int(random.integers(1, 7)), 3
    cells = random.normal(128, 40, 3) + random.normal(0, 50, (*shape[:2], 1))
    cells = np.clip(cells + random.normal(0, 20, shape), 0, 255)
    return Image.fromarray(cells.astype(np.uint8)).resize((224, 224))


def _sign(random: np.random.Generator, seed: int) -> Image.Image:
    image = Image.new("RGB", (224, 224), _colour(random, 150, 256))
    ImageDraw.Draw(image).text(
        (112, 112), _SIGNS[seed], _colour(random, 0, 100), anchor="mm", font_size=34
    )
    return image


def _shape(random: np.random.Generator, seed: int) -> Image.Image:
    image = Image.new("RGB", (224, 224), _colour(random, 0, 256))
    corners = [(x, y) for x, y in random.uniform(10, 214, (3 + 4 * seed, 2)).tolist()]
    ImageDraw.Draw(image).polygon(corners, _colour(random, 0, 256), "black")
    return image


def _colour(random: np.random.Generator, low: int, high: int) -> tuple[int, ...]:
    return tuple(random.integers(low, high, 3).tolist())
