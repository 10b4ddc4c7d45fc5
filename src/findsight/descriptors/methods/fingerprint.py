"""What copies of a picture have in common: a few dozen blobs, each with a code and a pose.

It answers no query. `library.duplicates()` joins the library's fingerprints with themselves.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.base import Descriptor, Picture

if TYPE_CHECKING:
    from PIL import Image

MARKS = 48  # the first stands for the whole frame, and a code of 0 for none
SIZE_STEPS = 16  # to an octave
_SIDE = 144  # of a square with as many pixels as are looked at
_THINNEST = 16


class Fingerprint(Descriptor):
    """A row holds the 64-bit codes of the marks, and then four bytes for each: see `unpack`."""

    name = "fingerprint"
    label = "Duplicates"
    dtype = "u1"
    shape = (12 * MARKS,)
    answers: ClassVar = {}

    def describe(self, picture: Picture) -> NDArray[Any]:
        from findsight.descriptors.blobs import find_blobs, frame_code

        row = np.zeros(self.shape, np.uint8)
        grey = small_grey(picture.image)
        if np.ptp(grey) == 0:
            return row
        blobs = find_blobs(grey, MARKS - 1)
        (codes,), (poses,) = unpack(row[None])
        used, unit = slice(1, 1 + len(blobs.centres)), 256 / max(grey.shape)
        codes[0], codes[used] = frame_code(grey), blobs.codes()
        poses[used] = np.transpose([
            blobs.centres.real * unit,
            blobs.centres.imag * unit,
            2 * np.rint(SIZE_STEPS * np.log2(blobs.blurs * unit)).clip(0, 127) + blobs.mirrored,
            np.rint(blobs.angles / (2 * np.pi) * 256) % 256,
        ])  # fmt: skip
        return row

    def score(self, probe: Any, rows: NDArray[Any]) -> NDArray[np.float32]:
        raise NotImplementedError


def small_grey(image: Image.Image) -> NDArray[np.float32]:
    """Every picture is looked at with the same number of pixels."""
    import cv2

    scale = _SIDE / np.sqrt(image.width * image.height)
    size = [max(_THINNEST, round(side * scale)) for side in image.size]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(np.asarray(image.convert("L")), size, interpolation=method).astype(np.float32)


def unpack(rows: NDArray[np.uint8]) -> tuple[NDArray[np.uint64], NDArray[np.uint8]]:
    """Views of the codes (count, MARKS) and poses (count, MARKS, 4) in `rows`.

    A pose is x and y in 256ths of the longer side, twice the logarithm of the size plus 1 if
    mirrored, and the angle in 256ths of a turn.
    """
    return rows[:, : 8 * MARKS].view("<u8"), rows[:, 8 * MARKS :].reshape(-1, MARKS, 4)
