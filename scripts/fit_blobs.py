"""Fit the projection that turns a blob's surroundings into 64 nearly independent bits.

Usage: uv run python scripts/fit_blobs.py FOLDER_OF_PHOTOS

Raise `Fingerprint.version` afterwards, since old and new codes do not match.
"""

import sys
from pathlib import Path

import numpy as np

from findsight.descriptors.blobs import MIXING, PROJECTION_FILE, find_blobs
from findsight.descriptors.methods.fingerprint import MARKS, small_grey
from findsight.media.previews import open_preview, preview_of

COMPONENTS = 48  # the rest are too faint to survive compression

greys = (small_grey(open_preview(preview_of(path))) for path in sorted(Path(sys.argv[1]).iterdir()))
rows = np.vstack([find_blobs(grey, MARKS).surroundings for grey in greys])
rows /= np.linalg.norm(rows, axis=1, keepdims=True)
# What all blobs share is projected away. Subtracting it would tie a code to the contrast.
mean = rows.mean(axis=0) / np.linalg.norm(rows.mean(axis=0))
_, spreads, directions = np.linalg.svd(rows - np.outer(rows @ mean, mean), full_matrices=False)
whitening = directions[:COMPONENTS].T / spreads[:COMPONENTS]
np.save(PROJECTION_FILE, (whitening @ MIXING[:COMPONENTS]).astype(np.float32))
