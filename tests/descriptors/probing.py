"""Asking one descriptor directly, without a library."""

import numpy as np
from PIL import Image

from findsight.core.drawing import LONGER_SIDE, Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors.base import Context, Picture

EXACTLY = Tolerance(position=False, size=False)


def rows_of(descriptor, *images):
    return np.array([descriptor.describe(Picture(image)) for image in images], descriptor.dtype)


def context_of(descriptor, tolerance=None, **options):
    return Context(tolerance or Tolerance(), descriptor.Options(**options), encode=None)


def drawing_of(image):
    """`image` is RGBA, or RGB if all of it is painted."""
    scale = LONGER_SIDE / max(image.size)
    size = [max(1, round(side * scale)) for side in image.size]
    pixels = np.array(image.convert("RGBA").resize(size, Image.Resampling.NEAREST))
    return Drawing(pixels, np.ones(pixels.shape[:2], bool))


def bands(*colours, size=(96, 72)):
    """Upright stripes of equal width. None is transparent."""
    image = Image.new("RGBA", (len(colours), 1))
    for x, colour in enumerate(colours):
        image.paste(colour or (0, 0, 0, 0), (x, 0, x + 1, 1))
    image = image.resize(size, Image.Resampling.NEAREST)
    return image.convert("RGB") if all(colours) else image


def like(descriptor, example, images, **options):
    context = context_of(descriptor, **options)
    probe = descriptor.probe_example(rows_of(descriptor, example)[0], context)
    return descriptor.score(probe, rows_of(descriptor, *images))


def painted(descriptor, painting, images, tolerance=EXACTLY, **options):
    context = context_of(descriptor, tolerance, **options)
    probe = descriptor.probe_paint(drawing_of(painting), context)
    return descriptor.score(probe, rows_of(descriptor, *images))
