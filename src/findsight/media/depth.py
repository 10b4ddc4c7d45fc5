"""Samples of any depth as 8 bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

NO_DATA = -9999  # maps and instruments mark missing samples with this value, or a lower one

_SAMPLES_FOR_RANGE = 250_000
_SAMPLES_PER_BLOCK = 2**20
_OUTLIER_PERCENT = 0.05  # a few hot pixels must not turn the rest black


def image_from(samples: NDArray[Any], *, cmyk: bool = False) -> Image.Image:
    """An 8-bit image from rows × columns (× grey or colour channels, then optional alpha)."""
    samples = np.atleast_3d(samples)
    height, width, channels = samples.shape
    mode = "CMYK" if cmyk else ("L", "LA", "RGB", "RGBA")[channels - 1]
    if samples.dtype != np.uint8:
        colours = len(mode.removesuffix("A"))
        colour, alpha = samples[..., :colours], samples[..., colours:]
        samples = rescale(colour, *_range_of(colour))
        if alpha.size:
            samples = np.dstack([samples, rescale(alpha, 0, _full_scale(alpha))])
    return Image.frombytes(mode, (width, height), np.ascontiguousarray(samples).data)


def rescale(samples: NDArray[Any], black: float, white: float) -> NDArray[np.uint8]:
    """Map `black` to 0 and `white` to 255, a block of rows at a time to spare memory."""
    result = np.empty(samples.shape, np.uint8)
    rows = max(1, _SAMPLES_PER_BLOCK // samples[0].size)
    for top in range(0, len(samples), rows):
        block = (samples[top : top + rows].astype(np.float64) - black) * (255 / (white - black))
        result[top : top + rows] = np.nan_to_num(block).clip(0, 255).round()
    return result


def real_range(samples: NDArray[Any]) -> tuple[float, float]:
    """The darkest and brightest values that matter. Equal ones mean a flat picture."""
    step = max(1, int((samples.size / _SAMPLES_FOR_RANGE) ** 0.5))
    for candidates in (samples[::step, ::step], samples):  # thin lines can slip through a grid
        values = candidates[np.isfinite(candidates) & (candidates > NO_DATA)]
        if values.size and values.min() < values.max():
            break
    if not values.size:
        return 0, 0
    low, high = np.percentile(values, [_OUTLIER_PERCENT, 100 - _OUTLIER_PERCENT])
    return (float(low), float(high)) if low < high else (float(values.min()), float(values.max()))


def _range_of(colour: NDArray[Any]) -> tuple[float, float]:
    """The type's own range where the picture makes fair use of it, else the real one."""
    if colour.dtype == np.bool_:
        return 0, 1
    low, high = real_range(colour)
    full = _full_scale(colour)
    if low == high:
        return 0, max(full, high)
    # A dim colour photo is meant to be dim, but dim grey is mostly an instrument's raw counts.
    is_fair = high - low > full / 4 if colour.shape[2] == 1 else high > full / 16
    overshoot = full / 10  # resampling and colour conversion leave floats a little outside 0..1
    return (0, full) if is_fair and -overshoot <= low and high <= full + overshoot else (low, high)


def _full_scale(samples: NDArray[Any]) -> float:
    if samples.dtype.kind in "ui" and samples.itemsize <= 2:
        return float(np.iinfo(samples.dtype).max)
    return 255 if (samples > 2).any() else 1
