"""The confusion matrix of a cross-validation, as a picture."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure

from findsight.core.text import readable
from findsight.tasks.figures import rendered
from findsight.tasks.labels.results import Validation

_MOST_LABELS = 70
_LONGEST_LABEL = 28
_CELL_INCHES = 0.28


def plot(validation: Validation, format: str = "png") -> bytes:
    """Rows are true labels, shaded by their share. Of very many labels, the most confused."""
    labels, counts, totals = _matrix(validation)
    side = 2.5 + _CELL_INCHES * len(labels)
    figure = Figure(figsize=(side, side))
    axes = figure.add_subplot()
    shares = counts / np.maximum(totals, 1)[:, None]
    is_right = np.eye(len(labels), dtype=bool)
    for hidden, colours in ((~is_right, "BuGn"), (is_right | (counts == 0), "Oranges")):
        axes.imshow(np.ma.array(shares, mask=hidden), cmap=colours, vmin=-0.15, vmax=1)
    for row, column in zip(*counts.nonzero(), strict=True):
        ink = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", size=7, color=ink)
    names = [_shortened(label) for label in labels]
    axes.set_xticks(range(len(labels)), names, rotation=90, size=8, parse_math=False)
    axes.set_yticks(range(len(labels)), names, size=8, parse_math=False)
    title = f"{validation.accuracy:.1%} of {validation.tested:,} pictures right"
    axes.set(xlabel="Suggested label", ylabel="True label", title=title)
    return rendered(figure, format, dpi=110, bbox_inches="tight")


def _matrix(validation: Validation) -> tuple[list[str], np.ndarray, np.ndarray]:
    totals: Counter[str] = Counter()
    confused: Counter[str] = Counter()
    for pair in validation.confusions:
        totals[pair.truth] += pair.count
        wrong = pair.count if pair.truth != pair.label else 0
        confused.update({pair.truth: wrong, pair.label: wrong})
    labels = sorted(label for label, _ in confused.most_common(_MOST_LABELS))
    counts = np.zeros((len(labels), len(labels)), np.int64)
    for pair in validation.confusions:
        if pair.truth in labels and pair.label in labels:
            counts[labels.index(pair.truth), labels.index(pair.label)] = pair.count
    return labels, counts, np.array([totals[label] for label in labels])


def _shortened(label: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in readable(label)).split())
    return text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}"
