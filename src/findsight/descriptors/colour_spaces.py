"""From sRGB to the colour spaces that descriptors measure in.

Every function takes sRGB of shape (..., 3), from 0 to 255 in any number type, and gives float32
of the same shape. Bytes are the quickest, since they are looked up in a table.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colours = NDArray[np.float32]

_TO_XYZ = np.array(
    [
        [0.4124564, 0.3575761, 0.1804375],
        [0.2126729, 0.7151522, 0.0721750],
        [0.0193339, 0.1191920, 0.9503041],
    ],
    np.float32,
)
_WHITE = _TO_XYZ.sum(axis=1)  # D65
_TO_YCBCR = np.array(
    [[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]], np.float32
)


def to_lab(rgb: ArrayLike) -> Colours:
    """CIELAB under D65: L* from 0 to 100, a* and b* within about ±110."""
    x, y, z = _channels(_compressed(_to_xyz(rgb) / _WHITE))
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def to_lightness(rgb: ArrayLike) -> NDArray[np.float32]:
    """L* alone, of shape (...)."""
    return 116 * _compressed(_linear(rgb) @ _TO_XYZ[1]) - 16


def to_luv(rgb: ArrayLike) -> Colours:
    """CIELUV under D65: L* from 0 to 100, u* and v* within about ±180."""
    xyz = _to_xyz(rgb)
    lightness = 116 * _compressed(xyz[..., 1:2]) - 16
    chroma = 13 * lightness * (_chromaticity(xyz) - _chromaticity(_WHITE))
    return np.concatenate([lightness, chroma], axis=-1)


def to_ycbcr(rgb: ArrayLike) -> Colours:
    """Full-range YCbCr of BT.601, as in JPEG: each from 0 to 255, and grey has Cb = Cr = 128."""
    centred: Colours = np.asarray(rgb, np.float32) @ _TO_YCBCR.T
    return centred + np.array([0, 128, 128], np.float32)


def to_hsv(rgb: ArrayLike) -> Colours:
    """Hue in degrees, below 360 and 0 for grey; saturation and value from 0 to 1."""
    hue, most, least = _hue_and_extremes(rgb)
    return np.stack([hue, (most - least) / np.maximum(most, 1e-6), most / 255], axis=-1)


def to_hmmd(rgb: ArrayLike) -> Colours:
    """MPEG-7's HMMD as hue in degrees, Diff = max − min and Sum = (max + min) / 2, up to 255."""
    hue, most, least = _hue_and_extremes(rgb)
    return np.stack([hue, most - least, (most + least) / 2], axis=-1)


def _channels(colours: NDArray[Any]) -> tuple[Colours, Colours, Colours]:
    return colours[..., 0], colours[..., 1], colours[..., 2]


def _decoded(levels: NDArray[Any]) -> Colours:
    unit = levels / 255
    curve = (abs(unit + 0.055) / 1.055) ** 2.4
    return np.asarray(np.where(unit <= 0.04045, unit / 12.92, curve), np.float32)


_DECODED_BYTES = _decoded(np.arange(256))


def _linear(rgb: ArrayLike) -> Colours:
    levels = np.asarray(rgb)
    return _DECODED_BYTES.take(levels) if levels.dtype == np.uint8 else _decoded(levels)


def _to_xyz(rgb: ArrayLike) -> Colours:
    return _linear(rgb) @ _TO_XYZ.T


def _compressed(ratios: Colours) -> Colours:
    """The cube root of CIE 1976, which is a straight line near black."""
    return np.where(ratios > (6 / 29) ** 3, np.cbrt(ratios), ratios * (841 / 108) + 4 / 29)


def _chromaticity(xyz: Colours) -> Colours:
    x, y, z = _channels(xyz)
    total = np.maximum(x + 15 * y + 3 * z, np.float32(1e-12))
    return np.stack([4 * x / total, 9 * y / total], axis=-1)


def _hue_and_extremes(rgb: ArrayLike) -> tuple[Colours, Colours, Colours]:
    red, green, blue = _channels(np.asarray(rgb, np.float32))
    most = np.maximum(np.maximum(red, green), blue)
    least = np.minimum(np.minimum(red, green), blue)
    span = np.maximum(most - least, np.float32(1e-6))
    hue = np.where(
        most == red,
        60 * (green - blue) / span,
        np.where(most == green, 120 + 60 * (blue - red) / span, 240 + 60 * (red - green) / span),
    )
    return np.where(hue < 0, np.minimum(hue + 360, 359.9999), hue), most, least
