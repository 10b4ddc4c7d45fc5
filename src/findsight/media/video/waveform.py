"""The picture that stands for a sound file."""

import numpy as np
from PIL import Image, ImageDraw

from findsight.media.pictures import Picture
from findsight.media.video.recording import Recording

_SIZE = 480, 360
_BARS = 40
_LISTENED = 0.25  # seconds for each bar, so that a long file takes no longer
_PAPER, _INK = "#26303d", "#9fc2ee"


def waveform(recording: Recording) -> Picture:
    span = recording.duration / _BARS
    pieces = (
        recording.sound(n * span, n * span + min(span, _LISTENED), 8000) for n in range(_BARS)
    )
    levels = np.array([piece.std() if len(piece) else 0 for piece in pieces])
    image = Image.new("RGB", _SIZE, _PAPER)
    draw = ImageDraw.Draw(image)
    pitch, middle = _SIZE[0] / (_BARS + 8), _SIZE[1] / 2
    for bar, level in enumerate(levels / (levels.max() or 1)):
        left, reach = (bar + 4.25) * pitch, 3 + 0.6 * middle * level
        draw.rounded_rectangle((left, middle - reach, left + pitch / 2, middle + reach), 2, _INK)
    return Picture(image, _SIZE)
