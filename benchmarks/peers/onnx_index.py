"""Embed pictures as Immich and rclip do: Pillow, and ONNX Runtime in float32.

Usage: onnx_index.py MODEL.onnx PICTURES OUTPUT.npy [DINOV2.onnx]. The next batch is decoded during
inference. A second model gets the same 224 px pixels, so each picture is decoded once.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

BATCH = 8
MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]  # that DINOv2 expects
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]


def pixels_of(paths: list[Path]) -> np.ndarray:
    batch = []
    for path in paths:
        with Image.open(path) as image:
            ImageOps.exif_transpose(image, in_place=True)
            rgb = image if image.mode == "RGB" else image.convert("RGB")
            batch.append(np.asarray(rgb.resize((224, 224), Image.Resampling.BILINEAR)))
    return np.stack(batch).transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1


def session_of(model: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    if len(sys.argv) > 4:  # or one model's idle threads would spin while the other works
        options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def embed(batch: np.ndarray) -> np.ndarray:
    vectors = [siglip.run(None, {"batch": batch})[0]]
    vectors += [m.run(None, {"batch": (batch / 2 + 0.5 - MEAN) / DEVIATION})[0] for m in others]
    return np.hstack(vectors)


siglip, *others = map(session_of, [sys.argv[1], *sys.argv[4:]])
files = sorted(Path(sys.argv[2]).iterdir())
with ThreadPoolExecutor(1) as decoder:
    batches = decoder.map(pixels_of, (files[n : n + BATCH] for n in range(0, len(files), BATCH)))
    np.save(sys.argv[3], np.concatenate(list(map(embed, batches))))
