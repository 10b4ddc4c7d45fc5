"""How often a caption's own photo ranks first, through `Library.search`, against float32.

Run it with ONEDNN_MAX_CPU_ISA=AVX2 to see what an older processor gives.
"""

import os

import numpy as np
import onnxruntime

from benchmarks.add import copied, peer_file, peer_index
from benchmarks.setting import Result, Setting, model_folder
from findsight import Library
from findsight.encoders.siglip import Siglip
from findsight.encoders.tokenizer import Tokenizer

ROWS = 1000


def run(setting: Setting) -> Result:
    captions = dict(sorted(setting.captions().items()))
    folder = copied(setting, captions)
    queries = [(photo.name, texts[0]) for photo, texts in captions.items()]

    with Library(setting.scratch / "library") as library:
        library.add(folder)
        recall = np.mean([library.search(text, k=1)[0].path.name == own for own, text in queries])

    kept = peer_file(setting, folder)
    pictures = np.load(kept) if kept.exists() else peer_index(setting, folder)[1]
    tower = onnxruntime.InferenceSession(setting.onnx_folder() / "text.onnx")
    tokenizer = Tokenizer(model_folder() / "tokenizer.model")
    tokens = np.array([tokenizer.encode(text) for _, text in queries], np.int64)
    texts = [tower.run(None, {"batch": tokens[n : n + 8]})[0] for n in range(0, len(tokens), 8)]
    firsts = (np.concatenate(texts) @ pictures.T).argmax(axis=1)
    peer_recall = np.mean(firsts == np.arange(len(queries)))
    return {
        "ratio": round(float(recall / peer_recall), 3),
        "rows": len(queries),
        "recall": float(recall),
        "peer_recall": float(peer_recall),
        "precision": Siglip().precision,
        "instructions": os.environ.get("ONEDNN_MAX_CPU_ISA", "all"),
    }
