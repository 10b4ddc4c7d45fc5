"""Embed pictures as Immich and rclip do: Pillow, and ONNX Runtime in float32.

Usage: onnx_index.py MODEL.onnx PICTURES OUTPUT.npy. The next batch is decoded during inference.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

BATCH = 8


def pixels_of(paths: list[Path]) -> np.ndarray:
    batch = []
    for path in paths:
        with Image.open(path) as image:
            ImageOps.exif_transpose(image, in_place=True)
            rgb = image if image.mode == "RGB" else image.convert("RGB")
            batch.append(np.asarray(rgb.resize((224, 224), Image.Resampling.BILINEAR)))
    return np.stack(batch).transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1


session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
files = sorted(Path(sys.argv[2]).iterdir())
with ThreadPoolExecutor(1) as decoder:
    batches = decoder.map(pixels_of, (files[n : n + BATCH] for n in range(0, len(files), BATCH)))
    np.save(sys.argv[3], np.concatenate([session.run(None, {"batch": b})[0] for b in batches]))
