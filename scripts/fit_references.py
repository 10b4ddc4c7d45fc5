"""Fit the references that descriptors calibrate their strengths against.

    python scripts/fit_references.py PHOTOS [DESCRIPTOR ...]

PHOTOS is a folder of a few hundred unrelated photos. Without names, all references that exist are
fitted afresh. Run it again after raising a descriptor's version.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from findsight.descriptors.base import Picture
from findsight.descriptors.calibration import REFERENCE_COUNT, REFERENCE_FOLDER
from findsight.descriptors.registry import descriptor_named
from findsight.media.previews import open_preview, preview_of


def fit(rows):
    """Centroids, spread out again until each dimension has the quantiles that it has in `rows`.

    Plain centroids lie closer to every query than photos do, which would make all photos look bad.
    """
    flat = rows.reshape(len(rows), -1)
    points = flat.astype(np.float32)
    cv2.setRNGSeed(0)
    until = (cv2.TERM_CRITERIA_MAX_ITER, 20, 0)
    _, labels, _ = cv2.kmeans(points, REFERENCE_COUNT, None, until, 1, cv2.KMEANS_PP_CENTERS)
    centroids = np.array([flat[labels[:, 0] == k].mean(0, float) for k in range(REFERENCE_COUNT)])
    ties = np.random.default_rng(0).random(centroids.shape)
    ranks = np.lexsort((ties, centroids), axis=0).argsort(axis=0)
    places = ((ranks + 0.5) / REFERENCE_COUNT * len(rows)).astype(int)
    return np.take_along_axis(np.sort(flat, axis=0), places, axis=0).reshape(-1, *rows.shape[1:])


def main(folder, *names):
    paths = sorted(Path(folder).glob("*.jpg"))
    pictures = [Picture(open_preview(preview_of(path))) for path in paths]
    REFERENCE_FOLDER.mkdir(exist_ok=True)
    for name in names or sorted(file.stem for file in REFERENCE_FOLDER.glob("*.npz")):
        descriptor = descriptor_named(name)
        rows = np.array([descriptor.describe(picture) for picture in pictures], descriptor.dtype)
        file = REFERENCE_FOLDER / f"{name}.npz"
        np.savez_compressed(file, rows=fit(rows), version=descriptor.version)
        print(f"{name}: {file.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
