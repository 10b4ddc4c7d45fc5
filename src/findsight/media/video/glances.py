"""Frames reduced to 64 × 36 pixels, and how unlike two of them are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from findsight.media.faults import decoding
from findsight.media.video.recording import Frame

Thumb = NDArray[np.int16]
"""Y, Cb and Cr, as (3, 36, 64)."""

_WIDTH, _HEIGHT = 64, 36
_BLOCKS = 4  # along each side
_REACH_X, _REACH_Y = 6, 4  # pixels by which a block may have moved
_FLAT = 4  # levels of detail, which are granted even to a flat picture
_MEANS_DOWN, _MEANS_ACROSS = (
    np.kron(np.eye(_BLOCKS), np.full((side, side), 1 / side)).astype(np.float32)
    for side in (_HEIGHT // _BLOCKS, _WIDTH // _BLOCKS)
)
_KEPT_EVERY = 0.2  # seconds
_BLACK, _WHITE, _GRAIN = 32, 220, 8


@dataclass(eq=False)
class Glance:
    time: float
    end: float
    thumb: Thumb
    frame: Frame | None  # kept for a few in each second, which may become keyframes
    step: float = 0  # the distance from the one before

    @cached_property
    def is_blank(self) -> bool:
        """Black or white, give or take grain. A field of colour is a picture."""
        luma = self.thumb[0]
        if _BLACK < luma.item(_HEIGHT // 2, _WIDTH // 2) < _WHITE:
            return False
        is_even = luma.max() - luma.min() <= _GRAIN
        return bool(is_even and np.abs(self.thumb[1:] - 128).mean() <= _GRAIN)

    @cached_property
    def detail(self) -> float:
        """The mean deviation of brightness within blocks, to which black bars add little."""
        luma = self.thumb[0].astype(np.float32)
        return float(np.abs(luma - _MEANS_DOWN @ luma @ _MEANS_ACROSS).sum() / luma.size)

    @cached_property
    def tones(self) -> Thumb:
        """Each channel's levels in order, which no motion changes."""
        return np.sort(self.thumb.reshape(3, -1), kind="stable")  # a radix sort


def glances(frames: Iterable[Frame]) -> Iterator[Glance]:
    scaler, kept_at, last = VideoReformatter(), -np.inf, None
    for frame in frames:
        try:
            small = scaler.reformat(
                frame.raw, _WIDTH, _HEIGHT, "yuv444p", interpolation="AREA", threads=1
            )
        except Exception:
            with decoding("frame"):  # too costly to enter for every frame
                raise
        thumb = small.to_ndarray().astype(np.int16)
        is_kept = frame.end - kept_at > _KEPT_EVERY + 0.01
        kept_at = frame.time if is_kept else kept_at
        step = 0 if last is None else distance(last, thumb)
        yield Glance(frame.time, frame.end, thumb, frame if is_kept else None, step)
        last = thumb


def distance(a: Thumb, b: NDArray[np.number]) -> float:
    """Levels by which a pixel differs on average, summed over the three channels."""
    return float(np.abs(a - b).sum(dtype=np.int32)) / (_WIDTH * _HEIGHT)


def change(a: Glance, b: Glance, *, stride: int = 1) -> float:
    """Their distance against their detail, so that dim scenes count like vivid ones.

    Each block may shift, by multiples of `stride`, to where it fits best, which explains motion.
    """
    return _unexplained(a.thumb, b.thumb, stride) / ((a.detail + b.detail) / 2 + _FLAT)


def _unexplained(a: Thumb, b: Thumb, stride: int) -> float:
    margins = (0, 0), (_REACH_Y, _REACH_Y), (_REACH_X, _REACH_X)
    shifted = sliding_window_view(np.pad(b, margins, mode="edge"), a.shape)[0, ::stride, ::stride]
    errors = np.subtract(shifted, a, order="C").reshape(-1, 3, _BLOCKS, _HEIGHT // _BLOCKS, _WIDTH)
    np.abs(errors, out=errors)
    columns = errors.sum(axis=(1, 3), dtype=np.int16)  # 27 × 255 fits
    blocks = columns.reshape(-1, _BLOCKS, _BLOCKS, _WIDTH // _BLOCKS).sum(axis=3)
    return float(blocks.min(axis=0).sum()) / (_WIDTH * _HEIGHT)
