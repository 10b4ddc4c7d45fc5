"""Measure vector descriptors on real photos, for the table in docs/descriptors.md.

    python -m scripts.measure_descriptors DATA DESCRIPTOR [DESCRIPTOR ...]

DATA holds objects/photos (UKBench: four views of each object) and captions/photos (Flickr8k).
"""

import sys
import time
from pathlib import Path

import numpy as np

from findsight.core.tolerance import Tolerance
from findsight.descriptors.base import Context, Picture
from findsight.descriptors.registry import descriptor_named
from findsight.media.previews import open_preview, preview_of

_VIEWS = 4
_PHOTOS = 400  # of each set


def pictures_in(folder):
    paths = sorted(folder.glob("*.jpg"))[:_PHOTOS]
    return [Picture(open_preview(preview_of(path))) for path in paths]


def strengths_among(descriptor, rows):
    """Of every row against every other, and NaN against itself."""
    context = Context(Tolerance(), descriptor.Options(), encode=None)
    probes = (descriptor.probe_example(row, context) for row in rows)
    table = np.array([descriptor.score(probe, rows) for probe in probes])
    np.fill_diagonal(table, np.nan)
    return table


def main(data, *names):
    objects, photos = (pictures_in(Path(data, name, "photos")) for name in ("objects", "captions"))
    print("| Descriptor | Another view first | Unrelated: median | Unrelated: over 0.7 | ms |")
    for descriptor in map(descriptor_named, names):
        start = time.process_time()
        rows = np.array([descriptor.describe(picture) for picture in objects])
        milliseconds = 1000 * (time.process_time() - start) / len(rows)
        nearest = np.nanargmax(strengths_among(descriptor, rows), axis=1)
        first = np.mean(nearest // _VIEWS == np.arange(len(rows)) // _VIEWS)
        others = strengths_among(descriptor, np.array([descriptor.describe(p) for p in photos]))
        others = others[~np.isnan(others)]
        print(
            f"| `{descriptor.name}` | {first:.2f} | {np.median(others):.2f} "
            f"| {np.mean(others > 0.7):.1%} | {milliseconds:.1f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
