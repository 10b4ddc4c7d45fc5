"""The last steps that every format shares: reduce, convert to sRGB, turn upright, encode."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any

from PIL import Image

from findsight.core.boxes import Size
from findsight.media.colour import to_srgb

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SMALL_SIDE = 300  # below this, the encoder would see compression artefacts at full size


@dataclass(frozen=True)
class Fit:
    """The size wanted. Any short side from `least` to `most` serves without resampling."""

    least: int
    ideal: int
    most: int
    longest: int
    keeps_alpha: bool = False  # else what is transparent turns white

    @classmethod
    def within(cls, longest: int) -> "Fit":
        return cls(longest, longest, longest, longest)

    def smallest(self, size: Size) -> Size:
        """The least that a decoder must deliver of a picture of this size."""
        return self._scaled(size, self.least)

    def reduction(self, size: Size) -> int:
        """The largest whole factor by which a decoder may reduce a picture of this size."""
        return max(size) // max(self.smallest(size))

    def final(self, size: Size) -> Size:
        serves = min(size) <= self.most and max(size) <= self.longest
        return size if serves else self._scaled(size, self.ideal)

    def _scaled(self, size: Size, short_side: int) -> Size:
        scale = min(1, short_side / min(size), self.longest / max(size))
        return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


# At one eighth, photos of 9 to 24 megapixels fall within this range.
PREVIEW = Fit(least=304, ideal=360, most=512, longest=2048)


@dataclass(frozen=True)
class Picture:
    pixels: Image.Image  # upright sRGB, reduced
    size: Size  # upright, in full
    damage: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the pixels travel between processes, since Pillow's image may be an open file."""
        pixels = self.pixels.mode, self.pixels.size, self.pixels.tobytes()
        return _unpickled, (pixels, self.size, self.damage)

    def jpeg(self, comment: str = "") -> bytes:
        quality = 95 if min(self.pixels.size) < _SMALL_SIDE else 85
        output = BytesIO()
        # SigLIP reacts to subsampled colour far more than to the quality, or to int8.
        self.pixels.save(
            output, "JPEG", quality=quality, subsampling="4:4:4", comment=comment.encode()
        )
        return output.getvalue()


def _unpickled(pixels: tuple[str, Size, bytes], size: Size, damage: str | None) -> Picture:
    return Picture(Image.frombytes(*pixels), size, damage)


def finish(
    image: Image.Image,
    fit: Fit,
    *,
    size: Size | None = None,
    orientation: int = 1,
    profile: bytes | None = None,
    damage: str | None = None,
) -> Picture:
    """Make a picture of decoded pixels. `size` is their full size, if they come reduced."""
    size = size or image.size
    image = _in_plain_mode(image)
    if (final := fit.final(image.size)) != image.size:
        image = image.resize(final, Image.Resampling.BICUBIC, reducing_gap=2)
    if fit.keeps_alpha and image.mode in ("LA", "RGBA"):
        alpha = image.getchannel("A")
        image = to_srgb(image.convert(image.mode.removesuffix("A")), profile)
        image.putalpha(alpha)
    else:
        image = to_srgb(image, profile)
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
    return Picture(image, upright(size, orientation), damage)


def png_of(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def upright(size: Size, orientation: int) -> Size:
    return size[::-1] if 5 <= orientation <= 8 else size


def _in_plain_mode(image: Image.Image) -> Image.Image:
    """In a mode that resamples well and that `to_srgb` takes."""
    if image.mode.startswith(("I", "F")):
        import numpy as np

        from findsight.media.depth import image_from

        return image_from(np.asarray(image))
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("L", "LA", "La") else "RGBA"
    elif image.mode in ("CMYK", "LAB"):
        mode = image.mode
    else:
        mode = "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)
