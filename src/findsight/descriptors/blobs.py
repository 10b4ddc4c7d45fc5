"""The strongest blobs of a small picture, with codes that ignore scale, turning and mirroring.

Blobs are the peaks of the Hessian's determinant over space and scale (Lindeberg). Around each, the
picture is sampled on rings, whose harmonics are turned and mirrored into a standard pose.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

PROJECTION_FILE = Path(__file__).with_name("blob_projection.npy")
MIXING = (-1.0) ** np.bitwise_count(np.arange(64)[:, None] & np.arange(64))
"""Hadamard's matrix. After it, the sign of each number is as steady as that of any other."""

_OCTAVES = 3
_BLURS = 1.25 * 2 ** (np.arange(5) / 3)  # in an octave's pixels; peaks are in the middle three
_FAINTEST = 0.02  # a response below which there is only rounding noise
_REACH = 7  # the radius that a code describes, in blurs

_RADII = (np.arange(8) + 0.75) / 8
_SPOKES = np.exp(2j * np.pi * np.arange(24) / 24)
_HARMONICS = np.arange(8)
_PATTERN = _REACH * np.outer(_RADII, _SPOKES).ravel()
_WAVES = _SPOKES[:, None] ** -_HARMONICS


class Blobs(NamedTuple):
    centres: NDArray[Any]  # x + iy, in pixels from the corner of the picture
    blurs: NDArray[Any]
    angles: NDArray[Any]
    mirrored: NDArray[np.bool_]
    surroundings: NDArray[np.float64]  # (count, 128), in the standard pose

    def codes(self) -> NDArray[np.uint64]:
        return _signs(self.surroundings @ _projection())


def find_blobs(grey: NDArray[np.float32], most: int) -> Blobs:
    """Up to `most` blobs, strongest first."""
    octaves = [_blurred(cv2.GaussianBlur(grey, (0, 0), _BLURS[0]))]
    while len(octaves) < _OCTAVES and min(octaves[-1].shape[1:]) >= 24:
        octaves.append(_blurred(octaves[-1][3, ::2, ::2]))
    peaks = np.hstack([_peaks(levels, number) for number, levels in enumerate(octaves)])
    _, octave, level, y, x = peaks[:, np.argsort(-peaks[0], kind="stable")[:most]]
    centres, blurs = x + 1j * y, _BLURS[0] * 2 ** (level / 3)
    samples = np.empty((len(centres), len(_PATTERN)), np.float32)
    for number, levels in enumerate(octaves):
        if (own := octave == number).any():
            samples[own] = _sampled(levels, centres[own], blurs[own])
    return Blobs(centres * 2**octave + (0.5 + 0.5j), blurs * 2**octave, *_posed(samples))


def frame_code(grey: NDArray[np.float32]) -> np.uint64:
    """A code for the whole frame, which survives stretching and needs no blobs."""
    spectrum = cv2.dct(cv2.resize(grey, (16, 16), interpolation=cv2.INTER_AREA))[:8, :8]
    whitened = spectrum * np.hypot(*np.indices((8, 8)))
    return np.uint64(_signs(whitened.reshape(1, 64) @ MIXING)[0])


def _blurred(first: NDArray[Any]) -> NDArray[np.float32]:
    levels = np.empty((len(_BLURS), *first.shape), np.float32)
    levels[0] = first
    for number, step in enumerate(np.sqrt(np.diff(_BLURS**2))):
        cv2.GaussianBlur(levels[number], (0, 0), step, dst=levels[number + 1])
    return levels


def _peaks(levels: NDArray[np.float32], octave: int) -> NDArray[np.float64]:
    """The rows strength, octave, level, y and x, with the last three between the samples."""
    _, height, width = levels.shape
    stacked = levels.reshape(-1, width)  # so that one call treats all levels
    xx, yy, xy = (cv2.Sobel(stacked, -1, *order, ksize=1) for order in ((2, 0), (0, 2), (1, 1)))
    response = (xx * yy - xy * xy / 16).reshape(levels.shape)
    response *= (_BLURS**4).astype(np.float32)[:, None, None]
    nearby = cv2.dilate(response.reshape(-1, width), np.ones((3, 3))).reshape(levels.shape)
    highest = np.maximum(np.maximum(nearby[:-2], nearby[2:]), nearby[1:-1])
    found = np.flatnonzero((response[1:-1] == highest) & (highest > _FAINTEST)) + height * width
    place = np.array(np.unravel_index(found, levels.shape))
    level, y, x = place
    room = np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y))
    inside = np.minimum(room / (_REACH * _BLURS[level]), 1)
    kept = inside > 0.3
    found, steps = found[kept], np.array([[height * width], [width], [1]])
    before, here, after = (response.ravel()[found + side * steps] for side in (-1, 0, 1))
    place = place[:, kept] + (after - before) / (2 * (2 * here - before - after) + 1e-9)
    size = 2 ** (octave + place[0] / 3)  # large blobs survive more than their contrast suggests
    strength = np.sqrt(here[0]) * inside[kept] ** 2 * size**0.25
    return np.vstack([strength, np.full(len(found), octave), place])


def _sampled(levels: NDArray[Any], centres: NDArray[Any], blurs: NDArray[Any]) -> NDArray[Any]:
    _, height, width = levels.shape
    points = (centres[:, None] + blurs[:, None] * _PATTERN).astype(np.complex64)
    level = np.abs(blurs[:, None] - _BLURS[1:]).argmin(axis=1, keepdims=True)  # the next finer
    x = points.real.clip(0, width - 1)
    y = points.imag.clip(0, height - 1) + (height * level).astype(np.float32)
    return cv2.remap(levels.reshape(-1, width), x, y, cv2.INTER_LINEAR)


def _posed(samples: NDArray[np.float32]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The first harmonic says which way is forward, and the second which way is left."""
    rings = (samples - samples.mean(axis=1, keepdims=True)).reshape(-1, len(_RADII), len(_SPOKES))
    waves = rings @ _WAVES
    angles = -np.angle(waves[:, :, 1] @ np.sqrt(_RADII))
    waves *= np.exp(1j * angles[:, None, None] * _HARMONICS)
    mirrored = waves[:, :, 2].imag @ _RADII < 0
    waves[mirrored] = waves[mirrored].conj()
    return angles, mirrored, waves.reshape(-1, len(_RADII) * len(_HARMONICS)).view(np.float64)


def _signs(values: NDArray[Any]) -> NDArray[np.uint64]:
    return np.packbits(values > 0, axis=1).view("<u8")[:, 0]


@cache
def _projection() -> NDArray[np.float64]:
    """What `scripts/fit_blobs.py` fits."""
    return np.array(np.load(PROJECTION_FILE), np.float64)
