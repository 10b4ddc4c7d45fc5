"""`findsight add` as a whole process, against ONNX Runtime float32 with Pillow."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.setting import FINDSIGHT, PEERS, Result, Run, Setting, timed
from findsight import Library

ROWS = 1000


def run(setting: Setting) -> Result:
    return compare(setting, copied(setting, setting.captions()))


def compare(setting: Setting, folder: Path) -> Result:
    """The model's download and tuning happen once on a machine, so they come before the clock."""
    peer, peer_vectors = peer_index(setting, folder)
    timed([*FINDSIGHT, "add", min(folder.iterdir()), "--library", setting.scratch / "warm-up"])
    ours = timed([*FINDSIGHT, "add", folder, "--library", setting.scratch / "library"])
    cosines = np.vecdot(vectors_by_name(setting.scratch / "library"), peer_vectors)
    return {
        "ratio": round(peer.seconds / ours.seconds, 2),
        "rows": len(cosines),
        "seconds": ours.seconds,
        "peer_seconds": peer.seconds,
        "peak_mb": ours.peak_mb,
        "peer_peak_mb": peer.peak_mb,
        "mean_cosine_to_peer": round(float(cosines.mean()), 4),
    }


def copied(setting: Setting, photos: Iterable[Path]) -> Path:
    folder = setting.scratch / "input"
    folder.mkdir()
    for photo in photos:
        shutil.copy(photo, folder)
    return folder


def peer_index(setting: Setting, folder: Path) -> tuple[Run, np.ndarray]:
    model, output = setting.onnx_folder() / "pictures.onnx", setting.scratch / "peer.npy"
    return timed([sys.executable, PEERS / "onnx_index.py", model, folder, output]), np.load(output)


def vectors_by_name(path: Path) -> np.ndarray:
    with Library(path) as library:
        ids, vectors = library.vectors("subject")
        return vectors[np.argsort([library.item(int(id)).path.name for id in ids])]
