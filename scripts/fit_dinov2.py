"""Fit the means and the projection that the descriptors `instance` and `patches` ship with.

    uv run python scripts/fit_dinov2.py CALIBRATION_FOLDER

The folder holds a few hundred varied photos. Afterwards, raise both descriptors' versions.
"""

import argparse
from pathlib import Path

import numpy as np

from findsight.descriptors.dinov2_statistics import FILE, Statistics, unit
from findsight.descriptors.methods.patches import BITS
from findsight.encoders.dinov2 import OUTPUT_LAYER, Dinov2
from findsight.media.previews import open_preview, preview_of


def fit(embeddings: np.ndarray, patches: np.ndarray) -> Statistics:
    variances, axes = np.linalg.eigh(np.cov(patches.T))
    whitening = axes[:, -BITS:] / np.sqrt(variances[-BITS:])
    rotation, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(BITS, BITS)))
    return Statistics(embeddings.mean(axis=0), patches.mean(axis=0), whitening @ rotation)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the statistics of DINOv2's outputs.")
    parser.add_argument("folder", type=Path, help="a folder of JPEG photos")
    folder = parser.parse_args().folder
    if not (paths := sorted(folder.glob("*.jpg"))):
        parser.error(f"{folder} holds no .jpg files")
    encodings = list(Dinov2().encode_pictures(open_preview(preview_of(path)) for path in paths))
    patches = unit(np.concatenate([np.concatenate(e.layers[OUTPUT_LAYER]) for e in encodings]))
    fitted = fit(np.array([encoding.embedding for encoding in encodings]), patches)
    np.savez_compressed(FILE, **{k: v.astype(np.float16) for k, v in fitted._asdict().items()})
    print(f"Wrote {FILE}")


if __name__ == "__main__":
    main()
