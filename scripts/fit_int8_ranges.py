"""Fit the activation ranges that a model's int8 picture tower ships with.

    uv run python scripts/fit_int8_ranges.py {siglip,dinov2} CALIBRATION_FOLDER

The folder holds a few hundred varied photos.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from findsight.encoders import dinov2
from findsight.encoders.checkpoint import locate
from findsight.encoders.int8 import TOP_CODE, Ranges, save_ranges
from findsight.encoders.runtime import Node, Settings, compile_graph, ops, ov
from findsight.encoders.siglip_files import CHECKPOINT, RANGES_FILE, WEIGHTS
from findsight.encoders.siglip_graphs import picture_graph, to_patches
from findsight.encoders.tower import Design
from findsight.encoders.transformer import Arithmetic, Linear, constant
from findsight.encoders.weights import Weights

# The first layer stays in floating point. Its tokens hardly differ across the blank parts of a
# drawing or an X-ray, and rounding would erase those differences.
QUANTISED_LAYERS = range(1, 12)
# A hidden channel is an outlier when its peak is this many times the median channel's.
OUTLIER_RATIO = 10
OUTLIER_CHANNELS = 16
# Hidden channels fire rarely, so the peak seen for one understates it. Each gets at least this
# quantile of its layer's peaks.
HIDDEN_PEAK_QUANTILE = 0.8
GELU_MINIMUM = -0.17


@dataclass(frozen=True)
class Observed:
    """One input's statistics, by channel."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    variance: np.ndarray


class Recorder(Arithmetic):
    """Notes the input and the weights of each product that is to be quantised."""

    def __init__(self) -> None:
        super().__init__()
        self.summaries: dict[str, Node] = {}
        self.weights: dict[str, np.ndarray] = {}

    def project(self, site: str, x: Node, linears: Sequence[Linear]) -> list[Node]:
        if any(f".{index}." in site for index in QUANTISED_LAYERS):
            tokens = constant(0, np.int64)
            rows = [
                ops.reduce_min(x, tokens, True),
                ops.reduce_max(x, tokens, True),
                ops.reduce_mean(x, tokens, True),
                ops.reduce_mean(ops.multiply(x, x), tokens, True),
            ]
            self.summaries[site] = ops.concat(rows, 0)
            self.weights[site] = np.concatenate([linear.weight for linear in linears])
        return super().project(site, x, linears)


def calibration_pictures(folder: Path) -> Iterator[Image.Image]:
    """Every photo, and some again as a line drawing or a coarse grey scan."""
    for index, path in enumerate(sorted(folder.glob("*.jpg"))):
        with Image.open(path) as file:
            photo, grey = file.convert("RGB"), file.convert("L")
        yield photo
        if index % 8 == 0:
            edges = grey.filter(ImageFilter.GaussianBlur(3)).filter(ImageFilter.FIND_EDGES)
            yield edges.point(lambda strength: 0 if strength > 4 else 255).convert("RGB")
        elif index % 8 == 4:
            yield grey.resize((64, 64)).convert("RGB")


def design_of(model: str) -> Design:
    if model == "dinov2":
        return dinov2.design(Weights(locate(dinov2.CHECKPOINT, None, print) / dinov2.WEIGHTS.name))
    weights = Weights(locate(CHECKPOINT, None, print) / WEIGHTS.name)
    graph = partial(picture_graph, weights, exposed_layers=(), merge=True)
    return Design(CHECKPOINT, RANGES_FILE, graph, to_patches, "")


def observe(
    design: Design, recorder: Recorder, pictures: Iterable[Image.Image]
) -> dict[str, Observed]:
    inputs = design.graph(recorder).get_parameters()
    graph = ov.Model(list(recorder.summaries.values()), inputs)
    model = compile_graph(graph, Settings("float32"))
    runs = [model(design.to_inputs(picture)).to_tuple() for picture in pictures]
    observed = {}
    for site, summaries in zip(recorder.summaries, zip(*runs, strict=True), strict=True):
        lows, highs, means, squares = np.stack(summaries, axis=1)
        mean = means.mean(axis=0)
        variance = squares.mean(axis=0) - mean**2
        observed[site] = Observed(lows.min(axis=0), highs.max(axis=0), mean, variance)
    return observed


def fit(site: str, observed: Observed, weight: np.ndarray) -> Ranges:
    outliers = np.empty(0, np.int16)
    if site.endswith(".hidden"):
        peaks = observed.high.copy()
        if peaks.max() > OUTLIER_RATIO * np.median(peaks):
            outliers = np.sort(np.argsort(peaks)[-OUTLIER_CHANNELS:]).astype(np.int16)
        weight = weight.copy()
        peaks[outliers] = weight[:, outliers] = 0
        variance = observed.variance.copy()
        variance[outliers] = 0
        peaks = np.maximum(peaks, np.quantile(peaks, HIDDEN_PEAK_QUANTILE))
        step = choose_steps(peaks - GELU_MINIMUM, variance, weight)
        zero_code = -GELU_MINIMUM / step
    else:
        step = choose_steps(observed.high - observed.low, observed.variance, weight)
        zero_code = (TOP_CODE - (observed.high + observed.low) / step) / 2
    return Ranges(
        step.astype(np.float16),
        np.rint(zero_code).astype(np.int16),
        observed.mean.astype(np.float16),
        outliers,
    )


def choose_steps(spans: np.ndarray, variance: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Steps that cover `spans`, with the least expected error from rounding inputs and weights.

    The finest steps round the inputs best, but folded into the weights they leave some columns
    too small to round well. So the steps of the weakest columns are raised, to the best level.
    """
    finest = spans / TOP_CODE
    gains = np.linalg.norm(weight, axis=0) + 1e-3

    def expected_error(step: np.ndarray) -> float:
        weight_units = np.abs(weight * step).max(axis=1) / 127
        from_weights = np.sum(weight_units**2) * np.sum(variance / step**2)
        return float(np.sum((step * gains) ** 2) + from_weights)

    levels = np.quantile(finest * gains, [0, 0.25, 0.5, 0.75, 0.9, 0.97, 1])
    candidates: list[np.ndarray] = [np.clip(level / gains, finest, 8 * finest) for level in levels]
    return min(candidates, key=expected_error)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the int8 ranges of a picture tower.")
    parser.add_argument("model", choices=["siglip", "dinov2"])
    parser.add_argument("folder", type=Path, help="a folder of JPEG photos")
    arguments = parser.parse_args()
    folder = arguments.folder
    if not any(folder.glob("*.jpg")):
        parser.error(f"{folder} holds no .jpg files")
    design, recorder = design_of(arguments.model), Recorder()
    observed = observe(design, recorder, calibration_pictures(folder))
    ranges = {site: fit(site, observed[site], recorder.weights[site]) for site in observed}
    save_ranges(design.ranges_file, ranges)
    print(f"Wrote {design.ranges_file}")


if __name__ == "__main__":
    main()
