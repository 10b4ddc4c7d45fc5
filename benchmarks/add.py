"""`findsight add` as a whole process, against ONNX Runtime float32 with Pillow.

`ratio` is against a peer that runs both encoders, and `ratio_to_siglip_alone` against one with one.
"""

import hashlib
import shutil
import sys
import tempfile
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
    models = setting.onnx_folder() / "pictures.onnx", setting.dinov2_onnx()
    output = setting.scratch / "both.npy"
    both = timed([sys.executable, PEERS / "onnx_index.py", models[0], folder, output, models[1]])
    timed([*FINDSIGHT, "add", min(folder.iterdir()), "--library", setting.scratch / "warm-up"])
    ours = timed([*FINDSIGHT, "add", folder, "--library", setting.scratch / "library"])
    cosines = np.vecdot(vectors_by_name(setting.scratch / "library"), peer_vectors)
    return {
        "ratio": round(both.seconds / ours.seconds, 2),
        "ratio_to_siglip_alone": round(peer.seconds / ours.seconds, 2),
        "rows": len(cosines),
        "seconds": ours.seconds,
        "peer_seconds": both.seconds,
        "siglip_alone_seconds": peer.seconds,
        "peak_mb": ours.peak_mb,
        "peer_peak_mb": both.peak_mb,
        "mean_cosine_to_peer": round(float(cosines.mean()), 4),
    }


def copied(setting: Setting, photos: Iterable[Path]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=setting.scratch))
    for photo in photos:
        shutil.copy(photo, folder)
    return folder


def peer_index(setting: Setting, folder: Path) -> tuple[Run, np.ndarray]:
    model, output = setting.onnx_folder() / "pictures.onnx", peer_file(setting, folder)
    return timed([sys.executable, PEERS / "onnx_index.py", model, folder, output]), np.load(output)


def peer_file(setting: Setting, folder: Path) -> Path:
    """Where the peer's vectors of these pictures are kept, for benchmarks that do not time it."""
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        digest.update(path.read_bytes())
    return setting.onnx_folder() / f"{digest.hexdigest()[:16]}.npy"


def vectors_by_name(path: Path) -> np.ndarray:
    with Library(path) as library:
        ids, vectors = library.vectors("subject")
        return vectors[np.argsort([library.item(int(id)).path.name for id in ids])]
