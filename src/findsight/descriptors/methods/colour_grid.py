"""Which colours lie where: a small CIELAB grid that a painting is fitted to."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.descriptors import flat_colours
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.colour_spaces import Colours, to_lab
from findsight.descriptors.flat_colours import FlatColours
from findsight.descriptors.recolouring import Pose, Stencils, misfits, stencils_of

if TYPE_CHECKING:
    from PIL import Image

_SIDE = 12
_COARSE_SIDE = 6
_CENTRE = np.array([50, 0, 0], np.float32)


class _Probe(NamedTuple):
    fine: Stencils
    coarse: Stencils


class ColourGrid(Descriptor):
    name = "colour_grid"
    label = "Colour"
    dtype = "i1"
    shape = (3, _SIDE * _SIDE)
    answers: ClassVar = {"paint": 1, "example": 0}
    compact_size = 3 * _COARSE_SIDE**2

    def describe(self, picture: Picture) -> NDArray[Any]:
        from PIL import Image

        lab = to_lab(picture.image.resize((4 * _SIDE, 4 * _SIDE), Image.Resampling.BOX))
        cells = (lab - _CENTRE).reshape(_SIDE, 4, _SIDE, 4, 3).mean(axis=(1, 3))
        return np.rint(cells.reshape(-1, 3).T).astype(np.int8, order="C")

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        cells = rows.reshape(-1, 3, _COARSE_SIDE, 2, _COARSE_SIDE, 2).mean(axis=(3, 5))
        return np.rint(cells).astype(np.int8).reshape(-1, self.compact_size).view(np.uint8)

    def probe_paint(self, patches: Drawing, context: Context) -> _Probe:
        blank = context.tolerance.blank == "empty"
        return _probe(flat_colours.of_painting(patches, with_background=blank), context)

    def probe_example(self, row: NDArray[Any], context: Context) -> _Probe:
        return _probe(flat_colours.of_picture(row.T.reshape(_SIDE, _SIDE, 3) + _CENTRE), context)

    def score(self, probe: _Probe, rows: NDArray[Any]) -> NDArray[np.float32]:
        return (4.3 - misfits(probe.fine, rows).min(axis=0)) * 0.6

    def estimate(self, probe: _Probe, codes: NDArray[Any]) -> NDArray[np.float32]:
        grids = codes.view(np.int8).reshape(-1, 3, _COARSE_SIDE**2)
        return (4.3 - misfits(probe.coarse, grids).min(axis=0)) * 0.6


def _probe(painting: FlatColours, context: Context) -> _Probe:
    def stencils(shifts: Any, scales: Any, side: int) -> Stencils:
        shifts = shifts if context.tolerance.position else [0]
        scales = scales if context.tolerance.size else [1]
        poses = [Pose(*pose) for pose in product(shifts, shifts, scales)]
        return stencils_of(painting, painting.colours - _CENTRE, poses, side)

    return _Probe(
        stencils(np.linspace(-0.12, 0.12, 5), (0.85, 1, 1.18), _SIDE),
        stencils((-0.09, 0, 0.09), [1], _COARSE_SIDE),
    )
