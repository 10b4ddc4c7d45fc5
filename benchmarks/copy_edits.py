"""Copies of a photo as people make them, and pictures that only look like copies."""

from collections.abc import Callable
from io import BytesIO

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

Edit = Callable[[Image.Image, Generator], Image.Image]
_FILLS = "black", "white", "grey", "tan"


def jpeg(image: Image.Image, quality: int = 60) -> bytes:
    image.convert("RGB").save(file := BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


def resized(image: Image.Image, random: Generator) -> Image.Image:
    factor = random.choice([0.4, 0.5, 0.5, 0.75, 1.5])
    size = round(image.width * factor), round(image.height * factor)
    return image.resize(size, Image.Resampling(random.choice([1, 2, 3])))


def cropped(image: Image.Image, random: Generator) -> Image.Image:
    kept = random.uniform(0.65, 0.95, 2) * image.size
    corner = random.random(2) * (image.size - kept)
    return image.crop(tuple(map(int, (*corner, *(corner + kept)))))


def bordered(image: Image.Image, random: Generator) -> Image.Image:
    across, down = [int(random.uniform(0.03, 0.2) * max(image.size))] * 2
    return ImageOps.expand(image, (across * (random.random() < 0.7), down), random.choice(_FILLS))


def tilted(image: Image.Image, random: Generator) -> Image.Image:
    angle = random.uniform(1, 15) * random.choice([-1, 1])
    method = Image.Resampling(random.choice([0, 2, 3]))
    return image.rotate(angle, method, random.random() < 0.5, fillcolor=random.choice(_FILLS[:2]))


def toned(image: Image.Image, random: Generator) -> Image.Image:
    factor = random.uniform(1.2, 1.6) ** random.choice([-1, 1])
    match random.integers(7):
        case 0:
            return ImageOps.grayscale(image).convert("RGB")
        case 1:
            return ImageOps.colorize(ImageOps.grayscale(image), "#201000", "#fff0d0", "#a07850")
        case 2:
            return image.point([round(255 * (level / 255) ** factor) for level in range(256)] * 3)
        case 3:
            gains = factor**0.4, 1, factor**-0.4
            return image.point([min(255, round(v * gain)) for gain in gains for v in range(256)])
        case 4:
            return ImageEnhance.Color(ImageEnhance.Contrast(image).enhance(factor)).enhance(factor)
        case 5:
            return ImageEnhance.Contrast(image).enhance(factor)
    return ImageEnhance.Brightness(image).enhance(factor)


def twice(image: Image.Image, random: Generator) -> Image.Image:
    for name in random.choice(list(EDITS)[1:-1], 2, replace=False):
        image = EDITS[name](image, random)
    return image


EDITS: dict[str, Edit] = {
    "recompressed": lambda image, _: image,
    "resized": resized,
    "cropped": cropped,
    "bordered": bordered,
    "mirrored": lambda image, _: ImageOps.mirror(image),
    "turned": lambda image, random: image.rotate(90 * int(random.integers(1, 4)), expand=True),
    "tilted": tilted,
    "toned": toned,
    "two edits": twice,
}


def next_shot(image: Image.Image, random: Generator) -> Image.Image:
    """As in a burst: the subject has moved by 1.5 to 4% of the frame, and the camera a little."""
    height, width = image.height, image.width
    y, x = np.indices((height, width), np.float32)
    (left, top), radius = random.uniform(0.35, 0.65, 2) * image.size, 0.15 * max(image.size)
    subject = np.exp(-((((x - left) ** 2 + (y - top) ** 2) / radius**2) ** 2))
    step = random.uniform(0.015, 0.04) * max(image.size) * np.exp(2j * np.pi * random.random())
    shake = random.normal(0, 0.003 * width, 2) * (random.random() < 0.5)
    maps = [x + step.real * subject + shake[0], y + step.imag * subject + shake[1]]
    moved = cv2.remap(
        np.asarray(image), *np.float32(maps), cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )
    return _noisy(moved, random, 2)


def text_page(random: Generator) -> Image.Image:
    """All have the same letterhead, margins and lines."""
    page = Image.new("L", (850, 1100), 245)
    draw = ImageDraw.Draw(page)
    draw.rectangle((80, 60, 150, 130), 40)
    draw.text((170, 70), "County Record Office", 20, ImageFont.load_default(44))
    for line in range(random.choice([3, 12, 36])):
        draw.text((80, 200 + 23 * line), _words(random, 14), 20, ImageFont.load_default(16))
    return page.convert("RGB")


def screenshot(random: Generator) -> Image.Image:
    """All show the same program, with other words in a few rows."""
    screen = Image.new("RGB", (1280, 720), "white")
    draw, font, same = ImageDraw.Draw(screen), ImageFont.load_default(15), np.random.default_rng(0)
    draw.rectangle((0, 0, 1280, 56), "#24446c")
    draw.rectangle((0, 56, 230, 720), "#e8ebf0")
    changing = random.choice([1, 4, 12])
    for row in range(12):
        top = 84 + 52 * row
        draw.text((24, top), _words(same, 2), "#333333", font)
        draw.circle((280, top + 10), 16, tuple(same.integers(40, 220, 3).tolist()))
        fixed = _words(same, 9)
        draw.text((312, top), _words(random, 9) if row < changing else fixed, "#222222", font)
    return screen


def blank_scan(random: Generator) -> Image.Image:
    """All have the scanner's shadow and two punched holes. Some have a speck or a number."""
    page = Image.fromarray(np.tile(236 - 90 * np.exp(-np.arange(620) / 12), (877, 1))).convert("L")
    draw = ImageDraw.Draw(page)
    for top in (320, 560):
        draw.circle((45, top), 9, 30)
    for _ in range(random.integers(3)):
        draw.circle((random.random(2) * page.size).tolist(), random.uniform(1, 2.5), 140)
    if random.random() < 0.5:
        draw.text((300, 830), str(random.integers(1000)), 60, ImageFont.load_default(13))
    return _noisy(np.asarray(page.filter(ImageFilter.GaussianBlur(0.6))), random, 3).convert("RGB")


def _words(random: Generator, count: int) -> str:
    letters = list("eeeettaaooiinnsshrdlcumwfgypb")
    return " ".join("".join(random.choice(letters, random.integers(2, 9))) for _ in range(count))


def _noisy(pixels: np.ndarray, random: Generator, spread: float) -> Image.Image:
    noise = spread * random.standard_normal(pixels.shape, np.float32)
    return Image.fromarray((pixels + noise + 0.5).clip(0, 255).astype(np.uint8))
