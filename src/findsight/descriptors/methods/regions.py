"""Regions of one colour, matched one to one: SimEstIm (Banfi, PhD thesis, Fribourg, 2000)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from findsight.core.drawing import Drawing, fitted_size
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.calibration import Scale, references
from findsight.descriptors.distances import Floats
from findsight.descriptors.samples import painting_sample, picture_sample
from findsight.descriptors.simestim import records
from findsight.descriptors.simestim.dissimilarity import dissimilarities
from findsight.descriptors.simestim.records import LEVELS, MOST_REGIONS, REGION

if TYPE_CHECKING:
    from PIL import Image

    from findsight.descriptors.simestim.features import Division

PenaltySource = Literal["unassigned", "nearest", "constant"]  # in the order that `matching` has
WeightSet = Literal["W1", "W2", "W3", "W4", "W5", "W6", "W7"]
WEIGHT_SETS = {  # size, position, colour, shape
    "W1": (0.20, 0.30, 0.30, 0.20),
    "W2": (0.20, 0.30, 0.40, 0.10),
    "W3": (0.25, 0.25, 0.25, 0.25),
    "W4": (0.25, 0.25, 0.40, 0.10),
    "W5": (0.30, 0.30, 0.20, 0.20),
    "W6": (0.30, 0.30, 0.30, 0.10),
    "W7": (0.35, 0.35, 0.20, 0.10),
}

_LONGER_SIDE = 200
_ABSENT = np.float32(10)  # farther than any two regions are apart


@dataclass(frozen=True)
class RegionOptions:
    weights: WeightSet | tuple[float, float, float, float] = "W2"
    matching: Literal["one_to_one", "within_level", "across_levels"] = "one_to_one"
    threshold: float = 0.1
    penalty_from: PenaltySource = "unassigned"
    penalty: float = 1
    penalty_weight: float = 2
    axes: Literal["variances", "deviations"] = "variances"

    def __post_init__(self) -> None:
        if not isinstance(self.weights, str) and not (
            all(0 <= weight <= 100 for weight in self.weights) and sum(self.weights) > 1e-6
        ):
            raise ValueError("weights must be from 0 to 100, and not all 0")
        for name, most in (("threshold", 1), ("penalty", 10), ("penalty_weight", 10)):
            if not 0 < getattr(self, name) <= most:
                raise ValueError(f"{name} must be above 0 and at most {most}")


class _Wanted(NamedTuple):
    regions: records.Regions  # largest first
    options: RegionOptions

    @property
    def shares(self) -> Floats:
        return np.asarray(self.regions["size"] / self.regions["size"].sum())


class _Probe(NamedTuple):
    wanted: _Wanted
    scale: Scale


class Regions(Descriptor):
    name = "regions"
    label = "Regions"
    dtype = "u1"
    shape = (MOST_REGIONS, REGION.itemsize)
    answers: ClassVar = {"paint": 0, "example": 0}
    Options = RegionOptions

    def describe(self, picture: Picture) -> NDArray[Any]:
        regions = _divided(picture.image).regions
        row = np.zeros(self.shape, np.uint8)
        row[: len(regions)] = regions.view(np.uint8).reshape(len(regions), -1)
        return row

    def probe_paint(self, patches: Drawing, context: Context) -> _Probe:
        from findsight.descriptors.simestim.features import divide_painting

        rgb, opacity = painting_sample(
            patches, context.tolerance, fitted_size(patches.known.shape[::-1], _LONGER_SIDE)
        )
        return self._probe(divide_painting(rgb, opacity >= opacity.max() / 2).regions, context)

    def probe_example(self, row: NDArray[Any], context: Context) -> _Probe:
        regions = _records(row)
        return self._probe(regions[(regions["size"] > 0) & (regions["coarsest"] == 0)], context)

    def score(self, probe: _Probe, rows: NDArray[Any]) -> NDArray[np.float32]:
        return probe.scale.strengths(_match(probe.wanted, _records(rows))[0])

    def illustrate(
        self, probe: _Probe, row: NDArray[Any], image: Image.Image
    ) -> dict[str, Image.Image]:
        from findsight.descriptors.overlays import cell_layer

        regions, members, segments = _divided(image)
        partners = _match(probe.wanted, regions[None])[1][0]
        matched = np.isin(np.arange(len(regions)), partners)
        # The finest of the levels that hold most of the matches.
        level = max(_in_level(regions)[::-1], key=lambda held: (held.any(), held[matched].sum()))
        cells = members[level].argmax(axis=0)[segments]
        return {"Regions": cell_layer(cells, matched[level].astype(np.float32))}

    def _probe(self, regions: records.Regions, context: Context) -> _Probe:
        wanted = _Wanted(regions[np.argsort(-regions["size"], kind="stable")], context.options)
        return _Probe(wanted, Scale.of(_match(wanted, _records(references(self)))[0]))


def _match(wanted: _Wanted, pictures: records.Regions) -> tuple[Floats, NDArray[np.intp]]:
    """The cost of each of `pictures` (count, regions), and the partners of the wanted regions."""
    from findsight.descriptors.simestim.matching import Rules, match_pictures

    options, distances = wanted.options, _distances(wanted, pictures)
    if options.matching == "one_to_one":
        rules = Rules(
            float(options.threshold),
            float(options.penalty_weight),
            float(options.penalty),
            get_args(PenaltySource).index(options.penalty_from),
        )
        return match_pictures(distances, _in_level(pictures), wanted.shares, rules)
    if options.matching == "within_level":
        distances = np.where(_in_level(pictures)[:, :, None], distances[:, None], _ABSENT)
    else:
        distances = distances[:, None]
    costs = (distances.min(axis=3) * wanted.shares).sum(axis=2)
    return costs.min(axis=1), distances[np.arange(len(costs)), costs.argmin(axis=1)].argmin(axis=2)


def _distances(wanted: _Wanted, pictures: records.Regions) -> Floats:
    """(pictures, wanted, regions)."""
    given = wanted.options.weights
    weights = np.array(WEIGHT_SETS[given] if isinstance(given, str) else given, np.float32)
    power = 1 if wanted.options.axes == "variances" else 0.5
    present = pictures["size"] > 0
    found = dissimilarities(wanted.regions, pictures[present], weights / weights.sum(), power)
    distances = np.full((len(pictures), len(found), pictures.shape[1]), _ABSENT)
    distances.swapaxes(1, 2)[present] = found.T
    return distances


def _in_level(regions: records.Regions) -> NDArray[np.bool_]:
    """For `regions` (..., count): (..., LEVELS, count)."""
    regions, levels = regions[..., None, :], np.arange(LEVELS)[:, None]
    is_in = (regions["coarsest"] <= levels) & (levels <= regions["finest"]) & (regions["size"] > 0)
    return np.ascontiguousarray(is_in)


def _divided(image: Image.Image) -> Division:
    from findsight.descriptors.simestim.features import divide_picture

    return divide_picture(picture_sample(image, fitted_size(image.size, _LONGER_SIDE)).rgb)


def _records(rows: NDArray[Any]) -> records.Regions:
    return np.ascontiguousarray(rows).view(REGION)[..., 0]
