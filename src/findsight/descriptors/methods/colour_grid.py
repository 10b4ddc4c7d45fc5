"""Which colours lie where: a small grid of colours that a painting is fitted to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing
from findsight.core.tolerance import Tolerance
from findsight.descriptors import flat_colours
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.calibration import Scale, references
from findsight.descriptors.flat_colours import FlatColours, to_paint_space
from findsight.descriptors.recolouring import Stencils, misfits, stencils_of
from findsight.descriptors.samples import picture_sample

if TYPE_CHECKING:
    from PIL import Image

_SIDE = 12
_COARSE_SIDE = 6
_SAMPLES = 4  # along each side of a cell
_CELL_PIXELS = 32  # in an illustration
_UNLIKE = 35  # a colour difference at which a cell is shown as a poor match

# For each scale of the painting, its shifts along each axis as shares of the canvas.
_Shifts = Mapping[float, Sequence[float]]
_SHIFTS: _Shifts = {
    1: [0.042 * step for step in range(-3, 4)],
    0.84: (-0.07, 0, 0.07),
    1.18: (-0.07, 0, 0.07),
}
_COARSE_SHIFTS: _Shifts = {1: (-0.07, 0, 0.07)}


class _Probe(NamedTuple):
    painting: FlatColours
    fine: Stencils
    coarse: Stencils
    scale: Scale


class ColourGrid(Descriptor):
    name = "colour_grid"
    label = "Colour"
    dtype = "i1"
    shape = (3, _SIDE**2)
    answers: ClassVar = {"paint": 1, "example": 0}
    compact_size = 3 * _COARSE_SIDE**2
    depth = 1500

    def describe(self, picture: Picture) -> NDArray[Any]:
        colours = to_paint_space(picture_sample(picture.image, (_SAMPLES * _SIDE,) * 2).rgb)
        return _pooled(colours.transpose(2, 0, 1), _SIDE, _SAMPLES).reshape(self.shape)

    def compact(self, rows: NDArray[Any]) -> NDArray[np.uint8]:
        coarse = _pooled(rows, _COARSE_SIDE, _SIDE // _COARSE_SIDE)
        return coarse.reshape(-1, self.compact_size).view(np.uint8)

    def probe_paint(self, patches: Drawing, context: Context) -> _Probe:
        is_empty = context.tolerance.blank == "empty"
        return self._probe(flat_colours.of_painting(patches, with_background=is_empty), context)

    def probe_example(self, row: NDArray[Any], context: Context) -> _Probe:
        colours = row.T.reshape(_SIDE, _SIDE, 3).astype(np.float32)
        return self._probe(flat_colours.of_picture(colours), context)

    def score(self, probe: _Probe, rows: NDArray[Any]) -> NDArray[np.float32]:
        return probe.scale.strengths(misfits(probe.fine, rows).min(axis=0))

    def estimate(self, probe: _Probe, codes: NDArray[Any]) -> NDArray[np.float32]:
        grids = codes.view(np.int8).reshape(-1, 3, _COARSE_SIDE**2)
        return probe.scale.strengths(misfits(probe.coarse, grids).min(axis=0))

    def illustrate(
        self, probe: _Probe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        from findsight.descriptors.overlays import cell_layer

        pose = probe.fine.poses[misfits(probe.fine, row[None]).argmin()]
        (cover,), (paint,) = flat_colours.laid_on_grid(probe.painting, pose[None], _SIDE)
        opacity = cover[: -1 if probe.painting.has_background else None].sum(axis=0) + 1e-9
        gaps = np.linalg.norm(row - paint / opacity, axis=0)
        agreement = np.exp(-np.square(gaps / _UNLIKE)).astype(np.float32)
        cells = np.where(opacity > opacity.max() / 3, np.arange(_SIDE**2), -1).reshape(_SIDE, _SIDE)
        pixels = cells.repeat(_CELL_PIXELS, axis=0).repeat(_CELL_PIXELS, axis=1)
        return {"Matching colours": cell_layer(pixels, agreement)}

    def _probe(self, painting: FlatColours, context: Context) -> _Probe:
        fine = stencils_of(painting, _poses(_SHIFTS, context.tolerance), _SIDE)
        corners_and_centre = _poses(_COARSE_SHIFTS, context.tolerance)[::2]
        coarse = stencils_of(painting, corners_and_centre, _COARSE_SIDE)
        return _Probe(painting, fine, coarse, Scale.of(misfits(fine, references(self)).min(axis=0)))


def _pooled(channels: NDArray[Any], side: int, factor: int) -> NDArray[np.int8]:
    """Means of factor × factor values, as grids (count, 3, side²)."""
    means = channels.reshape(-1, side, factor, side, factor).mean(axis=(2, 4), dtype=np.float32)
    return np.asarray(np.rint(means), np.int8).reshape(-1, 3, side**2)


def _poses(shifts: _Shifts, tolerance: Tolerance) -> NDArray[np.float64]:
    poses = [
        (down, across, scale)
        for scale in (shifts if tolerance.size else [1])
        for down, across in product(shifts[scale] if tolerance.position else [0], repeat=2)
    ]
    return np.array(poses, np.float64)
