"""`findsight search` from a new process, against a transformers script."""

import numpy as np

from benchmarks.add import copied, vectors_by_name
from benchmarks.setting import FINDSIGHT, Result, Setting, median_runs, model_folder, timed

ROWS = 1000

_WORDS = "a dog running on a beach"


def run(setting: Setting) -> Result:
    library, embeddings = setting.scratch / "library", setting.scratch / "embeddings.npy"
    folder = copied(setting, setting.captions())
    timed([*FINDSIGHT, "add", folder, "--library", library])
    np.save(embeddings, vectors_by_name(library))
    ours, peer = median_runs(
        [*FINDSIGHT, "search", _WORDS, "--library", library],
        [*setting.torch_script("transformers_search.py"), model_folder(), embeddings, _WORDS],
        repeats=5,
    )
    photos = sorted(folder.iterdir())
    peer_hits = {str(photos[int(row)]) for row in peer.output.split()}
    return {
        "ratio": round(peer.seconds / ours.seconds, 2),
        "rows": len(photos),
        "seconds": ours.seconds,
        "peer_seconds": peer.seconds,
        "peak_mb": ours.peak_mb,
        "peer_peak_mb": peer.peak_mb,
        "shared_hits": len(peer_hits & set(ours.output.splitlines())) / len(peer_hits),
    }
