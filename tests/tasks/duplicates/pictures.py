"""Made-up photos, and libraries that need no model."""

import numpy as np
from PIL import ImageDraw, ImageFilter

from tests.support import blotches, with_only


def scene(seed, size=(224, 168)):
    """Overlapping shapes of all sizes, which have much the statistics of a photo."""
    random = np.random.default_rng(seed)
    image = blotches(seed).resize((2 * size[0], 2 * size[1]))
    draw = ImageDraw.Draw(image)
    for radius in np.geomspace(50, 5, image.width // 2):
        circle = *(random.random(2) * image.size).tolist(), float(radius)
        colour = tuple((random.integers(20, 190) + random.integers(0, 50, 3)).tolist())
        draw.regular_polygon(circle, int(random.integers(3, 9)), random.random() * 90, colour)
    return image.filter(ImageFilter.GaussianBlur(1)).reduce(2)


def index(library, folder):
    with_only(library, "fingerprint").add(folder)
    return library


def stems(groups):
    return [[item.path.stem for item in group] for group in groups]
