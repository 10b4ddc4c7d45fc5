"""An evaluation as a figure: precision against recall, and how AP is spread over the topics."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from findsight.tasks.collecting.evaluation import EvaluatedRun
from findsight.tasks.figures import rendered

_MARKERS = "os^Dv<>PX*ph"  # so that the lines differ in print, too


def plot(runs: Sequence[EvaluatedRun], format: str) -> bytes:
    figure = Figure(figsize=(10, 4.2 + 0.2 * len(runs)), layout="constrained")
    curves, spread = figure.subplots(1, 2)
    count = len(runs[0].topics)
    for run, marker in zip(runs, _MARKERS, strict=False):
        label = f"mAP {run.means['AP']:.3f}   {run.name}".replace("$", r"\$")
        curves.plot(np.linspace(0, 1, 11), run.curve, marker=marker, markersize=4, label=label)
        falling = sorted((topic.measures["AP"] for topic in run.topics), reverse=True)
        spread.plot(range(1, count + 1), falling, marker=marker, markersize=4, markevery=0.1)
    curves.set(title="Precision and recall", xlabel="Recall", ylabel="Interpolated precision")
    spread.set(title=f"Each of {count:,} topics", xlabel="Best first", ylabel="Average precision")
    spread.xaxis.get_major_locator().set_params(integer=True)
    for axes in (curves, spread):
        axes.set_ylim(-0.02, 1.02)
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower left", frameon=False)
    return rendered(figure, format, dpi=150)
