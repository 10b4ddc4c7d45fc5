"""USPS digits under the distortion model, against the Euclidean nearest neighbour.

The digits get the previews and rows that files of them would, and go through the same search and
vote, but skip the encoder. `rows` test digits are labelled from all 7,291 of the training set.
`ratio` is the peer's errors over ours.
"""

import time

import numpy as np

from benchmarks.setting import Result, Setting, note
from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.methods.distortion import Distortion, example_layers
from findsight.media.previews import open_preview, preview_of

ROWS = 2_007


def run(setting: Setting) -> Result:
    with np.load(setting.data_set("digits") / "usps.npz") as usps:
        train, test = usps["x_train"], usps["x_test"][: setting.rows]
        digits = np.append(usps["y_train"], usps["y_test"][: setting.rows])
    note("Describing the digits")
    write_library(setting.scratch / "usps", {"distortion": _rows_of(np.concatenate([train, test]))})

    with Library(setting.scratch / "usps") as library:
        library.descriptors.enable("distortion", wait=False)
        known = {id: str(digit) for id, digit in enumerate(digits[: len(train)], start=1)}
        library.labels.accept(known, field="digit")
        note("Labelling")
        start = time.process_time()
        found = library.labels.suggest(field="digit", using="distortion")
        seconds = time.process_time() - start
    errors = sum(one.label != str(digits[one.item.id - 1]) for one in found)

    flat, asked = train.reshape(len(train), -1), test.reshape(len(test), -1)
    nearest = (np.square(flat).sum(axis=1) - 2 * asked @ flat.T).argmin(axis=1)
    peer_errors = int((digits[nearest] != digits[len(train) :]).sum())
    return {
        "ratio": round((peer_errors or 1) / (errors or 1), 2),
        "rows": len(found),
        "errors": errors,
        "error": round(errors / len(found), 4),
        "peer_error": round(peer_errors / len(found), 4),
        "cpu_ms": round(1000 * seconds / len(found), 1),
    }


def _rows_of(digits: np.ndarray) -> np.ndarray:
    """Without the edge maps, which take most of the time and are read only by sketches."""
    rows = np.zeros((len(digits), *Distortion.shape), np.uint8)
    for row, levels in zip(rows, np.rint((digits + 1) * 127.5).astype(np.uint8), strict=True):
        row[:-1] = example_layers(open_preview(preview_of(levels)))
    return rows
