"""Pixels in any colour space as opaque sRGB."""

from functools import lru_cache
from io import BytesIO
from itertools import product

from PIL import Image, ImageChops, ImageCms

_PROFILE_SPACES = {"L": b"GRAY", "RGB": b"RGB ", "CMYK": b"CMYK"}
_UNNOTICEABLE = 2  # levels of 255


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """RGB on white, from mode L, LA, RGB, RGBA, CMYK or LAB and its ICC profile, if any."""
    if image.mode in ("LA", "RGBA"):
        colour = to_srgb(image.convert(image.mode.removesuffix("A")), profile)
        white = Image.new("RGB", image.size, "white")
        return Image.composite(colour, white, image.getchannel("A"))
    if image.mode == "LAB":
        return _lab_transform().apply(image)
    fits = profile and profile[16:20] == _PROFILE_SPACES[image.mode]
    if fits and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a broken profile, and for the many that are sRGB under another name."""
    try:
        transform = _build(ImageCms.ImageCmsProfile(BytesIO(profile)), mode)
    except (OSError, ImageCms.PyCMSError):
        return None
    return None if mode == "RGB" and _changes_nothing(transform) else transform


@lru_cache(maxsize=1)
def _lab_transform() -> ImageCms.ImageCmsTransform:
    return _build(ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")), "LAB")


def _build(profile: ImageCms.ImageCmsProfile, mode: str) -> ImageCms.ImageCmsTransform:
    # Without its one-pixel cache, a transform is safe to share between threads.
    flags = ImageCms.Flags.NOCACHE | ImageCms.Flags.BLACKPOINTCOMPENSATION
    if mode == "LAB":
        flags |= ImageCms.Flags.NOOPTIMIZE  # a table is 20 levels off at the edge of the gamut
    intent = ImageCms.Intent.RELATIVE_COLORIMETRIC
    return ImageCms.buildTransform(
        profile, ImageCms.createProfile("sRGB"), mode, "RGB", intent, flags
    )


def _changes_nothing(transform: ImageCms.ImageCmsTransform) -> bool:
    levels = bytes(level for colour in product(range(0, 256, 51), repeat=3) for level in colour)
    chart = Image.frombytes("RGB", (len(levels) // 3, 1), levels)
    return max(ImageChops.difference(chart, transform.apply(chart)).tobytes()) <= _UNNOTICEABLE
