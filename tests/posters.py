"""Pictures with enough detail for keypoints, and scenes that hold them at known places."""

import numpy as np
from PIL import Image, ImageDraw


def poster(seed, size=(160, 120), shapes=90):
    random = np.random.default_rng(seed)
    image = Image.new("RGB", (2 * size[0], 2 * size[1]), "grey")
    draw = ImageDraw.Draw(image)
    for _ in range(shapes):
        corners = random.random(2) * image.size + random.normal(0, 30, (3, 2))
        draw.polygon(corners.ravel().tolist(), tuple(random.integers(0, 256, 3).tolist()))
    return image.reduce(2)


def scene(seed, *placed):
    """400 × 300. Each of `placed` is a picture and where its top left corner goes."""
    image = poster(seed, (400, 300), shapes=120)
    for picture, corner in placed:
        image.paste(picture, corner)
    return image
