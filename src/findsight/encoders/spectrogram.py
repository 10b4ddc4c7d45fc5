"""Sound as Whisper takes it: the logarithm of the power in 80 mel bands, each 10 ms."""

from functools import cache

import numpy as np

RATE = 16_000
HOP = 160
FRAMES = 3_000
BANDS = 80
WINDOW = FRAMES * HOP  # samples

_SPAN = 400
_RANGE = 8  # powers of ten below the loudest that are told apart
# Slaney's mel scale is linear up to the knee, and logarithmic above it.
_KNEE_HERTZ, _KNEE_MEL, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def log_mel(samples: np.ndarray) -> np.ndarray:
    """(BANDS, FRAMES), of up to WINDOW samples at RATE."""
    padded = np.pad(np.pad(samples, (0, WINDOW - len(samples))), _SPAN // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _SPAN)[::HOP][:FRAMES]
    power = np.abs(np.fft.rfft(frames * np.hanning(_SPAN + 1)[:-1].astype(np.float32))) ** 2
    levels = np.log10(np.maximum(_filters() @ power.T, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - _RANGE) + 4) / 4, np.float32)


@cache
def _filters() -> np.ndarray:
    """Triangles of equal area."""
    mels = np.linspace(0, _KNEE_MEL + np.log(RATE / 2 / _KNEE_HERTZ) / _LOG_STEP, BANDS + 2)
    steep = np.exp(_LOG_STEP * (mels - _KNEE_MEL))
    corners = _KNEE_HERTZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, steep)
    hertz = np.fft.rfftfreq(_SPAN, 1 / RATE)
    triangles = [np.interp(hertz, corners[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return np.asarray(triangles * (2 / (corners[2:] - corners[:-2]))[:, None], np.float32)
