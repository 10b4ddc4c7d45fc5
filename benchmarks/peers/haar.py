"""The Haar wavelet signature of Jacobs, Finkelstein and Salesin (1995), which digiKam uses.

It has no notion of an unpainted area, so there are several ways of filling one in.
"""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

FILLINGS = ("white", "mean", "nearby")
KEPT = (40, 60)  # coefficients a channel: digiKam's number, and the paper's for paintings

_SIDE = 128
_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.275, -0.321], [0.212, -0.523, 0.311]])
_PAINTED_WEIGHTS = np.array(
    [
        [4.04, 0.78, 0.46, 0.42, 0.41, 0.32],
        [15.14, 0.92, 0.53, 0.26, 0.14, 0.07],
        [22.62, 0.40, 0.63, 0.25, 0.15, 0.38],
    ]
)
_WEIGHTS = _PAINTED_WEIGHTS[:, np.minimum(np.indices((_SIDE, _SIDE)).max(axis=0), 5).ravel()]


class Index:
    def __init__(self, photos: Iterable[Image.Image], kept: int) -> None:
        self._kept = kept
        means, signs = zip(*(self._signature(_pixels(p)[..., :3]) for p in photos), strict=True)
        self._means, self._signs = np.array(means), np.stack(signs, axis=-1)

    def distances(self, painting: Image.Image, filling: str) -> NDArray:
        means, signs = self._signature(_filled(_pixels(painting), filling))
        kept = np.nonzero(signs)
        matches = self._signs[kept] == signs[kept][:, None]
        return np.abs(self._means - means) @ _WEIGHTS[:, 0] - _WEIGHTS[kept] @ matches

    def _signature(self, rgb: NDArray) -> tuple[NDArray, NDArray]:
        """The mean of each channel, and the signs of its largest coefficients."""
        yiq = (rgb @ _TO_YIQ.T).transpose(2, 0, 1)
        coefficients = (_BASIS @ yiq @ _BASIS.T).reshape(3, -1)
        coefficients[:, 0] = 0
        largest = np.argpartition(np.abs(coefficients), -self._kept)[:, -self._kept :]
        signs = np.zeros(coefficients.shape, np.int8)
        np.put_along_axis(signs, largest, np.sign(np.take_along_axis(coefficients, largest, 1)), 1)
        return yiq.mean(axis=(1, 2)), signs


def _basis(size: int) -> NDArray:
    """Orthonormal Haar wavelets as rows, coarsest first."""
    if size == 1:
        return np.ones((1, 1))
    halves = [np.kron(_basis(size // 2), [1, 1]), np.kron(np.eye(size // 2), [1, -1])]
    return np.concatenate(halves) / np.sqrt(2)


_BASIS = _basis(_SIDE)


def _pixels(image: Image.Image) -> NDArray:
    return np.asarray(image.convert("RGBA").resize((_SIDE, _SIDE), Image.Resampling.BOX)) / 255


def _filled(pixels: NDArray, filling: str) -> NDArray:
    rgb, alpha = pixels[..., :3], pixels[..., 3:]
    weighted = np.dstack([rgb * alpha, alpha])
    sums = np.ones(4) if filling == "white" else weighted.mean(axis=(0, 1))
    if filling == "nearby":
        sums = cv2.blur(cv2.blur(weighted, (21, 21)), (21, 21)) + 0.01 * sums
    return rgb * alpha + (1 - alpha) * sums[..., :3] / sums[..., 3:]
