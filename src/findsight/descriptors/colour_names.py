"""Which colours of the world someone means by a colour of the screen.

"Blue" is a sky and "green" a lawn, though neither is near #0000ff or #008000. So hues are compared
on a scale of colour names, and a vivid colour also stands for its duller kin.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from findsight.descriptors.colour_spaces import to_hsv

Rgb = tuple[int, int, int]

# HSV hue, its place on a scale on which the next name is about 1 away, and how much saturation a
# colour can lose and keep its name: a pale blue is still blue, but a pale red is pink.
_HUES, _NAMED_HUES, _PALING = np.array(
    [
        (0, 0.0, 0.30),  # red
        (10, 0.25, 0.30),
        (30, 1.1, 0.30),  # orange
        (40, 1.4, 0.30),
        (48, 1.9, 0.40),
        (60, 2.3, 0.40),  # yellow
        (70, 2.9, 0.50),
        (85, 3.2, 0.55),
        (120, 3.4, 0.55),  # green
        (150, 3.7, 0.55),
        (180, 4.5, 0.55),  # cyan
        (207, 5.2, 0.55),
        (240, 5.45, 0.55),  # blue
        (270, 6.4, 0.55),
        (300, 6.8, 0.50),  # purple
        (330, 7.5, 0.40),
        (348, 8.05, 0.30),
        (360, 8.3, 0.30),
    ]
).T

# Where CSS is at odds with speech: brown is a dark red there, and pink and beige nearly white.
_ALSO_MEANT: dict[Rgb, Rgb] = {
    (165, 42, 42): (130, 85, 48),  # brown
    (255, 192, 203): (245, 135, 185),  # pink
    (128, 0, 128): (125, 55, 175),  # purple
    (245, 245, 220): (225, 203, 168),  # beige
}

_AS_WRITTEN = 0.6  # what CSS's own colour still counts for

_HUE_TOLERANCE = 0.42
_VALUE_TOLERANCE = 0.11
_BLACKEST = 0.08  # the value of black in a photo
_LITERAL = 0.2  # the part of a likeness that only the very colour earns


def likeness(colour: Rgb, others: ArrayLike) -> NDArray[np.float64]:
    """How well each of `others`, sRGB of shape (count, 3), passes for `colour`: 0 to 1."""
    literal = _likeness(colour, others)
    if colour in _ALSO_MEANT:
        return np.maximum(_AS_WRITTEN * literal, _likeness(_ALSO_MEANT[colour], others))
    return literal


def _likeness(colour: Rgb, others: ArrayLike) -> NDArray[np.float64]:
    hue, saturation, value = _appearance(colour)
    hues, saturations, values = _appearance(others)

    turn = np.abs(np.interp(hues, _HUES, _NAMED_HUES) - np.interp(hue, _HUES, _NAMED_HUES))
    # Hue means little near grey.
    hue_gaps = np.minimum(turn, _NAMED_HUES[-1] - turn) * min(1, 2.5 * saturation) / _HUE_TOLERANCE
    palest = saturation * (1 - np.interp(hue, _HUES, _PALING) * saturation)
    darkest = value * (0.9 - 0.2 * saturation)
    saturation_gaps = _outside(saturations, palest, saturation) / (0.08 + 0.07 * saturation)
    value_gaps = _outside(values, darkest, max(value, _BLACKEST)) / _VALUE_TOLERANCE
    passes = np.exp(-(hue_gaps**2 + saturation_gaps**2 + value_gaps**2) / 2)

    distances = np.linalg.norm(np.subtract(others, colour, dtype=np.float64), axis=1)
    return np.asarray(passes * (1 - _LITERAL * np.tanh(distances / 100)))


def _appearance(rgb: ArrayLike) -> NDArray[np.float32]:
    """HSV, channels first. Saturation fades towards black, where it is mostly noise."""
    hue, saturation, value = to_hsv(rgb).T
    return np.array([hue, saturation * np.interp(value, (0.1, 0.3), (0, 1)), value])


def _outside(values: NDArray[np.float32], low: float, high: float) -> NDArray[np.float32]:
    return values - np.clip(values, low, high)
