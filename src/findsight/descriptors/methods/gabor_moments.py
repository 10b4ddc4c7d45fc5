"""The mean and deviation of 24 Gabor responses in each region (Manjunath and Ma, 1996)."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Context, Picture
from findsight.descriptors.calibration import references
from findsight.descriptors.colour_spaces import to_lightness
from findsight.descriptors.distances import Floats
from findsight.descriptors.moments import REGIONS, RegionMoments, every_region
from findsight.descriptors.region_layouts import region_means
from findsight.descriptors.samples import picture_sample, size_with_area

SCALES, ORIENTATIONS = 4, 6
_LOWEST, _HIGHEST = 0.05, 0.4  # cycles per pixel
_SIDE = 128
_MARGIN = 16  # mirrored, so that the FFT sees no edge where the picture wraps around


class GaborMoments(RegionMoments):
    name = "gabor_moments"
    label = "Texture (Gabor)"
    shape = (REGIONS, 2 * SCALES * ORIENTATIONS)

    def describe(self, picture: Picture) -> NDArray[Any]:
        size = size_with_area(picture.image.size, _SIDE, step=16)  # sizes that the FFT is quick at
        lightness = to_lightness(picture_sample(picture.image, size).rgb)
        magnitudes = np.moveaxis(responses(lightness).reshape(-1, *lightness.shape), 0, -1)
        regions = every_region(*lightness.shape)
        means, squares = (region_means(regions, values) for values in (magnitudes, magnitudes**2))
        deviations = np.sqrt(np.maximum(squares - means**2, 0))
        return np.concatenate([means, deviations], axis=1).astype(self.dtype)

    def compared(self, moments: Floats, context: Context) -> Floats:
        return moments / self._spreads

    @cached_property
    def _spreads(self) -> Floats:
        """The paper divides each moment by its standard deviation among all pictures."""
        return np.asarray(references(self).astype(np.float32).std(axis=(0, 1)))


def responses(lightness: Floats) -> Floats:
    """Magnitudes, (scales, orientations, height, width), from fine to coarse.

    Orientation 0 answers to upright stripes, and each next one to stripes turned 30° clockwise.
    """
    import cv2

    padded = np.pad(lightness - lightness.mean(), _MARGIN, "symmetric")
    spectrum = np.fft.fft2(padded).astype(np.complex64)
    filtered = (filter_bank(*padded.shape) * spectrum).reshape(-1, *padded.shape, 1)
    waves = np.array([cv2.idft(one.view(np.float32), flags=cv2.DFT_SCALE) for one in filtered])
    magnitudes = np.abs(waves.view(np.complex64)[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN])
    return np.asarray(magnitudes.reshape(SCALES, ORIENTATIONS, *lightness.shape))


@lru_cache(maxsize=8)
def filter_bank(height: int, width: int) -> Floats:
    """Gaussians over the frequencies, so wide that neighbours touch at half their peaks."""
    ratio, half = (_HIGHEST / _LOWEST) ** (1 / (SCALES - 1)), 2 * np.log(2)
    length = (ratio - 1) * _HIGHEST / ((ratio + 1) * np.sqrt(half))
    breadth = np.tan(np.pi / (2 * ORIENTATIONS)) * np.sqrt(_HIGHEST**2 / half - length**2)

    turns = np.exp(-1j * np.pi * np.arange(ORIENTATIONS) / ORIENTATIONS)
    frequencies = np.fft.fftfreq(width) + 1j * np.fft.fftfreq(height)[:, None]
    seen = np.multiply.outer(np.outer(ratio ** np.arange(SCALES), turns), frequencies)
    exponents = ((seen.real - _HIGHEST) / length) ** 2 + (seen.imag / breadth) ** 2
    bank = np.where(exponents < 40, np.exp(-exponents / 2), 0)  # tinier numbers are slow
    bank[..., 0, 0] = 0  # no filter answers to brightness itself
    return np.asarray(bank, np.float32)
