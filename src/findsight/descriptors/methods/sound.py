"""Timbre and its changes: the means and deviations of MFCC and of spectral statistics.

These are the audio features of Calistru (2008), without its beat and LPC measures. None depends on
how loud the recording is.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from findsight.core.errors import InputError
from findsight.core.excerpt import SOUND_RATE, Excerpt
from findsight.descriptors.base import Context
from findsight.descriptors.recorded import RecordedDescriptor

_WINDOW, _HOP = 512, 160  # 32 ms, every 10 ms
_BANDS, _COEFFICIENTS = 40, 13
_LOWEST, _HIGHEST = 60, 7000  # hertz; above that, codecs and resamplers differ
_SILENCE = 1e-4  # root mean square: 80 dB below full scale
_PAUSE = 1e-3  # of the loudest frame's energy; quieter frames have no timbre worth noting
_FLOOR = 1e-5  # of a frame's energy, which hides a codec's noise
_ROLL_OFF = 0.85
_SILENT_ROW = 100  # far from every sound

_HERTZ = np.fft.rfftfreq(_WINDOW, 1 / SOUND_RATE)
# What counts as one step in each feature: the MFCC; centroid and roll-off in octaves; flatness in
# nepers; flux; and zero crossings in octaves.
_STEPS = np.concatenate([5 / np.sqrt(np.arange(1, _COEFFICIENTS + 1)), [0.6, 0.8, 1.5, 0.15, 0.8]])


class Sound(RecordedDescriptor):
    name = "sound"
    label = "Sound of a shot or file"
    reads = "sound"
    shape = (2 * len(_STEPS) + 2,)
    good_distance = 2.5

    def describe_excerpt(self, excerpt: Excerpt) -> NDArray[Any]:
        if len(excerpt.sound) < _WINDOW + _HOP or excerpt.sound.std() < _SILENCE:
            return np.full(self.shape, _SILENT_ROW, np.float32)
        frames = sliding_window_view(excerpt.sound - excerpt.sound.mean(), _WINDOW)[::_HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW))) ** 2
        power = power * (_HERTZ <= _HIGHEST) + 1e-20
        energy = power.sum(axis=1)
        heard = energy >= _PAUSE * energy.max()
        features = _features(frames[heard], power[heard] / energy[heard, None]) / _STEPS
        loudness = np.sqrt(energy)
        quiet_share = np.mean(loudness < 0.5 * loudness.mean())
        dynamics = quiet_share / 0.2, np.log1p(loudness.std() / loudness.mean()) / 0.2
        return np.concatenate([features.mean(axis=0), features.std(axis=0), dynamics], dtype="<f4")

    def probe_example(self, row: NDArray[Any], context: Context) -> NDArray[Any]:
        if (row == _SILENT_ROW).all():
            raise InputError("the example is silent, so there is no sound to search for")
        return row


def _features(frames: NDArray[Any], spectra: NDArray[Any]) -> NDArray[Any]:
    """A row for each frame. Each of `spectra` adds up to 1."""
    bands = spectra @ _mel_filters() + _FLOOR
    cosines = np.cos(
        np.outer(np.arange(_BANDS) + 0.5, np.arange(1, _COEFFICIENTS + 1)) * np.pi / _BANDS
    )
    roll_off = _HERTZ[np.argmax(spectra.cumsum(axis=1) >= _ROLL_OFF, axis=1)]
    crossings = np.mean(np.diff(np.signbit(frames), axis=1), axis=1) * SOUND_RATE / 2
    magnitudes = np.sqrt(spectra)
    return np.column_stack(
        [
            np.log(bands) @ cosines * np.sqrt(2 / _BANDS),
            np.log2(_LOWEST + spectra @ _HERTZ),
            np.log2(_LOWEST + roll_off),
            np.log(bands).mean(axis=1) - np.log(bands.mean(axis=1)),
            np.linalg.norm(np.diff(magnitudes, axis=0, prepend=magnitudes[:1]), axis=1),
            np.log2(_LOWEST + crossings),
        ]
    )


@cache
def _mel_filters() -> NDArray[Any]:
    """Triangles, evenly spaced in mels, as (frequencies, bands)."""
    mels = np.log1p(_HERTZ / 700)
    edges = np.linspace(np.log1p(_LOWEST / 700), np.log1p(_HIGHEST / 700), _BANDS + 2)
    return np.asarray(np.maximum(0, 1 - abs(mels[:, None] - edges[1:-1]) / (edges[1] - edges[0])))
