"""From a decoded frame to a picture: unstretched, deinterlaced, tone-mapped and upright."""

from functools import cache
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorTrc, VideoReformatter
from numpy.typing import NDArray
from PIL import Image

from findsight.media.faults import decoding
from findsight.media.pictures import Fit, Picture, finish

# The signs of a display matrix's four turning terms, and the Exif orientation that they mean.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
BT709, _BT601, _UNSPECIFIED = 1, 6, 2  # matrices, as in ITU-T H.273 and FFmpeg
_HIGH_DEFINITION = 720  # lines, from which players take an unnamed matrix to be BT.709

_BT2020_TO_SRGB = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
_BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593], np.float32)
_WHITE_NITS = 203  # of a sheet of paper in HDR, after ITU-R BT.2408
_KNEE = 0.5  # of that white; brighter tones are compressed


class Developer:
    def __init__(self, pixel_aspect: float) -> None:
        self._pixel_aspect = pixel_aspect if 0.1 <= pixel_aspect <= 10 else 1
        self._orientation: int | None = None
        self._scaler = VideoReformatter()

    def develop(self, frame: av.VideoFrame, fit: Fit) -> Picture:
        size = max(1, round(frame.width * self._pixel_aspect)), frame.height
        width, height = fit.final(size)
        is_hdr = has_high_range(frame)
        is_bt709 = frame.colorspace == _UNSPECIFIED and matrix_of(frame, size) == BT709
        with decoding("frame"):
            self._orientation = self._orientation or _orientation_of(frame)
            samples = self._scaler.reformat(
                frame,
                width,
                frame.height if frame.interlaced_frame else height,
                "rgb48le" if is_hdr else "rgb24",
                src_colorspace="ITU709" if is_bt709 else None,
                interpolation="BICUBIC",
            ).to_ndarray()
            if frame.interlaced_frame:  # the other field shows another instant
                samples = samples[::2]
            image = Image.fromarray(_tone_mapped(samples, frame.color_trc) if is_hdr else samples)
            if image.height != height:
                image = image.resize((width, height), Image.Resampling.BICUBIC)
        return finish(image, fit, size=size, orientation=self._orientation)


def has_high_range(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


def matrix_of(frame: av.VideoFrame, size: tuple[int, int]) -> int:
    """The one that it names, or else the one that players guess from its `size`."""
    if frame.colorspace != _UNSPECIFIED:
        return frame.colorspace
    return BT709 if min(size) >= _HIGH_DEFINITION else _BT601


def _orientation_of(frame: av.VideoFrame) -> int:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    terms = np.frombuffer(bytes(matrix), np.int32)[[0, 1, 3, 4]].astype(float)
    a, b, c, d = (int(np.sign(term)) * (abs(term) > abs(terms).max() / 4) for term in terms)
    return _ORIENTATIONS.get((a, b, c, d), 1)


def _tone_mapped(samples: NDArray[Any], transfer: int) -> NDArray[np.uint8]:
    """BT.2100 to sRGB. FFmpeg's own conversion takes seconds to set up for each file."""
    light = _to_nits(transfer)[samples >> 4]
    if transfer == ColorTrc.ARIB_STD_B67:  # scene light, as a 1,000-nit screen would show it
        light *= (light @ _BT2020_LUMA / 1000)[..., None] ** 0.2
    light = np.maximum(light @ _BT2020_TO_SRGB.T / _WHITE_NITS, 0)
    peak = np.maximum(light.max(axis=2, keepdims=True), _KNEE)  # one factor keeps the hue
    light *= (1 - (1 - _KNEE) ** 2 / (peak + 1 - 2 * _KNEE)) / peak
    encoded = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(255 * encoded + 0.5, np.uint8)


@cache
def _to_nits(transfer: int) -> NDArray[np.float32]:
    """The inverse of the HLG or the PQ curve, for 12-bit signals."""
    signal = np.linspace(0, 1, 4096, dtype=np.float32)
    if transfer == ColorTrc.ARIB_STD_B67:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.asarray(1000 * np.where(signal <= 0.5, signal**2 / 3, upper), np.float32)
    root = signal ** (1 / 78.84375)
    share = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
    return np.asarray(10_000 * share ** (1 / 0.1593017578125), np.float32)
