"""How much of a picture has which colour, wherever it lies."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from findsight.descriptors import base
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.calibration import SAME
from findsight.descriptors.colour_names import likeness
from findsight.descriptors.colour_spaces import to_hsv
from findsight.descriptors.products import serial_product

if TYPE_CHECKING:
    from PIL import Image

# Bins of HSV. Hues are narrow from red to yellow, where names change quickly.
_HUE_EDGES = (10, 20, 32, 44, 54, 66, 82, 110, 155, 185, 202, 220, 250, 280, 315, 338, 350)
_SATURATION_EDGES = (0.1, 0.25, 0.45, 0.68)
_VALUE_EDGES = (0.14, 0.35, 0.56, 0.78)
_GREYS = 16
_TINTS = len(_HUE_EDGES) * len(_SATURATION_EDGES) * len(_VALUE_EDGES)

_SAMPLES = 48  # along each side
_WHOLE = 255  # what a row adds up to, and the likeness of the very colour
_OWN_BIN = 0.45  # the least likeness of a colour's own bin, whatever its name stands for
_SURPLUS = 0.1  # what more of a colour than was asked for is worth, against 1 for the share itself
_TRACE = 0.05  # keeps a picture that lacks one colour ahead of one that lacks all


class _Probe(NamedTuple):
    claims: NDArray[np.float32]  # (colours, bins), whole numbers, so that BLAS sums them exactly
    shares: NDArray[np.float32]


class Palette(Descriptor):
    name = "palette"
    label = "Palette"
    dtype = "u1"
    shape = (_GREYS + _TINTS,)
    answers: ClassVar = {"colour": 1}

    def describe(self, picture: Picture) -> NDArray[Any]:
        counts = np.bincount(_bins(_sampled(picture.image, _SAMPLES)), minlength=self.shape[0])
        # Rounding the running total loses no thinly spread colour.
        return np.asarray(np.diff(np.cumsum(counts) * _WHOLE // counts.sum(), prepend=0), np.uint8)

    def probe_colour(self, palette: base.Palette, context: Context) -> _Probe:
        colours = [colour for colour, _ in palette]
        shares = np.array([share for _, share in palette], np.float32)
        claims = np.array([_likeness_of_bins(colour) for colour in colours])
        # Like colours divide a bin between them, mostly to the nearest.
        rivalry = claims**4 * shares[:, None] + 1e-12
        claims *= rivalry / rivalry.sum(axis=0)
        return _Probe(np.rint(claims * _WHOLE).astype(np.float32), np.maximum(shares, 1e-6))

    def score(self, probe: _Probe, rows: NDArray[Any]) -> NDArray[np.float32]:
        found = serial_product(probe.claims, rows.astype(np.float32).T) / np.float32(_WHOLE**2)
        # A geometric mean asks for every colour. Square roots let a small share count too.
        weights = np.sqrt(probe.shares) / np.sqrt(probe.shares).sum()
        logs, surplus = np.zeros((2, len(rows)), np.float32)
        for present, share, weight in zip(found, probe.shares, weights, strict=True):
            logs += weight * np.log(np.minimum(present / share, 1) + _TRACE)
            surplus += weight * np.maximum(present - share, 0)
        return np.asarray(SAME * (np.exp(logs) - _TRACE + _SURPLUS * surplus), np.float32)

    def illustrate(
        self, probe: _Probe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        from PIL import Image

        side = 4 * _SAMPLES
        claimed = probe.claims.sum(axis=0)[_bins(_sampled(image, side))] / _WHOLE
        veil = np.full((side * side, 4), 255, np.uint8)
        veil[:, 3] = 215 * np.clip(1 - 1.5 * claimed, 0, 1)
        return {"Matching colours": Image.fromarray(veil.reshape(side, side, 4))}


def _sampled(image: Image.Image, side: int) -> NDArray[np.uint8]:
    from PIL import Image

    # Single pixels, since means would turn red and blue stripes purple.
    return np.asarray(image.resize((side, side), Image.Resampling.NEAREST)).reshape(-1, 3)


def _bins(rgb: ArrayLike) -> NDArray[np.intp]:
    hue, saturation, value = to_hsv(rgb).T
    sector = np.digitize(hue, _HUE_EDGES) % len(_HUE_EDGES)
    ring = np.digitize(saturation, _SATURATION_EDGES) - 1
    level = np.digitize(value, _VALUE_EDGES) - 1
    tint = (sector * len(_SATURATION_EDGES) + ring) * len(_VALUE_EDGES) + level
    grey = np.minimum(value * _GREYS, _GREYS - 1).astype(np.intp)
    return np.asarray(np.where((ring < 0) | (level < 0), grey, _GREYS + tint))


@cache
def _lattice() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Colours all over sRGB, a few in each bin, and their bins."""
    colours = np.indices((32, 32, 32)).reshape(3, -1).T * 255 // 31
    bins = _bins(colours)
    members = [np.flatnonzero(bins == number) for number in range(_GREYS + _TINTS)]
    kept = np.concatenate([m[:: max(1, len(m) // 16)] for m in members])
    return colours[kept], bins[kept]


def _likeness_of_bins(colour: tuple[int, int, int]) -> NDArray[np.float64]:
    colours, bins = _lattice()
    sums, counts = (
        np.bincount(bins, w, _GREYS + _TINTS) for w in (likeness(colour, colours), None)
    )
    means = sums / np.maximum(counts, 1)
    means /= means.max()
    own = _bins([colour])
    means[own] = np.maximum(means[own], _OWN_BIN)
    return np.asarray(means)
